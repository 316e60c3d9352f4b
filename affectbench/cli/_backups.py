"""What `backup` and `restore` share."""

import signal
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import click

from affectbench.backup.container import Manifest


@contextmanager
def installation_as_it_is(after_failure: str) -> Iterator[None]:
    """Loads Django but migrates nothing. A stop signal unwinds as Ctrl+C does, so that no draft is left."""
    import django
    from botocore.exceptions import BotoCoreError, ClientError
    from django.db import Error

    import affectbench.celery  # noqa: F401 - chooses the settings

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    django.setup()
    try:
        yield
    except KeyboardInterrupt as error:
        raise click.ClickException(f"Stopped. {after_failure}") from error
    except (OSError, Error, sqlite3.Error, BotoCoreError, ClientError) as error:
        raise click.ClickException(f"{str(error).strip()}\n{after_failure}") from error


def described(manifest: Manifest) -> str:
    moment = datetime.fromisoformat(manifest.taken_at)
    lacking = f" Stored files that it lacks: {len(manifest.missing):,}." if manifest.missing else ""
    files = "1 file" if manifest.files == 1 else f"{manifest.files:,} files"
    return f"the database as of {moment:%Y-%m-%d %H:%M:%S} UTC, {files} and the secret key.{lacking}"
