"""The embedded job worker. It applies the same Celery tasks that a broker would deliver."""

import logging
import os
import signal
import threading
import time

import django
from django.db import connection

from affectbench.celery import app
from affectbench.server.children import end_with_parent

POLL_SECONDS = 0.05
NICENESS = 5  # coders' answers come first

logger = logging.getLogger(__name__)


def work() -> None:
    end_with_parent()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    django.setup()
    app.loader.import_default_modules()
    from foundation.jobs import DEFAULT, VIDEO
    from foundation.jobs.running import release_leases

    # Threads suffice for video: ffmpeg does the work.
    for queue in [DEFAULT] + [VIDEO] * (os.cpu_count() or 1):
        threading.Thread(target=_serve_queue, args=[queue, stop], daemon=True).start()
    stop.wait()
    release_leases()
    os._exit(0)  # without waiting for the jobs: they start again next time


def _serve_queue(queue: str, stop: threading.Event) -> None:
    from foundation.jobs import DEFAULT
    from foundation.jobs.running import run_next

    while not stop.is_set():
        try:
            if not run_next(queue):
                time.sleep(POLL_SECONDS if queue == DEFAULT else POLL_SECONDS * 5)
        except Exception:
            logger.exception("The %s queue could not be served", queue)
            connection.close()
            time.sleep(1)
