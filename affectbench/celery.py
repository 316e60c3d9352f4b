"""The Celery app: `celery -A affectbench.celery worker` runs it on Redis, the embedded worker without a broker."""

import os
import sys
import threading
from typing import Any

from celery import Celery
from celery.signals import worker_ready

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "affectbench.settings")

# Celery puts the working folder first on the path, where a user's own evaluation.py would shadow ours.
search_path = sys.path.copy()
app = Celery("affectbench")
sys.path[:] = search_path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@worker_ready.connect
def start_sweeping(**_: Any) -> None:
    from foundation.jobs.sweep import sweep_forever

    threading.Thread(target=sweep_forever, daemon=True).start()
