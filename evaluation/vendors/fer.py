"""The fer package's `data.csv`: a row for each frame with a face, and a set of numbered columns for each face."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.edits import refuse_averages, refuse_unmarked, runs_of_scores
from evaluation.vendors.exports import Export, table_format
from evaluation.vendors.faces import NO_SIZES
from evaluation.vendors.scales import to_probabilities

EMOTIONS = ("angry", "disgust", "fear", "happy", "sad", "surprise", "neutral")
_NUMBER = re.compile(r"(?<![\w.])\d{1,9}")  # not the 32 of `np.int32(7)`


def fits(export: Export) -> bool:
    return export.has("angry0", "happy0")


def read(export: Export) -> Iterator[Frames]:
    numbers = list(takewhile(lambda number: export.has(f"angry{number}"), count()))
    names = [name for name in EMOTIONS if export.has(*(f"{name}{number}" for number in numbers))]
    faces = [{name: export.column(f"{name}{number}") or "" for name in names} for number in numbers]
    boxes = [export.column(f"box{number}") for number in numbers]
    frame = export.column("frame")  # the owner's
    export.load(boxes, [frame, *(column for columns in faces for column in columns.values())])
    rows, file = export.cells.rows, export.table.file
    scores = np.array([export.scores(columns) for columns in faces])
    scores[~scores.any(axis=2)] = np.nan  # they add up to 1, so zeros are empty cells that the owner filled
    present = ~np.isnan(scores).all(axis=2)
    sizes = np.array([export.text(box).each(_area, float) for box in boxes])
    largest = np.where(present, sizes, -1).argmax(axis=0)
    chosen = scores[largest, np.arange(len(largest))]
    clips, crowded = export.clips(), present.sum(axis=0) > 1
    for columns, own in zip(faces, scores, strict=True):  # each face is checked, so that a fault names its column
        to_probabilities(own, "probability", rows, list(columns.values()), file, fixed=True)
    refuse_unmarked(np.where(sizes.any(axis=0), 0, np.nan), "box", present.any(axis=0), clips, rows, file)
    refuse_averages(scores[0], present[0], clips, rows, file)
    warnings = [NO_SIZES] if (present & crowded & (sizes == 0)).any() else []
    counted = export.numbers(frame) if frame else None
    for frames in export.frames(
        "fer", "probability", faces[0], chosen, clips, frame=counted, identity=counted, crowded=crowded
    ):
        moments = frames.moments if frame else runs_of_scores(frames.probabilities, frames.clips, frames.rows, file)
        yield replace(frames, warnings=warnings, moments=moments)


def _area(box: str) -> float:
    """A box is `[x, y, width, height]`."""
    numbers = _NUMBER.findall(box)
    return int(numbers[2]) * int(numbers[3]) if len(numbers) == 4 else 0


FORMAT = table_format("fer", "angry0 happy0 box0", fits, read, reads_parts=True)
