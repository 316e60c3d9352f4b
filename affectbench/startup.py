"""What every command that uses the database does first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

import affectbench.celery  # noqa: F401 - chooses the settings
from affectbench.home import check_not_restoring, data_folder_path
from foundation.checks import setup_errors
from foundation.errors import InputError

STARTUP_LOCK = int.from_bytes(b"affect")  # any number that is ours alone


def refuse_unsafe_setup() -> None:
    if errors := setup_errors():
        raise InputError("\n".join(["This set-up is not safe.", *(f"- {error.msg} {error.hint}" for error in errors)]))


def open_installation() -> None:
    """Load Django, and bring the database up to this version."""
    check_not_restoring(data_folder_path())
    django.setup()
    if connection.vendor == "sqlite" and not (database := Path(connection.settings_dict["NAME"])).exists():
        database.touch(0o600)  # SQLite would let everyone read it, and a folder that the user made may not stop them
    with one_process_at_a_time():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def one_process_at_a_time() -> Iterator[None]:
    """Among all that use this database, on any machine. The lock ends with a process that is killed."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [STARTUP_LOCK])
        try:
            yield
        finally:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [STARTUP_LOCK])
    else:
        with FileLock(settings.HOME / "startup.lock"):
            yield
