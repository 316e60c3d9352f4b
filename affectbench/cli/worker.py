import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

QUEUES = ("default", "reports", "video")  # as in foundation.jobs, which `--help` must not load


@click.command()
@click.option("--queue", type=click.Choice(QUEUES), help="Serve only this one, instead of all.")
@click.option("--concurrency", type=click.IntRange(1, 64), help="Jobs at once, a queue: 2, but a video for each core.")
def command(queue: str | None, concurrency: int | None) -> None:
    """Do background jobs, where REDIS_URL is set."""
    from django.conf import settings
    from django.db import connection

    from affectbench.server.children import supervised
    from affectbench.startup import open_installation, refuse_unsafe_setup

    refuse_unsafe_setup()
    if not settings.REDIS_URL:
        raise click.ClickException("Set REDIS_URL to use separate workers. Without it, `serve` does the jobs itself.")
    open_installation()
    connection.close()
    if queue:
        return _serve_queue(queue, concurrency)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())

    def keep_serving(name: str) -> None:
        with supervised(partial(_serve_queue, name, concurrency)):
            stop.wait()

    # A Celery worker for each queue. One for all would fill up with videos while a report waits.
    with ThreadPoolExecutor(len(QUEUES)) as threads:
        list(threads.map(keep_serving, QUEUES))
    return None


def _serve_queue(queue: str, concurrency: int | None) -> None:
    from affectbench.celery import app
    from affectbench.server.children import end_with_parent
    from affectbench.server.worker import NICENESS

    end_with_parent()
    os.nice(NICENESS)
    concurrency = concurrency or (os.cpu_count() if queue == "video" else None) or 2
    options = [f"--queues={queue}", f"--hostname={queue}@%h", f"--concurrency={concurrency}"]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])
