"""AWS Rekognition: GetFaceDetection's pages for a video, and DetectFaces' replies for images."""

from collections.abc import Iterator
from typing import Any

from evaluation.vendors.base import Format, Frames, Upload
from evaluation.vendors.json_faces import Faces, get, number, spread
from evaluation.vendors.json_replies import Replies
from foundation.errors import InputError
from foundation.tables import quoted

UNFINISHED = (
    "A video's last page has a “NextToken”, so this is only its beginning. Put all its pages in one file, in order. "
    "To score just this part, delete the token."
)


def _scores(face: Any) -> dict[str, Any]:
    """Older replies list only the top three, so an emotion that is left out scores 0."""
    scores = {str(get(emotion, "Type")): get(emotion, "Confidence") for emotion in spread(get(face, "Emotions"))}
    return {name: score for name, score in scores.items() if name != "UNKNOWN"}


_IMAGES = Replies(
    engine="Rekognition",
    scale="percent",
    is_face=lambda node: get(node, "BoundingBox") is not None and get(node, "Confidence") is not None,
    scores=_scores,
    box=lambda face: get(face, "BoundingBox"),
    left_out=0,
)


def _is_images(upload: Upload) -> bool:
    return any(get(reply, "FaceDetails") == [] for reply in spread(upload.documents)[:1]) or _IMAGES.recognises(upload)


def _is_entry(node: Any) -> bool:
    return get(node, "Timestamp") is not None and get(node, "Face", "BoundingBox") is not None


def _is_video(upload: Upload) -> bool:
    return any(
        _is_entry(first) or get(first, "JobStatus") or any(map(_is_entry, spread(get(first, "Faces"))[:1]))
        for first in spread(upload.documents)[:1]
    )


def _read_video(upload: Upload) -> Iterator[Frames]:
    faces = Faces(upload, "Rekognition", "percent", left_out=0)
    pages = spread(upload.documents)
    latest: dict[str, float] = {}
    goes_on: dict[str, Any] = {}
    for page in pages:
        clip = get(page, "Video", "S3Object", "Name")
        goes_on[str(clip)] = get(page, "NextToken")
        entries = _entries(page, faces.file)
        if not entries and str(clip) not in latest:
            faces.add_faceless(clip=clip)
        for entry in entries:
            moment, face = number(get(entry, "Timestamp")), get(entry, "Face")
            if not moment >= latest.get(str(clip), 0):
                raise faces.refusal("The timestamp is missing or goes back. Save one video a file, each page once.")
            latest[str(clip)] = moment
            faces.add(_scores(face), clip=clip, frame=moment, time=moment / 1000, box=get(face, "BoundingBox"))
    if any(goes_on.values()):
        raise InputError(UNFINISHED, file=faces.file)
    yield faces.frames()


def _entries(page: Any, file: str) -> list[Any]:
    """People save whole pages, or only their entries."""
    if (status := get(page, "JobStatus")) not in (None, "SUCCEEDED"):
        raise InputError(f"The job's status is {quoted(str(status))}. Save the reply of a finished job.", file=file)
    entries = get(page, "Faces")
    return [page] if entries is None else spread(entries)


IMAGE_FORMAT = Format("AWS Rekognition image", frozenset(), _is_images, _IMAGES.read, is_json=True)
VIDEO_FORMAT = Format("AWS Rekognition video", frozenset(), _is_video, _read_video, is_json=True)
