"""Storing, changing and deleting recordings."""

import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import chain, count
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.db import transaction

from annotation.models import LogEntry, Recording, Segment, Study
from annotation.recordings.frame_times import STORED_AS
from annotation.selectors import VIDEO_COLUMNS
from annotation.services.log import log
from annotation.services.studies import study_hold, study_touch
from annotation.video import Converted, frame_times, thumbnails
from annotation.video.checks import MAX_HOURS
from foundation.errors import InputError
from foundation.keeping import kept_unless_failed
from foundation.models import User
from foundation.storage import discard, discard_folder, store, store_path

Transaction = Callable[[], AbstractContextManager[Any]]


def recording_store(
    study: Study,
    converted: Converted,
    *,
    name: str,
    subject: str = "",
    task: str = "",
    within: Transaction = transaction.atomic,
) -> Recording:
    """Keep a converted video with its frame times and thumbnails. A name that is taken gets a number.

    The slow work comes first; only the row is written `within` the transaction.
    """
    folder = f"{study.scope}/recordings"
    times = frame_times(converted.video).astype(STORED_AS).tobytes()
    with tempfile.TemporaryDirectory() as scratch, kept_unless_failed() as keep:
        drawn = thumbnails(converted.video, Path(scratch))
        recording = Recording(
            study=study,
            subject=subject,
            task=task,
            video=keep(store_path(folder, converted.video)),
            poster=keep(store_path(folder, converted.poster)),
            frame_times=keep(store(folder, ContentFile(times))),
            thumbnails=drawn | {"sheets": [keep(store_path(folder, sheet)) for sheet in drawn["sheets"]]},
            **{fact: getattr(converted, fact) for fact in VIDEO_COLUMNS},
        )
        with within():
            study_touch(study)  # outputs that bear its name now mean this recording
            names = chain([name], (f"{name[:190]} ({number})" for number in count(2)))
            recording.name = next(free for free in names if not name_taken(study, free))
            recording.save()
    return recording


def screen_store(
    recording: Recording, converted: Converted, *, offset_s: float = 0, within: Transaction = transaction.atomic
) -> None:
    """Give the recording a second video, in place of any that it has."""
    with kept_unless_failed() as keep:
        file = keep(store_path(f"{recording.study.scope}/recordings", converted.video))
        with within():
            _screen_replace(recording, file, offset_s)


@transaction.atomic
def screen_delete(recording: Recording, *, by: User) -> None:
    log(recording.study, by, LogEntry.Action.DELETED, f"The screen video of “{recording.name}”")
    _screen_replace(recording, "", 0)


@transaction.atomic
def recording_update(recording: Recording, **fields: Any) -> None:
    """Its clips follow a change of subject or task, except those that were given another one."""
    check_offset(fields.get("screen_offset_s", 0))
    study_hold(recording.study)
    recording.refresh_from_db()
    subject, task = fields.get("subject", recording.subject), fields.get("task", recording.task)
    if (subject, task) != (recording.subject, recording.task) and recording.clips.exists():
        study_touch(recording.study)
        recording.clips.filter(subject=recording.subject).update(subject=subject)
        following = [clip for clip in recording.clips.all() if clip.columns.get("task", "") == recording.task]
        for clip in following:
            clip.columns = {column: value for column, value in (clip.columns | {"task": task}).items() if value}
        recording.clips.bulk_update(following, ["columns"], batch_size=500)
    vars(recording).update(fields)
    recording.save(update_fields=list(fields))


@transaction.atomic
def recording_delete(recording: Recording, *, by: User, confirmed_name: str = "") -> None:
    """Its clips stay, with their videos and judgements."""
    study_touch(recording.study)
    recording.refresh_from_db()
    if (work := work_on(recording)) and confirmed_name.strip() != recording.name:
        raise InputError(f"Its {work} would be lost. To delete this recording, type its name: {recording.name}")
    files = [recording.video, recording.poster, recording.frame_times, recording.screen_video]
    files += recording.thumbnails.get("sheets", [])
    folders = [upload.folder for upload in recording.uploads.all()]
    log(recording.study, by, LogEntry.Action.DELETED, f"The recording “{recording.name}”")
    recording.delete()

    def discard_all() -> None:
        discard(*files)
        for folder in folders:
            discard_folder(folder)

    transaction.on_commit(discard_all)


def work_on(recording: Recording) -> str:
    """What people made that would go with the recording, in words. Empty where there is nothing."""
    kinds = {
        "segments": Segment.objects.filter(layer__recording=recording),
        "self-reports": recording.self_reports.all(),
    }
    return " and ".join(kind for kind, rows in kinds.items() if rows.exists())


def name_taken(study: Study, name: str) -> bool:
    return study.recordings.filter(name__iexact=name).exists()


def check_offset(offset_s: float) -> None:
    if not abs(offset_s) <= MAX_HOURS * 3600:
        raise InputError(f"The offset is in seconds, and at most {MAX_HOURS} hours either way.")


def _screen_replace(recording: Recording, file: str, offset_s: float) -> None:
    study_hold(recording.study)
    recording.refresh_from_db()
    former, recording.screen_video, recording.screen_offset_s = recording.screen_video, file, offset_s
    recording.save(update_fields=["screen_video", "screen_offset_s"])
    transaction.on_commit(lambda: discard(former), robust=True)
