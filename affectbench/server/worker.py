"""The embedded job worker. It applies the same Celery tasks that a broker would deliver."""

import os
import signal
import threading

import django

import affectbench.celery  # noqa: F401 - chooses the settings, and finds the tasks
from affectbench.server.children import end_with_parent

NICENESS = 5  # coders' answers come first


def work() -> None:
    end_with_parent()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    django.setup()
    from foundation.jobs.running import release_leases
    from foundation.jobs.threads import start_threads

    start_threads(stop)
    stop.wait()
    release_leases()
    os._exit(0)  # without waiting for the jobs: they start again next time
