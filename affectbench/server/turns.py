"""Requests take turns at a few database connections, and none holds its turn while it waits for its client.

Granian keeps a thread on each request from its first line until the client has taken most of the response. So threads
are many and mostly wait, while what is scarce, the processor and the database, is shared out here.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from queue import SimpleQueue
from tempfile import SpooledTemporaryFile
from typing import Any
from wsgiref.util import FileWrapper

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from foundation.limits import MAX_ANONYMOUS_BYTES, MB, stated_size
from foundation.storage import SENT_CHUNK_BYTES


class TakingTurns:
    """A WSGI application around Django's."""

    def __init__(self, application: Callable[..., Any], at_once: int) -> None:
        self._application = application
        self._free: SimpleQueue[BaseDatabaseWrapper] = SimpleQueue()
        for _ in range(at_once):
            connection = connections.create_connection(DEFAULT_DB_ALIAS)
            connection.inc_thread_sharing()
            self._free.put(connection)

    def __call__(self, environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
        size, body = stated_size(environ), environ["wsgi.input"]
        if size > MAX_ANONYMOUS_BYTES:  # Django decides whether to read it at all
            environ["wsgi.input"] = io.BufferedReader(_LongBody(body, self._standing_aside), MB)
        elif size:
            if len(whole := body.read(size)) < size:  # Django would save the half of a form that came
                start_response("400 Bad Request", [])
                return []
            environ["wsgi.input"] = io.BytesIO(whole)
        self._take_turn()
        try:
            response = self._application(environ, start_response)
            return _written_out(response) if response.streaming and "Content-Length" not in response else response
        finally:
            self._end_turn()

    def _take_turn(self) -> None:
        connections[DEFAULT_DB_ALIAS] = self._free.get()

    def _end_turn(self) -> None:
        self._free.put(connections[DEFAULT_DB_ALIAS])
        del connections[DEFAULT_DB_ALIAS]

    @contextmanager
    def _standing_aside(self) -> Iterator[None]:
        with ExitStack() as afterwards:
            if not connections[DEFAULT_DB_ALIAS].in_atomic_block:  # a transaction cannot change its connection
                self._end_turn()
                afterwards.callback(self._take_turn)
            yield


class _LongBody(io.RawIOBase):
    def __init__(self, body: Any, waiting: Callable[[], Any]) -> None:
        self._body, self._waiting = body, waiting

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._waiting():
            part = self._body.read(len(buffer))
        buffer[: len(part)] = part
        return len(part)


def _written_out(response: Any) -> Iterable[bytes]:
    """A body of unknown length may use the database until its end, so it is made before any of it is sent."""
    with closing(response), ExitStack() as on_failure:
        file = on_failure.enter_context(SpooledTemporaryFile(MB))
        for chunk in response:
            file.write(chunk)
        file.seek(0)
        on_failure.pop_all()
    return FileWrapper(file, SENT_CHUNK_BYTES)
