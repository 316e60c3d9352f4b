"""A made archive holds everything, so it goes whenever a person's answers or videos are deleted."""

from functools import partial
from typing import Any

from django.db import transaction

from affectbench.transfer.models import StudyArchive
from annotation.models import Study, Subject
from foundation.jobs import enqueue
from foundation.models import Job
from foundation.storage import discard_folder


def archive_remove(study_id: int) -> None:
    """One that is being made stores nothing. A job removes the folder again, in case of a crash."""
    for archive in StudyArchive.objects.filter(study=study_id).select_related("study"):
        folder = archive.folder
        with transaction.atomic():
            archive.delete()
            Job.objects.filter(pk=archive.job_id or 0).delete()
            enqueue("transfer.remove_folder", {"folder": folder}, scope="erasure", title="Removing an archive")
            transaction.on_commit(partial(discard_folder, folder), robust=True)


def archive_erase(study: Study, **signal: Any) -> list[str]:
    archive_remove(study.pk)
    return []


def archive_erase_with(instance: Any, origin: Any = None, **signal: Any) -> None:
    if isinstance(origin, Study) or getattr(origin, "archive_erased", False):
        return
    archive_remove(instance.round.study_id if isinstance(instance, Subject) else instance.study_id)
    if origin is not None:
        origin.archive_erased = True  # once for a deletion, however many rows it takes
