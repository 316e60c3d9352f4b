"""The Celery app: `celery -A affectbench.celery worker` runs it on Redis, the embedded worker without a broker."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "affectbench.settings")

app = Celery("affectbench")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
