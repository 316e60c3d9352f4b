"""Files that an interrupted process had stored but not committed, or consumed but not yet removed."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.models import Study
from foundation.jobs import enqueue_later
from foundation.models import Job
from foundation.storage import discard

TASK = "annotation.remove_leftovers"
FOLDERS = ("uploads", "clips", "recordings")
MARGIN = timedelta(hours=1)  # an upload is stored before its job exists
SETTLED_AFTER = timedelta(days=1)  # by then every other file of that time has its row


def leftovers_plan(job: Job) -> None:
    """Only files from the job's own lifetime are looked at, so a wrong database never costs a study its videos."""
    kind, _, study_id = job.scope.partition("/")
    if kind == "studies":
        _plan(study_id, job.created_at - MARGIN, timezone.now())


def stray_uploads_plan(study: Study) -> None:
    """For an erasure: a killed process can leave a table that no row names. One that is arriving looks the same."""
    moments = _modified(_stored(study, "uploads") - set(study.uploads.values_list("file", flat=True))).values()
    if moments:
        _plan(str(study.pk), min(moments), max(moments))


def leftovers_remove(study: Study, since: datetime, until: datetime) -> None:
    unused = _modified(_stored(study, *FOLDERS) - _files_in_use(study))
    discard(*(name for name, moment in unused.items() if since <= moment <= until))


def _plan(study_id: str, since: datetime, until: datetime) -> None:
    arguments = {"study_id": study_id, "since": since.isoformat(), "until": until.isoformat()}
    enqueue_later(TASK, arguments, title="Removing what an interrupted process left", after=SETTLED_AFTER)


def _stored(study: Study, *folders: str) -> set[str]:
    stored: set[str] = set()
    for folder in (f"{study.scope}/{name}" for name in folders):
        with suppress(FileNotFoundError):
            stored.update(f"{folder}/{file}" for file in default_storage.listdir(folder)[1])
    return stored


def _modified(names: set[str]) -> dict[str, datetime]:
    moments = {}
    for name in names:
        with suppress(FileNotFoundError):
            moments[name] = default_storage.get_modified_time(name)
    return moments


def _files_in_use(study: Study) -> set[str]:
    rows = [
        *study.uploads.values_list("file"),
        *study.clips.values_list("video", "silent_video", "poster"),
        *study.recordings.values_list("video", "poster", "frame_times", "screen_video"),
        *(drawn.get("sheets", ()) for drawn in study.recordings.values_list("thumbnails", flat=True)),
    ]
    return {name for row in rows for name in row}
