"""Requests take turns at a few database connections, and give theirs up before a file is sent.

Granian keeps a thread on each response until the client has taken most of it. So threads are many and mostly wait,
while what is scarce, the processor and the database, is shared out here.
"""

import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper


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
        connections[DEFAULT_DB_ALIAS] = connection = self._free.get()
        with ExitStack() as turn:
            turn.callback(self._free.put, connection)
            turn.callback(connections.__delitem__, DEFAULT_DB_ALIAS)
            response = self._application(environ, start_response)
            if not response.streaming or response.has_header("Content-Length"):
                return response
            turn.pop_all()
        return _ReadingRows(response, end_turn=partial(self._free.put, connection))


class _ReadingRows:
    """A body of unknown length may use the database until its end."""

    def __init__(self, response: Any, end_turn: Callable[[], None]) -> None:
        self._response = response
        self._end_turn = weakref.finalize(self, end_turn)  # once, even if the server never closes it

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._response)

    def close(self) -> None:
        try:
            self._response.close()
        finally:
            with suppress(AttributeError):
                del connections[DEFAULT_DB_ALIAS]
            self._end_turn()
