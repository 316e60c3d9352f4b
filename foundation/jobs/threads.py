"""Threads that work through the queues, where no broker delivers the jobs."""

import logging
import os
import threading
import time

from celery import current_app
from django.db import connection

from foundation.jobs.queue import DEFAULT, QUEUES, REPORTS, VIDEO
from foundation.jobs.running import run_next
from foundation.jobs.sweep import sweep_forever

POLL_SECONDS = 0.05

logger = logging.getLogger(__name__)


def start_threads(stop: threading.Event) -> None:
    current_app.loader.import_default_modules()
    # Threads suffice for video: ffmpeg does the work.
    for queue in [DEFAULT, REPORTS] + [VIDEO] * (os.cpu_count() or 1):
        threading.Thread(target=_serve_queue, args=[queue, stop], daemon=True).start()
    threading.Thread(target=sweep_forever, args=[QUEUES], daemon=True).start()


def _serve_queue(queue: str, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            if not run_next(queue):
                time.sleep(POLL_SECONDS * 5 if queue == VIDEO else POLL_SECONDS)
        except Exception:
            logger.exception("The %s queue could not be served", queue)
            connection.close()
            time.sleep(1)
