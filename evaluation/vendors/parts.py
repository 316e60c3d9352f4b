"""Reads a table of millions of frames part by part, with its format's own reader.

The parts overlap, so that the reader sees the rows of one frame together, and each frame is kept by one part. They wait
on disk until it is certain that they say what the whole would. Otherwise the table is read whole.
"""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from typing import IO

import numpy as np
from pandas.util import hash_array

from evaluation.vendors.base import Answers, Format, Frames, Upload
from evaluation.vendors.scales import UnclearScaleError
from foundation.errors import InputError
from foundation.tables import Table, Text
from foundation.tables.windows import Windows

CELLS_READ_WHOLE = 16_000_000
CELLS_PER_PART = 4_000_000
MARGIN_ROWS = 1_000


def read_in_parts(form: Format, upload: Upload, progress: Callable[[float], None]) -> Iterator[Frames | Answers]:
    """What `form.read` gives, except that a clip may go on in later Frames, which are marked `continued`."""
    table = upload.tables[0] if form.reads_parts else None
    if table is None or table.estimated_rows * len(table.columns) <= CELLS_READ_WHOLE:
        yield from form.read(upload)
        return
    with tempfile.TemporaryFile() as spool:
        count = _spool(form, upload, table, spool, progress)
        spool.seek(0)
        for _ in range(count):
            yield pickle.load(spool)
    if not count:
        yield from form.read(upload)


def _spool(form: Format, upload: Upload, table: Table, spool: IO[bytes], progress: Callable[[float], None]) -> int:
    """How many readings were written; 0 where the table must be read whole."""
    windows = Windows(table, max(CELLS_PER_PART // len(table.columns), MARGIN_ROWS), MARGIN_ROWS)
    part, series, count = copy(upload), _Series(), 0
    try:
        for window, own in windows:
            part.tables = [window]
            for reading in form.read(part):
                if not (windows.were_loaded and isinstance(reading, Frames) and series.admits(reading)):
                    return 0
                frames = reading.take((reading.rows >= own.start) & (reading.rows < own.stop))
                if len(frames.rows):
                    pickle.dump(series.add(frames), spool, pickle.HIGHEST_PROTOCOL)
                    count += 1
            progress(min(own.stop / table.estimated_rows, 0.99))
    except InputError as error:
        if isinstance(error, UnclearScaleError) and not error.problems[0].row:
            raise
        return 0  # the whole table may be right where a part is not, and else names all of its faults
    return 0 if series.repeats_a_frame() else count


class _Series:
    """What the parts so far have shown."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = {}
        self._scales: dict[str, str] = {}
        self._frame_hashes: list[np.ndarray] = []

    def admits(self, frames: Frames) -> bool:
        classifier = frames.classifier.casefold()
        return (
            (frames.moments is not None or frames.time is not None)
            and sorted(self._names.setdefault(classifier, frames.names)) == sorted(frames.names)
            and (frames.scale is None or self._scales.setdefault(classifier, frames.scale) == frames.scale)
        )

    def add(self, frames: Frames) -> Frames:
        """The frames, with their scores in the first part's order."""
        classifier = frames.classifier.casefold()
        clips = Text(frames.clips.codes, [f"{classifier}/{name}" for name in frames.clips.values])
        hashes = np.sort(_hashes(clips) ^ _hashes(frames.time if frames.moments is None else frames.moments))
        self._frame_hashes.append(hashes[np.append(True, hashes[1:] != hashes[:-1])])
        names = self._names[classifier]
        scores = frames.probabilities
        if names != frames.names:
            scores = scores[:, [frames.names.index(name) for name in names]]
        return replace(frames, names=names, probabilities=scores, moments=None, continued=True)

    def repeats_a_frame(self) -> bool:
        hashes = np.concatenate([np.empty(0, np.uint64), *self._frame_hashes])
        hashes.sort()
        return bool((hashes[1:] == hashes[:-1]).any())


def _hashes(column: Text | np.ndarray | None) -> np.ndarray:
    if isinstance(column, Text):
        return hash_array(np.array(column.values, object), categorize=False)[column.codes]
    return hash_array(np.asarray(column, float))
