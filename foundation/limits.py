"""What no view should have to think about: bodies too large, and text or numbers that no database takes."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import parse_header_parameters

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
NOT_TEXT = "The request holds a null character or half a character. Remove it."
MAX_ID = 2**63 - 1
MB = 2**20
MAX_ANONYMOUS_BYTES = MB
MAX_FILES_BYTES = 200 * 2**30


class InputLimits(MiddlewareMixin):
    """It stands before the CSRF check, which would write anyone's files to disk."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], _: Any, arguments: dict[str, Any]
    ) -> HttpResponse | None:
        if UNSTORABLE.search(request.path) or any(type(one) is int and one > MAX_ID for one in arguments.values()):
            return _refusal(request, 404, "There is nothing at this address.")
        if excess := _excess(request, view):
            return _refusal(request, 413, excess)
        is_form = request.method == "POST" and not getattr(view, "csrf_exempt", False)
        if not is_storable(request.GET) or (is_form and not is_storable(request.POST)):
            return _refusal(request, 400, NOT_TEXT)
        return None


def is_storable(form: QueryDict) -> bool:
    return not any(UNSTORABLE.search(text) for name, values in form.lists() for text in (name, *values))


def stated_size(environ: dict[str, Any]) -> int:
    """Of a request's body. Django reads no more than is stated."""
    stated = environ.get("CONTENT_LENGTH") or ""
    return int(stated) if stated.isdecimal() else 0


def has_usable_charset(content_type: str) -> bool:
    """Django decodes even the query with it, and takes any codec of Python's for one, such as `hex`."""
    try:
        return b"a=%".decode(parse_header_parameters(content_type)[1].get("charset", "utf-8"), "replace") == "a=%"
    except (LookupError, ValueError):
        return False


def _excess(request: HttpRequest, view: Callable[..., Any]) -> str | None:
    size = stated_size(request.META)
    if size <= MAX_ANONYMOUS_BYTES:
        return None
    # A REST endpoint checks its token before it reads the body.
    if not hasattr(view, "cls") and not request.user.is_authenticated:
        return f"Without signing in, a request may have at most {MAX_ANONYMOUS_BYTES // MB} MB."
    is_file = request.content_type == "multipart/form-data" or getattr(getattr(view, "cls", None), "streams", False)
    limit = MAX_FILES_BYTES if is_file else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return f"This request is larger than {limit // MB:,} MB. Send less at a time." if size > limit else None


def _refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if "text/html" in request.headers.get("Accept", ""):  # a person, where others are scripts
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return JsonResponse({"detail": message}, status=status)
