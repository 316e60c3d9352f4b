"""Set-ups that would leak or lose data. Servers refuse to start on them, and `manage.py check --deploy` lists them."""

import re
from collections.abc import Iterator
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error
from django.core.checks.security.base import check_secret_key

ORIGIN = re.compile(r"https?://(\[[0-9a-f:]+\]|[a-z0-9.-]+)(:\d{1,5})?")
NEW_SECRET = "Set AFFECTBENCH_SECRET_KEY to the output of `openssl rand -hex 32`, the same for every process."


def setup_errors(**_: Any) -> list[Error]:
    return [*_address_errors(), *_secret_errors(), *_service_errors()]


def _address_errors() -> Iterator[Error]:
    url = settings.PUBLIC_URL
    if not url:
        return
    if not ORIGIN.fullmatch(url):
        hint = "Set it to a scheme and a host, with no path, such as https://faces.example.org."
        yield Error("AFFECTBENCH_URL is not a site's address.", hint, id="setup.E001")
    elif url.startswith("http://") and urlsplit(url).hostname not in settings.OWN_HOSTS:
        hint = "Put a TLS proxy in front, and set AFFECTBENCH_URL to its https:// address."
        yield Error("Passwords and videos would travel unencrypted.", hint, id="setup.E002")
    if settings.DEBUG:
        yield Error("Debug pages would show secrets to visitors.", "Unset AFFECTBENCH_DEBUG.", id="setup.E003")


def _secret_errors() -> Iterator[Error]:
    if settings.REDIS_URL and not settings.SECRET_KEY_IS_GIVEN:
        yield Error("With REDIS_URL, each machine would make a secret key of its own.", NEW_SECRET, id="setup.E004")
    elif (settings.PUBLIC_URL or settings.REDIS_URL) and check_secret_key(None):
        yield Error("The secret key could be guessed.", NEW_SECRET, id="setup.E005")


def _service_errors() -> Iterator[Error]:
    database = settings.DATABASES["default"]
    if settings.DATABASE_URL and "postgresql" not in str(database.get("ENGINE")):
        hint = "Set it to postgres://USER:PASSWORD@HOST/NAME, or unset it for SQLite."
        yield Error("DATABASE_URL does not name a PostgreSQL database.", hint, id="setup.E006")
    if settings.REDIS_URL and not settings.DATABASE_URL:
        hint = "Set DATABASE_URL to a PostgreSQL database, or unset REDIS_URL."
        yield Error("Separate workers cannot share SQLite.", hint, id="setup.E007")
    if settings.REDIS_URL and not settings.REDIS_URL.startswith(("redis://", "rediss://")):
        hint = "Set it to redis://:PASSWORD@HOST:6379/0."
        yield Error("REDIS_URL does not name a Redis server.", hint, id="setup.E008")
    if settings.S3_URL and not settings.S3:
        hint = "Set it to https://KEY:SECRET@HOST/BUCKET, followed by ?region=NAME if the store has regions."
        yield Error("AFFECTBENCH_S3_URL does not name a bucket and its keys.", hint, id="setup.E009")
    elif settings.S3 and not _is_private(settings.S3["endpoint_url"]):
        hint = "Begin AFFECTBENCH_S3_URL with https://."
        yield Error("Videos would travel to the bucket unencrypted.", hint, id="setup.E010")


def _is_private(url: str) -> bool:
    """Encrypted, or within a private network, where a container's name has no dot."""
    host = urlsplit(url).hostname or ""
    try:
        return url.startswith("https://") or ip_address(host).is_private
    except ValueError:
        return "." not in host
