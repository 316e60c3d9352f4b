"""Reads a table of millions of frames part by part, with its format's own reader.

The parts overlap, so that the reader sees the rows of one frame together, and each frame is kept by one part. They wait
on disk until it is certain that they say what the whole would. Otherwise the table is read whole or, if it
is too long for that and has a fault, refused.
"""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd
from pandas.util import hash_array

from evaluation.vendors.base import Answers, Carried, Format, Frames, Upload
from evaluation.vendors.scales import UnclearScaleError
from foundation.errors import InputError
from foundation.tables import Table, Text, quoted
from foundation.tables.windows import Windows

CELLS_READ_WHOLE = 16_000_000
CELLS_PER_PART = 4_000_000
NARROWEST = 10  # a single column of labels still becomes a column for each
MARGIN_ROWS = 1_000
ROWS_READ_AGAIN = 2_000_000  # a longer table is not read whole to confirm a fault


def read_in_parts(form: Format, upload: Upload, progress: Callable[[float], None]) -> Iterator[Frames | Answers]:
    """What `form.read` gives, except that a clip may go on in later Frames, which are marked `continued`."""
    table = upload.tables[0] if form.reads_parts else None
    if table is None or table.estimated_rows * _width(table) <= CELLS_READ_WHOLE:
        yield from form.read(upload)
        return
    part = replace(upload, carried=(carried := Carried(is_stale=True)))
    with tempfile.TemporaryFile() as spool:
        while carried.is_stale:
            carried.is_stale, carried.notes = False, {}
            spool.seek(0)
            count = _spool(form, part, table, spool, progress)
        yield from _unspooled(spool, count)
    if not count:
        yield from form.read(upload)


def _spool(form: Format, part: Upload, table: Table, spool: IO[bytes], progress: Callable[[float], None]) -> int:
    """How many readings were written; 0 where the table must be read whole, or its parts again."""
    windows = Windows(table, max(CELLS_PER_PART // _width(table), MARGIN_ROWS), MARGIN_ROWS)
    series, count, is_too_long = _Series(), 0, table.estimated_rows > ROWS_READ_AGAIN
    for window, own in windows:
        part.tables = [window]
        try:
            readings = list(form.read(part))
        except InputError as error:
            row = error.problems[0].row
            if isinstance(error, UnclearScaleError) and not row:
                raise
            if is_too_long and not _is_stale(part) and any(_is_about(own, table, p.row) for p in error.problems):
                raise
            return 0  # the whole table may be right where a part is not, and else names all of its faults
        if _is_stale(part):
            return 0
        for reading in readings:
            if not (windows.were_loaded and isinstance(reading, Frames) and series.admits(reading)):
                return 0
            if len((frames := series.add(reading, own)).rows):
                pickle.dump(frames, spool, pickle.HIGHEST_PROTOCOL)
                count += 1
        progress(min(own.stop / table.estimated_rows, 0.99))
    if (repeat := series.repeated_frame()) and is_too_long:
        (clip, first), (_, second) = series.rows_of(repeat, _unspooled(spool, count))
        raise InputError(
            f"A frame of the clip {quoted(clip)} is given twice, in rows {first} and {second}. Delete one or, if they "
            "are two faces or labels of that frame, sort the table by clip and frame.",
            file=table.file,
            row=second,
        )
    return 0 if repeat else count


def _width(table: Table) -> int:
    return max(len(table.columns), NARROWEST)


def _is_stale(part: Upload) -> bool:
    return bool(part.carried and part.carried.is_stale)


def _is_about(own: range, table: Table, row: int | None) -> bool:
    """A margin may cut a frame's rows in two, so only a fault beyond it is certain."""
    return row is not None and row >= max(own.start, table.header_row + 1) and not 0 <= row - own.stop <= MARGIN_ROWS


def _unspooled(spool: IO[bytes], count: int) -> Iterator[Frames]:
    spool.seek(0)
    return (pickle.load(spool) for _ in range(count))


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

    def add(self, frames: Frames, own: range) -> Frames:
        """The frames in these rows, with their scores in the first part's order and their hashes as `moments`."""
        classifier = frames.classifier.casefold()
        moments = frames.time if frames.moments is None else frames.moments
        hashes = _hashes(Text(frames.clips.codes, [f"{classifier}/{name}" for name in frames.clips.values]))
        hashes = hash_array(hashes + _hashes(moments))
        hashes[np.append(False, hashes[1:] == hashes[:-1])] = 0  # neighbours may share a time
        hashes[moments.is_empty() if isinstance(moments, Text) else np.isnan(np.asarray(moments, float))] = 0
        keep = (frames.rows >= own.start) & (frames.rows < own.stop)
        self._frame_hashes.append(pd.unique(hashes[keep & (hashes != 0)]))
        frames, names = replace(frames, moments=hashes, continued=True).take(keep), self._names[classifier]
        if names == frames.names:
            return frames
        return replace(frames, names=names, probabilities=frames.probabilities[:, list(map(frames.names.index, names))])

    def repeated_frame(self) -> int:
        """The hash of a frame that two parts have, or 0."""
        hashes = np.concatenate([np.empty(0, np.uint64), *self._frame_hashes])
        hashes.sort()
        return int(hashes[1:].max(where=hashes[1:] == hashes[:-1], initial=0))

    @staticmethod
    def rows_of(frame_hash: int, parts: Iterator[Frames]) -> list[tuple[str, int]]:
        """The frame's clip and row in the first two parts that have it."""
        found = ((part, at) for part in parts for at in np.flatnonzero(part.moments == frame_hash)[:1])
        return [(part.clips[int(at)], int(part.rows[at])) for part, at in islice(found, 2)]


def _hashes(column: Text | np.ndarray | None) -> np.ndarray:
    if isinstance(column, Text):
        return hash_array(np.array(column.values, object), categorize=False)[column.codes]
    return hash_array(np.asarray(column, float))
