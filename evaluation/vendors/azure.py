"""Microsoft Azure: the Emotion API's and the Face API's replies for images, and the Emotion API's for video."""

from collections.abc import Iterator
from typing import Any

from evaluation.vendors.base import Format, Frames, Upload
from evaluation.vendors.json_faces import Faces, get, number, spread
from evaluation.vendors.json_replies import Replies
from foundation.errors import InputError
from foundation.files import Source
from foundation.json_files import read_json


def _scores(face: Any) -> Any:
    return get(face, "scores") or get(face, "faceAttributes", "emotion")


_IMAGES = Replies(
    engine="Azure",
    scale="probability",
    is_face=lambda node: get(node, "faceRectangle") is not None or get(node, "faceAttributes") is not None,
    scores=_scores,
    box=lambda face: get(face, "faceRectangle"),
)


def _is_video(upload: Upload) -> bool:
    first = spread(upload.documents)[:1]
    return any(get(document, key) is not None for document in first for key in ("fragments", "processingResult"))


def _read_video(upload: Upload) -> Iterator[Frames]:
    faces = Faces(upload, "Azure", "probability")
    video = _video(upload, faces.file)
    timescale = number(get(video, "timescale"))
    if not timescale > 0 or not isinstance(fragments := get(video, "fragments"), list):
        raise InputError("The video's “timescale” or “fragments” is missing. Export it again.", file=faces.file)
    for fragment in fragments:
        start, interval = number(get(fragment, "start")), number(get(fragment, "interval"))
        events = get(fragment, "events") or [[]]
        if not isinstance(events, list):
            raise faces.refusal("A fragment's “events” is not a list. Export the file again.")
        for position, event in enumerate(events):
            tick = start + position * interval if position else start
            _add_event(faces, spread(event), tick, tick / timescale)
    yield faces.frames()


def _video(upload: Upload, file: str) -> Any:
    """The service wraps the document, as text, in a report on the job."""
    documents = spread(upload.documents)
    if (wrapped := get(documents[0], "processingResult")) is not None and len(documents) == 1:
        is_text = isinstance(wrapped, str)
        documents = read_json(Source.from_bytes(file, wrapped.encode())) if is_text else [wrapped]
    if len(documents) != 1:
        raise InputError("This does not hold exactly one video's results. Save a file for each clip.", file=file)
    return documents[0]


def _add_event(faces: Faces, event: list[Any], tick: float, time: float) -> None:
    if not event:
        faces.add_faceless(frame=tick, time=time)
    for face in event:
        means = get(face, "windowMeanScores")
        if isinstance(means, dict) and not any(map(number, means.values())):
            faces.add_faceless(frame=tick, time=time)
        else:
            faces.add(means or _scores(face), frame=tick, time=time, box=face)


IMAGE_FORMAT = Format("Azure image", frozenset(), _IMAGES.recognises, _IMAGES.read, is_json=True)
VIDEO_FORMAT = Format("Azure video", frozenset(), _is_video, _read_video, is_json=True)
