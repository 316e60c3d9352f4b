"""What a Celery worker does besides tasks: it sweeps, and stops at once instead of after an hour of video."""

import logging
import os
import select
import threading
from typing import Any

from celery import signals
from celery.utils.log import get_multiprocessing_logger

_stop: list[int] = []  # a pipe, made before the pool forks: a byte in it tells every process of the pool


@signals.setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """Unless something listens here, Celery adds handlers that write no JSON and hide no secret."""
    logging.captureWarnings(True)
    pool_logger = get_multiprocessing_logger()
    pool_logger.setLevel(logging.ERROR)
    pool_logger.propagate = True


@signals.worker_init.connect
def open_stop_pipe(**_: Any) -> None:
    _stop[:] = os.pipe()


@signals.worker_ready.connect
def start_sweeping(sender: Any, **_: Any) -> None:
    from foundation.jobs.sweep import sweep_forever

    threading.Thread(target=sweep_forever, args=[list(sender.app.amqp.queues.consume_from)], daemon=True).start()


@signals.worker_process_init.connect
def watch_for_stop(**_: Any) -> None:
    from affectbench.server.worker import begin_working

    leave = begin_working()

    def watch() -> None:
        select.select(_stop[:1], [], [])
        leave()

    threading.Thread(target=watch, daemon=True).start()


@signals.worker_shutting_down.connect
def stop_pool(**_: Any) -> None:
    logging.getLogger("celery.worker.request").disabled = True  # it would report each job handed back as a crash
    os.write(_stop[1], b"x")
