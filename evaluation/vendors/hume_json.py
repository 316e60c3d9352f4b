"""Hume's predictions as JSON: a job's files, each with its faces' scores frame by frame."""

from collections.abc import Iterator
from typing import Any

from evaluation.vendors.base import Format, Frames, Upload
from evaluation.vendors.json_faces import Faces, get, number, spread
from foundation.errors import InputError
from foundation.tables import listed


def _recognises(upload: Upload) -> bool:
    return any(
        get(first, "results", "predictions") is not None or (get(first, "models") and get(first, "file"))
        for first in spread(upload.documents)[:1]
    )


def _read(upload: Upload) -> Iterator[Frames]:
    faces = Faces(upload, "Hume", "probability")
    results = [get(source, "results") or {"predictions": source} for source in spread(upload.documents)]
    files = [file for result in results for file in spread(get(result, "predictions"))]
    errors = [error for result in results for error in spread(get(result, "errors"))]
    failures = listed([f"{get(error, 'file')}: {get(error, 'message')}" for error in errors], 3)
    if not files:
        raise InputError(f"Hume made no predictions. Run the job again. {failures}".strip(), file=faces.file)
    if errors:
        faces.warnings.append(f"Hume reported errors: {failures}.")
    for file in files:
        clip, model = get(file, "file"), get(file, "models", "face")
        if model is None:
            raise InputError("There are no predictions of Hume's face model. Run the job with it.", file=faces.file)
        groups = spread(get(model, "grouped_predictions"))
        found = [face for group in groups for face in spread(get(group, "predictions"))]
        if not found:
            faces.add_faceless(clip=clip)
        for face in sorted(found, key=lambda face: number(get(face, "frame"))):
            frame, time = number(get(face, "frame")), number(get(face, "time"))
            faces.add(_scores(face, upload), clip=clip, frame=frame, time=time, box=get(face, "box"))
    yield faces.frames()


def _scores(face: Any, upload: Upload) -> dict[str, Any]:
    """Of the 48 scores, those that can mean a label."""
    scores = {str(get(emotion, "name")): get(emotion, "score") for emotion in spread(get(face, "emotions"))}
    return {name: score for name, score in scores.items() if upload.label_map.is_emotion(name)}


FORMAT = Format("Hume JSON", frozenset(), _recognises, _read, is_json=True)
