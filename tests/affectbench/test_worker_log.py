import json
import subprocess
import sys

from tests.installation import environment

LOGGERS = ["celery.worker.consumer", "celery.task", "multiprocessing"]
AS_A_WORKER = f"""
import django, logging
from affectbench.celery import app
django.setup()
app.log.setup(logging.WARNING)
for name in {LOGGERS}:
    logging.getLogger(name).error("Cannot reach redis://:hunter2@localhost")
"""


def test_celery_logs_each_line_once_as_json_without_secrets(tmp_path):
    done = subprocess.run([sys.executable, "-c", AS_A_WORKER], env=environment(tmp_path), capture_output=True)
    assert [json.loads(line)["logger"] for line in done.stderr.splitlines()] == LOGGERS
    assert b"hunter2" not in done.stderr
