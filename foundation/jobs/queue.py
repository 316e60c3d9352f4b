"""Putting jobs on the queue, and finding those whose turn it is."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from foundation.jobs.broker import wake_worker_soon
from foundation.models import Job

DEFAULT = "default"
REPORTS = "reports"  # nothing else goes here, so no import, document or video holds up a report
VIDEO = "video"
QUEUES = (DEFAULT, REPORTS, VIDEO)


def enqueue(task: str, arguments: dict[str, Any], *, scope: str, title: str, queue: str = DEFAULT) -> Job:
    job = Job.objects.create(task=task, arguments=arguments, scope=scope, title=title, queue=queue)
    _announce_after_commit(job)
    return job


def enqueue_later(task: str, arguments: dict[str, Any], *, title: str, after: timedelta) -> None:
    """Tidying up. It is in no study's scope, whose pages would show it as work under way."""
    due_at = timezone.now() + after
    Job.objects.create(task=task, arguments=arguments, scope="expiry", title=title, queue=DEFAULT, due_at=due_at)


def job_retry(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    if failed.update(
        state=Job.State.QUEUED,
        attempts=0,
        progress=0,
        outcome="",
        due_at=timezone.now(),
        finished_at=None,
        dismissed=False,
    ):
        _announce_after_commit(job)


def job_conclude(job_id: int | None, outcome: str, *, failed: bool = False) -> None:
    """Call in the transaction that does a job's work. An attempt that follows a kill could not say what was done."""
    ending = {"state": Job.State.FAILED, "finished_at": timezone.now()} if failed else {}
    Job.objects.filter(pk=job_id or 0).update(outcome=outcome, **ending)


def due_jobs() -> QuerySet[Job]:
    """Those that wait, and those whose worker has stopped renewing its lease."""
    return Job.objects.filter(state__in=Job.UNFINISHED, due_at__lte=timezone.now())


def _announce_after_commit(job: Job) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(partial(wake_worker_soon, job.queue))
