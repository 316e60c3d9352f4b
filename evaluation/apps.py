from django.apps import AppConfig
from django.db.models.signals import pre_delete

from annotation.signals import coder_erased


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from evaluation.recordings.cuts import refuse_losing_scores
        from evaluation.services.erasure import reports_erase

        coder_erased.connect(reports_erase)
        pre_delete.connect(refuse_losing_scores, sender="annotation.Recording")
