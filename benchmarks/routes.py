"""The site's routes, and addresses made from them."""

import re
from typing import Any

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns: Any = None, prefix: str = "") -> dict[str, Any]:
    """Every route of the site, with its view."""
    found: dict[str, Any] = {}
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        found |= routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else {route: pattern.callback}
    return found


def address(route: str, values: Any) -> str:
    return "/" + PARAMETER.sub(lambda match: str(values[match[1]]), route)
