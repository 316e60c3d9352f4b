"""Which queues have a living worker. Not kept in the database, where a long write would make a worker look dead."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from redis import RedisError

from foundation.jobs.broker import redis_at
from foundation.jobs.queue import QUEUES

PRESENT_SECONDS = 15


def running_folder() -> Path:
    """For what lasts only while processes on this machine run."""
    folder: Path = settings.HOME / "running"
    folder.mkdir(exist_ok=True)
    return folder


def mark_present(queues: Iterable[str]) -> None:
    for queue in queues:
        if settings.REDIS_URL:
            redis_at(settings.REDIS_URL).set(_mark(queue), "", ex=PRESENT_SECONDS)
        else:
            (running_folder() / _mark(queue)).touch()


def served_queues() -> set[str]:
    """Without Redis a Celery worker gets no job, so it counts as away."""
    with suppress(RedisError):
        return {queue for queue in QUEUES if _is_present(queue)}
    return set()


def _is_present(queue: str) -> bool:
    if settings.REDIS_URL:
        return bool(redis_at(settings.REDIS_URL).exists(_mark(queue)))
    with suppress(OSError):
        return time.time() - (running_folder() / _mark(queue)).stat().st_mtime < PRESENT_SECONDS
    return False


def _mark(queue: str) -> str:
    return f"worker-{queue}"
