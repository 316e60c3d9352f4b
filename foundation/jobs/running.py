"""Running one job: claim it, keep its lease alive, and record how it ended."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery import current_app, shared_task
from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from foundation.errors import InputError
from foundation.jobs.queue import due_jobs
from foundation.models import Job

LEASE = timedelta(seconds=20)
HEARTBEAT_SECONDS = 0.5
RETRY_PAUSE = timedelta(seconds=2)
MAX_ATTEMPTS = 4

Progress = Callable[[float], None]
Work = Callable[..., str | None]

logger = logging.getLogger(__name__)
_held: set["Lease"] = set()


class Lease:
    """One attempt's hold on a job. Its updates stop counting once another attempt has taken over."""

    def __init__(self, job: Job) -> None:
        self.row = Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)
        self.fraction = 0.0
        self.ended = threading.Event()
        # Its own thread, and so its own connection: progress shows while the work's transaction is open.
        threading.Thread(target=self._renew, daemon=True).start()

    def report(self, fraction: float) -> None:
        self.fraction = min(max(fraction, 0.0), 1.0)

    def end(self, state: str, outcome: str = "", **fields: Any) -> None:
        self.ended.set()
        finished_at = None if state == Job.State.QUEUED else timezone.now()
        self.row.update(state=state, outcome=outcome, finished_at=finished_at, **fields)

    def _renew(self) -> None:
        while not self.ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):
                self.row.update(due_at=timezone.now() + LEASE, progress=self.fraction)
            connection.close_if_unusable_or_obsolete()
        connection.close()


def job_task(name: str) -> Callable[[Work], Work]:
    """Register `work(progress, **arguments)` as a Celery task that takes a job's id. What it returns is the outcome."""

    def register(work: Work) -> Work:
        @shared_task(name=name, lazy=False)
        def task(job_id: int) -> None:
            if job := _claim(job_id):
                _run(job, work)

        return work

    return register


def run_next(queue: str | None = None) -> bool:
    """Apply the oldest due job's task in this thread. False where none is due."""
    jobs = due_jobs().filter(queue=queue) if queue else due_jobs()
    job = jobs.order_by("id").only("task").first()
    if job:
        current_app.tasks[job.task].apply(args=[job.pk], throw=True)
    return job is not None


def run_pending(queue: str | None = None) -> None:
    """Work through everything that is due, for callers that have no worker beside them."""
    current_app.loader.import_default_modules()
    while run_next(queue):
        pass


def release_leases() -> None:
    """Hand this process's jobs back before it stops on purpose. That costs them no attempt."""
    for lease in list(_held):
        lease.end(Job.State.QUEUED, due_at=timezone.now(), attempts=F("attempts") - 1)


def _claim(job_id: int) -> Job | None:
    job = due_jobs().filter(pk=job_id).first()
    if job is None:
        return None
    unchanged = due_jobs().filter(pk=job_id, attempts=job.attempts)
    job.attempts += 1
    claimed = unchanged.update(state=Job.State.RUNNING, attempts=job.attempts, due_at=timezone.now() + LEASE)
    return job if claimed else None


def _run(job: Job, work: Work) -> None:
    lease = Lease(job)
    _held.add(lease)
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise InputError(f"The worker stopped {MAX_ATTEMPTS} times during this job. It may be short of memory.")
        outcome = work(lease.report, **job.arguments)
    except InputError as error:
        lease.end(Job.State.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed on attempt %s", job.pk, job.task, job.attempts)
        if job.attempts < MAX_ATTEMPTS:
            lease.end(Job.State.QUEUED, due_at=timezone.now() + RETRY_PAUSE * job.attempts)
        else:
            lease.end(
                Job.State.FAILED,
                f"An unexpected {type(error).__name__} stopped this job. The server's log has the details.",
            )
    else:
        lease.end(Job.State.DONE, outcome or "", progress=1)
    finally:
        lease.ended.set()
        _held.discard(lease)
