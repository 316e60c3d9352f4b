"""LibreFace's table: a label for each frame, and no scores."""

from collections.abc import Iterator

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, table_format
from foundation.tables import MISSING, Problems, quoted

EMOTIONS = ("Neutral", "Happiness", "Sadness", "Surprise", "Fear", "Disgust", "Anger", "Contempt")


def fits(export: Export) -> bool:
    return export.has("facialexpression") and (export.has("frametimeinms") or export.has("au1intensity"))


def read(export: Export) -> Iterator[Frames]:
    label, frame, time = map(export.column, ("facial_expression", "frame_idx", "frame_time_in_ms"))
    export.load([label], [frame, time])
    labels = export.text(label).map(lambda name: "" if name in MISSING else name.capitalize())
    problems = Problems(export.table.file)
    unknown = labels.each(lambda name: name not in ("", *EMOTIONS))
    problems.add(export.cells.rows, unknown, label, lambda at: f"{quoted(labels[at])} is no label of LibreFace's.")
    problems.raise_any()
    votes = np.array([labels.each(name.__eq__, float) for name in EMOTIONS]).T
    votes[labels.is_empty()] = np.nan
    numbers, times = export.numbers(frame), export.numbers(time)
    # Whatever its name says, the column often holds seconds. Frames are over 1 ms and under 1 s apart.
    files = export.upload.files_of(export.cells.rows)
    in_ms = np.bincount(files, np.nan_to_num(times) - np.nan_to_num(numbers)) > 0
    seconds = np.where(in_ms[files], times / 1000, times)
    columns = dict.fromkeys(EMOTIONS, label or "")
    yield from export.frames(
        "LibreFace", None, columns, votes, export.clips(), frame=numbers, identity=numbers, time=seconds
    )


FORMAT = table_format("LibreFace", "facialexpression frametimeinms", fits, read, reads_parts=True)
