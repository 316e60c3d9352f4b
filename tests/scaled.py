"""The database and end-to-end tests on throwaway PostgreSQL, Redis, Celery and S3 servers.

python -m tests.scaled [pytest's arguments]
"""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

from benchmarks import servers
from benchmarks.processes import wait_until

CHOSEN = "database and (not browser or end_to_end)"
# Slow, and about what does not depend on the servers: drawing, who may do what, a command's options.
LEFT_TO_EMBEDDED = (
    "tests/affectbench/cli/test_upload.py",
    "tests/affectbench/demo",
    "tests/affectbench/test_access.py",
    "tests/affectbench/test_query_counts.py",
    "tests/annotation/coding/test_joining.py::test_a_classroom",
    "tests/annotation/services/test_log.py::test_every_route_that_gives_a_file",
    "tests/evaluation/figures",
    "tests/evaluation/publishing/test_downloads.py::test_a_plain_request_waits",
    "tests/evaluation/publishing/test_downloads.py::test_charts_come_in_three_formats",
    "tests/evaluation/publishing/test_downloads.py::test_every_table_downloads",
    "tests/evaluation/publishing/test_sharing.py::test_a_filter_does_not_give",
    "tests/evaluation/views/test_reports.py",
)


@contextmanager
def celery_workers():
    """One for each queue, on the test's database and bucket. Like another machine's, their data folder is not ours."""
    from django.conf import settings
    from django.db import connection

    from foundation.jobs import QUEUES
    from foundation.jobs.broker import redis_at
    from foundation.jobs.presence import served_queues

    redis_at(settings.REDIS_URL).flushdb()  # the marks of an earlier test's workers
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "affectbench.settings",
        "DATABASE_URL": f"{settings.DATABASE_URL.rpartition('/')[0]}/{connection.settings_dict['NAME']}",
        "AFFECTBENCH_HOME": str(settings.HOME / "workers"),
    }
    with servers.worker("--concurrency", "1", env=env):
        wait_until(lambda: served_queues() == set(QUEUES), "the workers")
        yield


def main():
    with servers.s3() as bucket, servers.redis() as broker, servers.postgres("fsync=off") as database:
        env = os.environ | {
            "DATABASE_URL": database.url,
            "SCALED_TESTS_REDIS": broker.url.removesuffix("/0"),
            "SCALED_TESTS_S3": bucket.url,
            "AFFECTBENCH_SECRET_KEY": secrets.token_hex(32),
        }
        chosen = ["-m", CHOSEN, *(f"--deselect={tests}" for tests in LEFT_TO_EMBEDDED)]
        return subprocess.call([sys.executable, "-m", "pytest", *chosen, *sys.argv[1:]], env=env)


if __name__ == "__main__":
    sys.exit(main())
