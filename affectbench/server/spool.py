"""A response's body, made at the database's pace and sent at the client's, with a temporary file between the two."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from tempfile import SpooledTemporaryFile

from foundation.limits import MB
from foundation.storage import SENT_CHUNK_BYTES

logger = logging.getLogger(__name__)


class BrokenBodyError(Exception):
    """It makes the server drop the connection, so that no client takes part of a file for all of it."""


class Spool:
    """A WSGI body. A thread of its own enters `making`, and writes down all that this gives without waiting."""

    def __init__(self, making: Callable[[], AbstractContextManager[Iterable[bytes]]]) -> None:
        self._file = SpooledTemporaryFile(MB)  # noqa: SIM115 - until `close`
        self._changed = threading.Condition()
        self._written = self._sent = 0
        self._ended = self._failed = False
        threading.Thread(target=self._make, args=[making], daemon=True).start()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._next_part, b"")

    def close(self) -> None:
        """The making stops too, at its next chunk."""
        with self._changed:
            self._file.close()

    def _next_part(self) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self._sent < self._written or self._ended)
            if self._failed:
                raise BrokenBodyError
            self._file.seek(self._sent)
            part = self._file.read(SENT_CHUNK_BYTES)
            self._sent += len(part)
            return part

    def _make(self, making: Callable[[], AbstractContextManager[Iterable[bytes]]]) -> None:
        try:
            with making() as chunks:
                for chunk in chunks:
                    with self._changed:
                        if self._file.closed:
                            return
                        self._file.seek(self._written)
                        self._written += self._file.write(chunk)
                        self._changed.notify()
        except Exception:
            self._failed = True
            logger.exception("A download broke off")
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify()
