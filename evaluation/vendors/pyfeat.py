"""Py-Feat's detections, with the classic or the newest names for emotions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.edits import refuse_scattered_boxes
from evaluation.vendors.exports import Export, clock_seconds, table_format
from evaluation.vendors.repeats import group_codes

CLASSIC = ("anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral")
NEWEST = ("Neutral", "Happy", "Sad", "Surprise", "Fear", "Disgust", "Anger")  # `_neutral`, further on, is no emotion


def fits(export: Export) -> bool:
    return export.has("facerectx", "facescore")


def read(export: Export) -> Iterator[Frames]:
    if not export.has("anger"):
        raise export.refusal("This Py-Feat file has no emotion scores. Run the detector with an emotion model.")
    columns = export.score_columns(NEWEST if export.has("happy") else CLASSIC)
    clip, time, frame, detection = map(export.column, ("input", "approx_time", "frame", "FaceScore"))
    box = [export.column(f"FaceRect{part}") for part in ("X", "Y", "Width", "Height")]
    export.load([clip, time], [*columns.values(), frame, detection, *box])
    left, top, width, height = map(export.numbers, box)
    scores = export.scores(columns)
    scores[export.numbers(detection) == 0] = np.nan
    clips = export.clips(clip)
    unnumbered = (np.bincount(clips.codes, ~np.isnan(export.numbers(frame))) == 0)[clips.codes]
    faces = unnumbered & ~np.isnan(scores).all(axis=1)
    refuse_scattered_boxes((left, top, width, height), faces, clips, export.cells.rows, export.table.file)
    found = export.frames(
        "Py-Feat",
        "probability",
        columns,
        scores,
        clips,
        frame=export.numbers(frame),
        identity=group_codes([left, top, width]),
        size=width * height,
        time=export.text(time).each(clock_seconds, float),
    )
    for frames in found:  # its times are whole seconds, too coarse to cut a recording by
        yield replace(frames, numbers=np.asarray(frames.moments, float), counts_from=0)


FORMAT = table_format("Py-Feat", "facerectx facescore", fits, read, reads_parts=True)
