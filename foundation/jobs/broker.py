"""Redis only wakes workers. A message names a queue and no job, so one that is lost or doubled does no harm."""

import logging
import threading
from functools import cache

from celery import current_app
from django.conf import settings
from redis import Redis

WAKE_TASK = "foundation.run_next"
TIMEOUT_SECONDS = 1

logger = logging.getLogger(__name__)
_senders = threading.BoundedSemaphore(4)


@cache
def redis_at(url: str) -> Redis:
    return Redis.from_url(url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS)


def messages_waiting(queue: str) -> int:
    return int(redis_at(settings.REDIS_URL).llen(queue))


def wake_worker(queue: str) -> None:
    current_app.send_task(WAKE_TASK, args=[queue], queue=queue, retry=False)


def wake_worker_soon(queue: str) -> None:
    """Never waits for Redis. Where a message cannot be sent at once, the sweep makes up for it."""

    def send() -> None:
        try:
            wake_worker(queue)
        except Exception as error:
            logger.warning("No worker could be woken: %s", error)
        finally:
            _senders.release()

    if _senders.acquire(blocking=False):
        threading.Thread(target=send, daemon=True).start()
