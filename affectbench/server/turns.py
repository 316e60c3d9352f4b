"""Requests take turns at a few database connections, and none holds its turn while it waits for its client.

Granian keeps a thread on each request from its first line until the client has taken most of the response. So threads
are many and mostly wait, while what is scarce, the processor and the database, is shared out here.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any

from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from affectbench.server.spool import Spool
from foundation.limits import MAX_ANONYMOUS_BYTES, MB, stated_size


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
        if environ["PATH_INFO"] == "/healthz" and not size:  # or waiting for the database would get us restarted
            return self._application(environ, start_response)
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
        finally:
            self._end_turn()
        is_unmade = response.streaming and "Content-Length" not in response
        return Spool(partial(self._making, response)) if is_unmade else response

    @contextmanager
    def _making(self, response: Any) -> Iterator[Iterable[bytes]]:
        """A body of unknown length may use the database until its end, so it has a turn of its own."""
        self._take_turn()
        try:
            with closing(response):
                close_old_connections()  # as at the start of a request
                yield response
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
