from typing import Any

from django.core.files.storage import default_storage

from annotation.models import Study
from foundation.models import Job


def reports_erase(study: Study, **signal: Any) -> list[str]:
    """Delete the study's reports, and return their files. One being computed finds its row gone, and stores nothing."""
    Job.objects.filter(report__study=study).delete()
    study.reports.all().delete()
    # The folder rather than the rows, for the file of a job that was killed just before it recorded it.
    folder = f"{study.scope}/reports"
    try:
        return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1]]
    except FileNotFoundError:
        return []
