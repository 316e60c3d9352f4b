"""With a broker: sends again the jobs whose message was lost, whose worker died, or whose retry is due."""

import logging
import time

from django.conf import settings
from django.db import connection
from redis import Redis

from foundation.jobs.queue import DEFAULT, VIDEO, announce, due_jobs

SWEEP_SECONDS = 2
JOBS_A_SWEEP = 200

logger = logging.getLogger(__name__)


def sweep_forever() -> None:
    broker = Redis.from_url(settings.REDIS_URL)
    while True:
        try:
            # While messages wait, workers are busy anyway. A job that is sent twice is still claimed once.
            for queue in (queue for queue in (DEFAULT, VIDEO) if not broker.exists(queue)):
                for job in due_jobs().filter(queue=queue).order_by("id")[:JOBS_A_SWEEP]:
                    announce(job)
        except Exception as error:
            logger.warning("The sweep for lost jobs failed: %s", error)
            connection.close()
        time.sleep(SWEEP_SECONDS)
