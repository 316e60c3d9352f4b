"""Frame scores in storage: one file for an upload, with a line of JSON and an array for each clip.

A clip from a long table may lie in several pieces. Each piece's line says where the one before it begins.
"""

from itertools import pairwise
from typing import IO

import numpy as np
import orjson
from django.core.files.storage import default_storage

from evaluation.vendors import Frames


class FramePacker:
    """A sink for `score_outputs`. `offsets` says where each classifier's clip has its last piece in `file`."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.offsets: dict[tuple[str, str], int] = {}

    def add(self, frames: Frames) -> None:
        order = frames.clips.codes.argsort(kind="stable")
        rows = np.empty(len(order), row_type(len(frames.names)))
        rows["time"] = np.nan if frames.time is None else frames.time[order]
        rows["face"], rows["several_faces"] = frames.face[order], frames.several_faces[order]
        rows["scores"] = frames.probabilities[order]
        ends = np.bincount(frames.clips.codes, minlength=len(frames.clips.values)).cumsum().tolist()
        for clip, (start, end) in zip(frames.clips.values, pairwise([0, *ends]), strict=True):
            line = orjson.dumps([end - start, frames.names, self.offsets.get((frames.classifier, clip))])
            self.offsets[frames.classifier, clip] = self.file.tell()
            self.file.writelines([line, b"\n", rows[start:end].tobytes()])


def read_frames(name: str, offset: int) -> tuple[list[str], np.ndarray]:
    """The classifier's names for its labels, and a record for each frame in the order of its file."""
    pieces = []
    start: int | None = offset
    with default_storage.open(name) as file:
        while start is not None:
            file.seek(start)
            size, names, start = orjson.loads(file.readline())
            record = row_type(len(names))
            pieces.append(np.frombuffer(file.read(size * record.itemsize), record))
    return names, np.concatenate(pieces[::-1])


def row_type(labels: int) -> np.dtype:
    # Single precision is for drawing only: answers are pooled from the files, at full precision.
    return np.dtype([("time", "<f8"), ("face", "?"), ("several_faces", "?"), ("scores", "<f4", (labels,))])
