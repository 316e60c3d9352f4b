import threading
from contextlib import contextmanager

import pytest

from affectbench.server.spool import BrokenBodyError, Spool
from foundation.limits import MB

PATIENCE = 60


def spooled(chunks):
    """The body, and an event for the end of its making."""
    made = threading.Event()

    @contextmanager
    def making():
        try:
            yield chunks
        finally:
            made.set()

    return Spool(making), made


def test_the_start_is_sent_before_the_end_is_made_and_the_end_is_made_without_the_client():
    go_on = threading.Event()

    def chunks():
        yield b"header"
        assert go_on.wait(PATIENCE)
        yield from (b"", b"a" * MB, b"b" * MB)

    body, made = spooled(chunks())
    parts = iter(body)
    assert next(parts) == b"header"
    go_on.set()
    assert made.wait(PATIENCE)
    assert b"".join(parts) == b"a" * MB + b"b" * MB
    body.close()


def test_a_body_that_fails_never_ends_as_if_whole():
    body, _ = spooled(b"row" * (1 // number) for number in (1, 0))
    with pytest.raises(BrokenBodyError):
        list(body)
    body.close()


def test_making_stops_when_the_client_leaves():
    left = threading.Event()
    chunks = (b"row" for _ in range(3) if left.wait(PATIENCE))
    body, made = spooled(chunks)
    body.close()
    left.set()
    assert made.wait(PATIENCE)
    assert len(list(chunks)) == 2
