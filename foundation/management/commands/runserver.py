import threading
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.management.commands import runserver
from django.db import connection

from foundation.jobs.threads import start_threads
from foundation.models import Job


class Command(runserver.Command):
    help = "Starts the development server, and runs jobs in it unless a broker is set."

    def on_bind(self, server_port: Any) -> None:
        if not settings.REDIS_URL and Job._meta.db_table in connection.introspection.table_names():
            start_threads(threading.Event())
        super().on_bind(server_port)
