"""The job that makes a recording, or its second video, out of a finished upload."""

import hashlib
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import transaction

from annotation.models import RecordingUpload
from annotation.recordings.services import recording_store, screen_store
from annotation.recordings.uploads import upload_close
from annotation.video import convert
from foundation.errors import InputError
from foundation.jobs import Progress

CONVERTING_SHARE = 0.9  # the rest goes to frame times and thumbnails
NOT_AS_SENT = "The parts do not add up to the file that was announced. Remove this upload, and send the file again."


def upload_convert(upload: RecordingUpload, progress: Progress) -> str:
    """The original, with its metadata, is dropped."""

    @contextmanager
    def once() -> Iterator[None]:
        with transaction.atomic():
            if not upload_close(upload):
                raise RecordingUpload.DoesNotExist
            yield

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "source"
        _join(upload, source)
        converted = convert(
            source,
            Path(folder) / "converted",
            name=upload.file_name,
            progress=lambda done: progress(done * CONVERTING_SHARE),
        )
        source.unlink()
        if upload.recording:
            screen_store(upload.recording, converted, offset_s=upload.screen_offset_s, within=once)
            return f"“{upload.recording.name}” has its second video."
        recording = recording_store(
            upload.study, converted, name=upload.name, subject=upload.subject, task=upload.task, within=once
        )
    return f"“{recording.name}” is ready to segment."


def _join(upload: RecordingUpload, target: Path) -> None:
    digest = hashlib.sha256()
    with target.open("wb") as whole:
        for chunk in upload.chunks.all():
            content = b""
            if default_storage.exists(chunk.file):
                with default_storage.open(chunk.file) as part:
                    content = part.read()
            if zlib.crc32(content) != chunk.crc32:
                raise InputError(NOT_AS_SENT, file=upload.file_name)
            digest.update(content)
            whole.write(content)
    if upload.sha256 and upload.sha256.lower() != digest.hexdigest():
        raise InputError(NOT_AS_SENT, file=upload.file_name)
