"""Long videos arrive in chunks, which wait in storage until all are there. No upload is ever found by its name."""

import zlib
from datetime import timedelta
from typing import Any

from django.core.files.base import ContentFile
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from annotation.models import RecordingUpload, Study
from annotation.names import clip_stem
from annotation.recordings.services import check_offset, name_taken
from annotation.services.studies import study_hold
from annotation.video.checks import EMPTY
from foundation.errors import InputError
from foundation.files import GB
from foundation.jobs import VIDEO, enqueue
from foundation.keeping import kept_unless_failed
from foundation.models import Job
from foundation.storage import discard, discard_folder, store

MAX_BYTES = 100 * GB
MIN_CHUNK_BYTES, MAX_CHUNK_BYTES = 256 << 10, 64 << 20
MAX_WAITING = 200
KEPT_FOR = timedelta(days=7)
EXPIRY = "annotation.expire_recording_upload"


@transaction.atomic
def upload_begin(
    study: Study, *, file_name: str, size: int, name: str = "", recording_id: int | None = None, **fields: Any
) -> RecordingUpload:
    """With `recording_id`, the file is that recording's second video."""
    study_hold(study)
    name = name or clip_stem(file_name)[:200] or "recording"
    check_offset(fields.get("screen_offset_s", 0))
    if size < 1:
        raise InputError(EMPTY, file=file_name)
    if size > MAX_BYTES:
        raise InputError(f"This is larger than {MAX_BYTES // GB} GB. Split it, then upload the parts.", file=file_name)
    if study.recording_uploads.count() >= MAX_WAITING:
        raise InputError(f"{MAX_WAITING} uploads are unfinished. Finish or remove some first.", file=file_name)
    if recording_id is not None and not study.recordings.filter(pk=recording_id).exists():
        raise InputError(f"This study has no recording {recording_id}.", file=file_name)
    if recording_id is None and name_taken(study, name):
        raise InputError(f"There is already a recording named “{name}”. Give this one another name.", file=file_name)
    upload = study.recording_uploads.create(
        file_name=file_name, size=size, name=name, recording_id=recording_id, **fields
    )
    _plan_expiry(upload)
    return upload


def chunk_store(upload: RecordingUpload, offset: int, content: bytes) -> RecordingUpload:
    """Add the next chunk, or accept a repeat of an earlier one. The last starts the conversion."""
    crc32 = zlib.crc32(content)
    if not _is_new(upload, offset, len(content), crc32):
        return upload
    with kept_unless_failed() as keep:
        file = keep(store(upload.folder, ContentFile(content)))
        with transaction.atomic():
            held = RecordingUpload.objects.select_for_update().filter(pk=upload.pk).first()
            if held is None:
                raise Http404
            if not _is_new(held, offset, len(content), crc32):  # its repeat overtook it
                discard(file)
                return held
            held.chunks.create(offset=offset, size=len(content), crc32=crc32, file=file)
            held.received, held.touched_at = offset + len(content), timezone.now()
            if held.received == held.size:
                task, title = "annotation.convert_recording", f"Converting {held.file_name}"
                held.job = enqueue(task, {"upload_id": held.pk}, scope=upload.study.scope, title=title, queue=VIDEO)
            held.save()
    return held


@transaction.atomic
def upload_remove(upload: RecordingUpload) -> None:
    """Give it up. Its job goes too: trying that again must not pass for success."""
    upload_close(upload)
    Job.objects.filter(pk=upload.job_id or 0).delete()


def upload_close(upload: RecordingUpload) -> bool:
    """Delete the row, and the chunks after commit. False where another has done so already."""
    Job.objects.filter(task=EXPIRY, state=Job.State.QUEUED, arguments__upload_id=upload.pk).delete()
    folder = upload.folder
    transaction.on_commit(lambda: discard_folder(folder), robust=True)
    return bool(RecordingUpload.objects.filter(pk=upload.pk).delete()[0])


@transaction.atomic
def upload_expire(upload_id: int) -> None:
    """Remove the upload if it was abandoned, or else look again later."""
    upload = RecordingUpload.objects.select_for_update().filter(pk=upload_id).first()
    if upload is None:
        return
    if upload.job:
        upload.touched_at = upload.job.finished_at or timezone.now()
    if upload.touched_at + KEPT_FOR <= timezone.now():
        upload_remove(upload)
    else:
        _plan_expiry(upload)


def _plan_expiry(upload: RecordingUpload) -> None:
    # Outside the study's scope, whose pages would show it as work under way.
    job = enqueue(EXPIRY, {"upload_id": upload.pk}, scope="expiry", title="Removing an abandoned upload")
    Job.objects.filter(pk=job.pk).update(due_at=upload.touched_at + KEPT_FOR)


def _is_new(upload: RecordingUpload, offset: int, size: int, crc32: int) -> bool:
    """False for a repeat. Anything but a repeat or the next chunk is refused."""
    earlier = upload.chunks.filter(offset=offset).first() if offset < upload.received else None
    if earlier and earlier.size == size:
        if earlier.crc32 == crc32:
            return False
        fault = f"The chunk at byte {offset} differs from the one sent before. Begin a new upload for another file."
    elif offset != upload.received:
        fault = f"The next chunk begins at byte {upload.received}, not {offset}."
    elif offset + size > upload.size:
        fault = f"This chunk runs past the {upload.size} bytes that were announced."
    elif not max(1, min(MIN_CHUNK_BYTES, upload.size - offset)) <= size <= MAX_CHUNK_BYTES:
        fault = f"Send {MIN_CHUNK_BYTES >> 10} KB to {MAX_CHUNK_BYTES >> 20} MB at a time. Only the last may be less."
    else:
        return True
    raise InputError(fault, file=upload.file_name)
