"""One format for every process's log: JSON lines, or plain lines on a terminal. No line carries a secret.

Addresses hold secrets, so a line names a request by its route. An error's text can quote anything, so whatever the
request brought is blanked out of it, and so is all that looks like a token.
"""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest

HIDDEN = "[hidden]"
SHORTEST_SECRET = 4
LONG_WORD = re.compile(r"[\w-]{20,}", re.ASCII)
PLAIN_NAME = re.compile(r"[a-z_]+|[A-Z_]+|(?:[A-Z][a-z]{2,})+")
ADDRESS_PASSWORD = re.compile(r"(?<=://)[^\s/]{1,500}(?=@)")
JSON_VALUE = re.compile(r'":\s?"([^"]{1,200})"')
MAX_BODY_SEARCHED = 20_000

_context: ContextVar[dict[str, Any]] = ContextVar("log_context")


@contextmanager
def log_context(**fields: Any) -> Iterator[None]:
    """Add these fields to every line that this thread logs meanwhile. A `request` is described, never quoted."""
    earlier = _context.set(_context.get({}) | fields)
    try:
        yield
    finally:
        _context.reset(earlier)


class Formatter(logging.Formatter):
    """A line's own fields are given as `extra={"fields": {...}}`."""

    def __init__(self, *, readable: bool | None = None) -> None:
        super().__init__()
        self.readable = bool(sys.stderr and sys.stderr.isatty()) if readable is None else readable

    def format(self, record: logging.LogRecord) -> str:
        fields = _context.get({}) | getattr(record, "fields", {})
        request = fields.pop("request", None) or getattr(record, "request", None)
        message, secrets = record.getMessage(), []
        if isinstance(request, HttpRequest):
            fields, secrets = _described(request) | fields, _brought_by(request)
        message = _blanked(message, secrets)
        error = record.exc_info and record.exc_info[1] and _traceback(record.exc_info[1], secrets)
        moment = datetime.fromtimestamp(record.created, UTC)
        if self.readable:
            details = "".join(f" {name}={value}" for name, value in fields.items())
            line = f"{moment.astimezone():%H:%M:%S} {record.levelname} {record.name}: {message}{details}"
            return f"{line}\n{error}" if error else line
        entry = {
            "time": moment.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": message,
        }
        return json.dumps(entry | fields | ({"error": error} if error else {}), default=str)


def _described(request: HttpRequest) -> dict[str, Any]:
    match = request.resolver_match
    ids = {name: value for name, value in match.kwargs.items() if isinstance(value, int)} if match else {}
    return {"method": str(request.method)[:10], "route": f"/{match.route}" if match else None, **ids}


def _brought_by(request: HttpRequest) -> list[str]:
    """Longest first, so that no part of one is left behind. A body counts only if it was read."""
    read, match = vars(request), request.resolver_match
    texts = [request.path, request.META.get("QUERY_STRING", ""), *request.COOKIES.values()]
    texts += request.headers.get("Authorization", "").split()[1:]
    texts += [value for value in match.kwargs.values() if isinstance(value, str)] if match else []
    for form in filter(None, (read.get("GET"), read.get("_post"))):
        texts += [value for _, values in form.lists() for value in values if isinstance(value, str)]
    texts += JSON_VALUE.findall(read.get("_body", b"")[:MAX_BODY_SEARCHED].decode(errors="replace"))
    return sorted({text for text in texts if len(text) >= SHORTEST_SECRET}, key=len, reverse=True)


def _blanked(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    text = ADDRESS_PASSWORD.sub(HIDDEN, text)
    return LONG_WORD.sub(lambda word: word[0] if PLAIN_NAME.fullmatch(word[0]) else HIDDEN, text)


def _traceback(error: BaseException, secrets: list[str]) -> str:
    """Frames show source code alone, so they stay whole."""
    parts = traceback.format_exception(error)
    return "".join(part if part.startswith('  File "') else _blanked(part, secrets) for part in parts).rstrip()
