from django.apps import AppConfig
from django.core import checks

from foundation.checks import setup_errors


class FoundationConfig(AppConfig):
    name = "foundation"

    def ready(self) -> None:
        checks.register(setup_errors, checks.Tags.security, deploy=True)
