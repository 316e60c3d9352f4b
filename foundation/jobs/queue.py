"""Putting jobs on the queue, and finding those whose turn it is."""

from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from foundation.models import Job

DEFAULT = "default"
VIDEO = "video"  # its own queue, so that an hour of video never holds up a report


def enqueue(task: str, arguments: dict[str, Any], *, scope: str, title: str, queue: str = DEFAULT) -> Job:
    job = Job.objects.create(task=task, arguments=arguments, scope=scope, title=title, queue=queue)
    _announce_after_commit(job)
    return job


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


def due_jobs() -> QuerySet[Job]:
    """Those that wait, and those whose worker has stopped renewing its lease."""
    return Job.objects.filter(state__in=Job.UNFINISHED, due_at__lte=timezone.now())


def announce(job: Job) -> None:
    current_app.send_task(job.task, args=[job.pk], queue=job.queue, retry=False)


def _announce_after_commit(job: Job) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: announce(job), robust=True)
