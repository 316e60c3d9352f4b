"""The Celery app: `celery -A affectbench.celery worker` runs it on Redis, the embedded worker without a broker."""

import os
import sys

from celery import Celery

import affectbench.server.pool  # noqa: F401 - listens to the workers' signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "affectbench.settings")

# Celery puts the working folder first on the path, where a user's own evaluation.py would shadow ours.
search_path = sys.path.copy()
app = Celery("affectbench")
sys.path[:] = search_path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
