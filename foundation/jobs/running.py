"""Running one job, and recording how it ended."""

import logging
from collections.abc import Callable
from datetime import timedelta

from celery import current_app, shared_task
from django.dispatch import Signal
from django.utils import timezone

from foundation.errors import InputError
from foundation.jobs.broker import WAKE_TASK
from foundation.jobs.lease import Lease, LeaseLostError, leased
from foundation.jobs.queue import due_jobs
from foundation.models import Job
from foundation.outages import DATABASE_AWAY, outage_of

HEARTBEAT_SECONDS = 0.5
RETRY_PAUSE = timedelta(seconds=2)
MAX_ATTEMPTS = 4
CANDIDATES = 100  # more than there are workers to hold the first of them
KEPT_STOPPING = f"The worker stopped {MAX_ATTEMPTS} times during this job. It may be short of memory."

Progress = Callable[[float], None]
Work = Callable[..., str | None]

job_interrupted = Signal()  # with `job`, whose attempt could not clean up after itself
logger = logging.getLogger(__name__)


def job_task(name: str) -> Callable[[Work], Work]:
    """Register `work(progress, **arguments)` as a Celery task that takes a job's id. What it returns is the outcome."""

    def register(work: Work) -> Work:
        @shared_task(name=name, lazy=False)
        def task(job_id: int) -> bool:
            return _attempt(job_id, work)

        return work

    return register


def run_next(queue: str | None = None) -> bool:
    """Apply the task of the oldest job that can be had, in this thread. False where there is none."""
    jobs = due_jobs().filter(queue=queue) if queue else due_jobs()
    return any(_apply(*job) for job in jobs.order_by("id").values_list("pk", "task")[:CANDIDATES])


@shared_task(name=WAKE_TASK, lazy=False)
def wake(queue: str) -> None:
    run_next(queue)


def run_pending(queue: str | None = None) -> None:
    """Work through everything that is due, for callers that have no worker beside them."""
    current_app.loader.import_default_modules()
    while run_next(queue):
        pass


def _apply(job_id: int, task: str) -> bool:
    if task in current_app.tasks:
        return bool(current_app.tasks[task](job_id))
    return _attempt(job_id, _refuse_unknown)  # or it would block its queue for ever


def _refuse_unknown(progress: Progress, **arguments: object) -> None:
    raise LookupError("This version has no such task.")


def _attempt(job_id: int, work: Work) -> bool:
    with leased(job_id, heartbeat_seconds=HEARTBEAT_SECONDS) as lease:
        if lease:
            _run(lease, work)
        return lease is not None


def _run(lease: Lease, work: Work) -> None:
    job = lease.job
    if lease.is_takeover:
        job_interrupted.send_robust(Job, job=job)
    if job.attempts > MAX_ATTEMPTS:
        lease.end(Job.State.FAILED, outcome=KEPT_STOPPING)
        return
    try:
        outcome = work(lease.report, **job.arguments)
    except LeaseLostError:
        return
    except InputError as error:
        lease.end(Job.State.FAILED, outcome=str(error))
    except Exception as error:
        _end_after_error(lease, error)
    else:
        # Without an outcome, the one that an earlier attempt committed stays.
        lease.end(Job.State.DONE, progress=1, **({"outcome": outcome} if outcome else {}))


def _end_after_error(lease: Lease, error: Exception) -> None:
    job, outage = lease.job, outage_of(error)
    if outage is DATABASE_AWAY:
        logger.warning("Job %s (%s) waits for the database: %s", job.pk, job.task, error)
        lease.hand_back()
        job_interrupted.send_robust(Job, job=job)
        return
    logger.error("Job %s (%s) failed on attempt %s", job.pk, job.task, job.attempts, exc_info=error)
    if job.attempts < MAX_ATTEMPTS:
        lease.end(Job.State.QUEUED, due_at=timezone.now() + RETRY_PAUSE * job.attempts)
    else:
        unexpected = f"An unexpected {type(error).__name__} stopped this job. The server's log has the details."
        lease.end(Job.State.FAILED, outcome=str(outage or unexpected))
