"""Failures that are the machine's and pass: a full disk, or a service that is away. Nobody's input is at fault."""

import errno
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import botocore.exceptions
import psycopg2.errors
import redis
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

RETRY_AFTER_SECONDS = 2
DRAIN_BYTES = 1 << 20


@dataclass(frozen=True)
class Outage:
    status: int
    title: str
    advice: str

    def __str__(self) -> str:
        return f"{self.title}. {self.advice}"


DISK_FULL = Outage(507, "The server's disk is full", "This was not saved. Try again once there is room on it.")
DATABASE_AWAY = Outage(503, "The database is not answering", "Try again in a moment.")
SERVICE_AWAY = Outage(503, "A service that this needs is not answering", "Try again in a moment.")

NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
SQLITE_OUTAGES = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR_WRITE: DISK_FULL,  # how a quota shows
    sqlite3.SQLITE_IOERR_SHMSIZE: DISK_FULL,
    sqlite3.SQLITE_BUSY: DATABASE_AWAY,
}

POSTGRES_AWAY = ("08", "57P", "53300")  # a broken connection, a shutdown or start, too many connections
POSTGRES_CONNECTION_ERRORS = (psycopg2.OperationalError, psycopg2.InterfaceError, psycopg2.DatabaseError)
SERVICE_ERRORS = (
    redis.ConnectionError,
    redis.TimeoutError,
    botocore.exceptions.ConnectionError,
    botocore.exceptions.HTTPClientError,
)


def outage_of(error: BaseException | None) -> Outage | None:
    """The outage behind an error, if any. Cleaning up after one often raises another on top of it."""
    return next(filter(None, map(_outage, _chain(error))), None)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's handler for what nothing caught, be it in a view or in a middleware. It uses no database."""
    outage = outage_of(sys.exception())
    if outage is None:
        return defaults.server_error(request)
    for handler in request.upload_handlers:
        with suppress(OSError):
            handler.upload_interrupted()  # or half an upload stays until the next garbage collection
    with suppress(OSError):  # a client that is cut off while it sends never reads the reply
        while request.read(DRAIN_BYTES):
            pass
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
    if "text/html" in request.headers.get("Accept", ""):
        return HttpResponse(render_to_string("outage.html", {"outage": outage}), status=outage.status, headers=headers)
    return JsonResponse({"detail": str(outage)}, status=outage.status, headers=headers)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _outage(error: BaseException) -> Outage | None:
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return DISK_FULL
    if isinstance(error, sqlite3.Error):
        return SQLITE_OUTAGES.get(getattr(error, "sqlite_errorcode", 0))
    if isinstance(error, SERVICE_ERRORS):
        return SERVICE_AWAY
    if isinstance(error, botocore.exceptions.ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return DISK_FULL if status == DISK_FULL.status else SERVICE_AWAY if status >= 500 else None
    if isinstance(error, psycopg2.errors.DiskFull):
        return DISK_FULL
    # Errors that the server names have classes of their own; the bare ones come from the connection.
    if isinstance(error, psycopg2.Error) and (
        type(error) in POSTGRES_CONNECTION_ERRORS or (error.pgcode or "").startswith(POSTGRES_AWAY)
    ):
        return DATABASE_AWAY
    return None
