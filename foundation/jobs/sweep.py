"""What a worker does beside its jobs: it shows that it lives, and has the broker's lost messages sent again."""

import logging
import time
from collections.abc import Sequence

from django.conf import settings
from django.db import connection

from foundation.jobs.broker import messages_waiting, wake_worker
from foundation.jobs.presence import mark_present
from foundation.jobs.queue import due_jobs

SWEEP_SECONDS = 1
JOBS_A_SWEEP = 200

logger = logging.getLogger(__name__)


def sweep(queue: str) -> None:
    """See that a message waits for each due job: its own was lost, its worker died, or its pause is over."""
    for _ in range(due_jobs().filter(queue=queue)[:JOBS_A_SWEEP].count() - messages_waiting(queue)):
        wake_worker(queue)


def sweep_forever(queues: Sequence[str]) -> None:
    failing = False
    while True:
        try:
            mark_present(queues)
            for queue in queues if settings.REDIS_URL else ():
                sweep(queue)
            failing = False
        except Exception as error:
            if not failing:
                logger.warning("The sweep for lost jobs fails: %s", error)
            failing = True
            connection.close()
        time.sleep(SWEEP_SECONDS)
