"""Child processes that come back when they die, and never outlive their parent."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

RESTART_PAUSE_SECONDS = 1
STOP_GRACE_SECONDS = 3


def end_with_parent() -> None:
    """Call in a child. It holds even when the parent is killed outright."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def supervised(target: Callable[[], None]) -> Iterator[None]:
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            child = multiprocessing.get_context("spawn").Process(target=target)
            child.start()
            while child.is_alive() and not stopping.wait(0.2):
                pass
            child.terminate()
            child.join(STOP_GRACE_SECONDS)
            child.kill()
            child.join()
            stopping.wait(RESTART_PAUSE_SECONDS)

    thread = threading.Thread(target=supervise)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
