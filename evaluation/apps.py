from django.apps import AppConfig

from annotation.signals import coder_erased


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from evaluation.services.erasure import reports_erase

        coder_erased.connect(reports_erase)
