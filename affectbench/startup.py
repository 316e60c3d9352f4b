"""What every command that uses the database does first."""

import django
from django.core.management import call_command

import affectbench.celery  # noqa: F401 - chooses the settings


def open_installation() -> None:
    """Load Django, and bring the database up to this version."""
    django.setup()
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
