"""One attempt's hold on a job: a lease in its row, and a lock that ends with its process.

The lease alone would hand a job on while its worker is only slow, or waits for SQLite's write lock.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import Error, connection
from django.db.models import F
from django.utils import timezone
from filelock import FileLock, Timeout

from foundation.jobs.presence import running_folder
from foundation.jobs.queue import due_jobs
from foundation.logs import log_context
from foundation.models import Job
from foundation.outages import outage_of

LEASE = timedelta(seconds=5)
OUTAGE_POLL_SECONDS = 0.2
LOCK_SPACE = 0x6A6F62  # keeps jobs' advisory locks apart from any others
# PostgreSQL would otherwise keep the lock of a machine that vanished for two hours.
KEEPALIVE = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"

logger = logging.getLogger(__name__)
_held: set["Lease"] = set()


class LeaseLostError(Exception):
    """The job was deleted or taken over, so this attempt may as well stop."""


class Lease:
    """Its updates stop counting once another attempt has taken over."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.row = Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)
        self.is_takeover = job.state == Job.State.RUNNING  # as it was before the claim
        self.fraction = 0.0
        self.lost = False
        self.ended = threading.Event()

    def report(self, fraction: float) -> None:
        if self.lost:
            raise LeaseLostError
        self.fraction = min(max(fraction, 0.0), 1.0)

    def end(self, state: str, **fields: Any) -> None:
        """Waits out an outage: without this record the job would pass for one that killed its worker."""
        self.ended.set()
        logger.info("Job ended", extra={"fields": {"job": self.job.pk, "state": state}})
        while True:
            try:
                self.row.update(
                    state=state, finished_at=None if state == Job.State.QUEUED else timezone.now(), **fields
                )
                return
            except Error as error:
                if not outage_of(error):
                    raise
                connection.close()
                time.sleep(OUTAGE_POLL_SECONDS)

    def hand_back(self) -> None:
        """For reasons that are not the job's, so it costs no attempt."""
        self.end(Job.State.QUEUED, due_at=timezone.now(), attempts=F("attempts") - 1)

    def renew_every(self, seconds: float) -> None:
        """Run in a thread, and so on a connection of its own: progress shows while the work's transaction is open."""
        while not self.ended.wait(seconds):
            with suppress(Error):
                self.lost = not self.row.update(due_at=timezone.now() + LEASE, progress=self.fraction)
            connection.close_if_unusable_or_obsolete()
        connection.close()


@contextmanager
def leased(job_id: int, *, heartbeat_seconds: float) -> Iterator[Lease | None]:
    """None where the job is not due, or another attempt at it still lives."""
    with (_file_lock if connection.vendor == "sqlite" else _advisory_lock)(job_id) as locked:
        job = _claim(job_id) if locked else None
        if job is None:
            yield None
            return
        lease = Lease(job)
        threading.Thread(target=lease.renew_every, args=[heartbeat_seconds], daemon=True).start()
        _held.add(lease)
        try:
            with log_context(job=job.pk, task=job.task, attempt=job.attempts):
                logger.info("Job started")
                yield lease
        finally:
            lease.ended.set()
            _held.discard(lease)


def release_leases() -> None:
    """Hand this process's jobs back before it stops on purpose."""
    for lease in list(_held):
        lease.hand_back()


def _claim(job_id: int) -> Job | None:
    job = due_jobs().filter(pk=job_id).first()
    if job is None:
        return None
    unchanged = due_jobs().filter(pk=job_id, attempts=job.attempts)
    job.attempts += 1
    claimed = unchanged.update(state=Job.State.RUNNING, attempts=job.attempts, due_at=timezone.now() + LEASE)
    return job if claimed else None


@contextmanager
def _file_lock(job_id: int) -> Iterator[bool]:
    path = running_folder() / f"job-{job_id}.lock"
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, blocking=False))
        except Timeout:
            locked = False
        else:
            locked = True
        yield locked
    if locked:
        with suppress(OSError):
            path.unlink()


@contextmanager
def _advisory_lock(job_id: int) -> Iterator[bool]:
    key = [LOCK_SPACE, job_id % 2**31]
    with connection.cursor() as cursor:
        cursor.execute(f"{KEEPALIVE}; SELECT pg_try_advisory_lock(%s, %s)", key)
        (locked,) = cursor.fetchone()
    try:
        yield locked
    finally:
        if locked:
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s, %s)", key)
