from typing import Any

from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.models import Study
from evaluation.models import Share
from evaluation.services.words import decisions_prune
from foundation.models import Job


def reports_erase(study: Study, **signal: Any) -> list[str]:
    """Delete the study's reports, shared ones too, and return their files. One that is being made stores nothing."""
    study.shares.filter(ended="").update(ended=Share.Ending.ERASED, ended_at=timezone.now(), file="")
    Job.objects.filter(report__study=study).delete()
    study.reports.all().delete()
    decisions_prune(study)
    # The folder rather than the rows, for the file of a job that was killed just before it recorded it.
    folder = f"{study.scope}/reports"
    try:
        return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1]]
    except FileNotFoundError:
        return []
