"""The fer package's `data.csv`: a row for each frame with a face, and a set of numbered columns for each face."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, table_format

EMOTIONS = ("angry", "disgust", "fear", "happy", "sad", "surprise", "neutral")
_NUMBER = re.compile(r"(?<![\w.])\d{1,9}")  # not the 32 of `np.int32(7)`


def fits(export: Export) -> bool:
    return export.has("angry0", "happy0")


def read(export: Export) -> Iterator[Frames]:
    numbers = list(takewhile(lambda number: export.has(f"angry{number}"), count()))
    names = [name for name in EMOTIONS if export.has(*(f"{name}{number}" for number in numbers))]
    faces = [{name: export.column(f"{name}{number}") or "" for name in names} for number in numbers]
    boxes = [export.column(f"box{number}") for number in numbers]
    export.load(boxes, [column for columns in faces for column in columns.values()])
    scores = np.array([export.scores(columns) for columns in faces])
    present = ~np.isnan(scores).all(axis=2)
    sizes = np.array([export.text(box).each(_area, float) for box in boxes])
    largest = np.where(present, sizes, -1).argmax(axis=0)
    chosen = scores[largest, np.arange(len(largest))]
    clips = export.clips()
    for columns, own in zip(faces[1:], scores[1:], strict=True):  # checked apart, so that a fault names its column
        list(export.frames("fer", "probability", columns, own, clips))
    for frames in export.frames("fer", "probability", faces[0], chosen, clips, crowded=present.sum(axis=0) > 1):
        yield replace(frames, warnings=[*frames.warnings, "fer leaves out frames without a face, so none is counted."])


def _area(box: str) -> float:
    """A box is `[x, y, width, height]`."""
    numbers = _NUMBER.findall(box)
    return int(numbers[2]) * int(numbers[3]) if len(numbers) == 4 else 0


FORMAT = table_format("fer", "angry0 happy0 box0", fits, read)
