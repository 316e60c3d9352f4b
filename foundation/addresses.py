from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def public_address(request: HttpRequest, path: str) -> str:
    """At the public address where there is one, even for a researcher who works on the server itself."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def client_address(request: HttpRequest) -> str:
    """Who is asking, for throttling. An IPv6 client is its /64 network, since it can pick any address in that.

    An HTTPS address means that one proxy stands in front, on this machine or a private network, and that it sets or
    appends to X-Forwarded-For. Only that last entry is believed: the client can write any before it.
    """
    client = _parsed(request.META.get("REMOTE_ADDR", ""))
    if settings.PUBLIC_URL.startswith("https://") and (client is None or not client.is_global):
        client = _parsed(request.headers.get("X-Forwarded-For", "").rpartition(",")[2]) or client
    return str(ip_network((client.packed, 64), strict=False) if isinstance(client, IPv6Address) else client)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
