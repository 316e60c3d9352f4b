"""A process that runs jobs: the embedded worker, and what it has in common with Celery's."""

import os
import shutil
import signal
import threading
from collections.abc import Callable
from typing import NoReturn

import django

import affectbench.celery  # noqa: F401 - chooses the settings, and finds the tasks
from affectbench.server.children import end_with_parent

NICENESS = 5  # coders' answers come first
HAND_BACK_SECONDS = 1  # a job of its own may hold SQLite's write lock


def work() -> None:
    end_with_parent()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    django.setup()
    from foundation.jobs.threads import start_threads

    leave = begin_working()
    start_threads(stop)
    stop.wait()
    leave()


def begin_working() -> Callable[[], NoReturn]:
    """Returns what ends this process without waiting for its jobs: they start again next time."""
    from foundation.jobs.lease import release_leases
    from foundation.jobs.scratch import own_scratch_folder

    scratch = own_scratch_folder()

    def leave() -> NoReturn:
        handing_back = threading.Thread(target=release_leases, daemon=True)
        handing_back.start()
        handing_back.join(HAND_BACK_SECONDS)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)

    return leave
