"""Giving a clip its video."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.models import Clip, Study, Upload
from annotation.names import ClipIndex, clip_key, clip_stem
from annotation.services.uploads import consuming
from annotation.video import Converted, convert
from foundation.errors import InputError
from foundation.jobs import Progress
from foundation.keeping import kept_unless_failed
from foundation.storage import discard, local_path, store_path


def video_import(upload: Upload, progress: Progress) -> None:
    """Convert the upload for the clip that it names, or for a new one. The original, with its metadata, is dropped."""
    with local_path(upload.file) as source, tempfile.TemporaryDirectory() as folder:
        with source.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if _clip_for(upload, digest).video:
            with consuming(upload):
                return
        converted = convert(source, Path(folder), name=upload.name, progress=progress)
        with stored_video(upload.study, converted) as fields, consuming(upload):
            clip = _clip_for(upload, digest)  # again: a table or another video may have come meanwhile
            if clip.video:
                discard(fields["video"], fields["silent_video"], fields["poster"])
                return
            vars(clip).update(fields, source_digest=digest)
            clip.save()


@contextmanager
def stored_video(study: Study, converted: Converted) -> Iterator[dict[str, Any]]:
    """Put the files in storage and yield a clip's fields for them. They are removed if the block fails."""
    folder = f"{study.scope}/clips"
    facts = {name: getattr(converted, name) for name in ("duration_s", "width", "height", "frame_rate")}
    with kept_unless_failed() as keep:
        video, poster = keep(store_path(folder, converted.video)), keep(store_path(folder, converted.poster))
        silent_video = keep(store_path(folder, converted.silent)) if converted.silent else video
        yield {"video": video, "silent_video": silent_video, "poster": poster, **facts}


def _clip_for(upload: Upload, digest: str) -> Clip:
    namesakes = {clip.name: clip for clip in upload.study.clips.filter(key=clip_key(upload.name))}
    name = ClipIndex(namesakes).match(upload.name)
    clip = namesakes[name] if name else Clip(study=upload.study, name=clip_stem(upload.name))
    if clip.video and clip.source_digest != digest:
        raise InputError(
            f"The clip “{clip.name}” already has a different video. Rename this file, or delete that clip first. "
            "Clips of one name in several folders need a clip table that names them with their folders.",
            file=upload.name,
        )
    return clip
