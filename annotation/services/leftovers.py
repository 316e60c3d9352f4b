"""Files that an interrupted job had stored but not committed, or consumed but not yet removed."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.models import Study
from foundation.jobs import enqueue
from foundation.models import Job
from foundation.storage import discard

TASK = "annotation.remove_leftovers"
FOLDERS = ("uploads", "clips", "recordings")
MARGIN = timedelta(hours=1)  # an upload is stored before its job exists
SETTLED_AFTER = timedelta(days=1)  # by then every other file of that time has its row


@transaction.atomic
def leftovers_plan(job: Job) -> None:
    """Only files from the job's own lifetime are looked at, so a wrong database never costs a study its videos."""
    kind, _, study_id = job.scope.partition("/")
    if kind == "studies":
        now = timezone.now()
        arguments = {"study_id": study_id, "since": (job.created_at - MARGIN).isoformat(), "until": now.isoformat()}
        planned = enqueue(TASK, arguments, scope="expiry", title="Removing what an interrupted job left")
        Job.objects.filter(pk=planned.pk).update(due_at=now + SETTLED_AFTER)


def leftovers_remove(study: Study, since: datetime, until: datetime) -> None:
    stored: set[str] = set()
    for folder in (f"{study.scope}/{name}" for name in FOLDERS):
        with suppress(FileNotFoundError):
            stored.update(f"{folder}/{file}" for file in default_storage.listdir(folder)[1])
    for name in stored - _files_in_use(study):
        with suppress(FileNotFoundError):
            if since <= default_storage.get_modified_time(name) <= until:
                discard(name)


def _files_in_use(study: Study) -> set[str]:
    rows = [
        *study.uploads.values_list("file"),
        *study.clips.values_list("video", "silent_video", "poster"),
        *study.recordings.values_list("video", "poster", "frame_times", "screen_video"),
        *(drawn.get("sheets", ()) for drawn in study.recordings.values_list("thumbnails", flat=True)),
    ]
    return {name for row in rows for name in row}
