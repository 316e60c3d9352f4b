"""Hume's `face.csv`: a row for each face and frame."""

from collections.abc import Iterator

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, table_format
from evaluation.vendors.repeats import group_codes

SURPRISES = ("Surprise (negative)", "Surprise (positive)")


def fits(export: Export) -> bool:
    return export.has("frame", "joy", "surprisepositive", "surprisenegative")


def read(export: Export) -> Iterator[Frames]:
    columns = export.score_columns(export.table.columns)
    surprises = {name: export.column(name) or "" for name in SURPRISES}
    frame, time, left, width, height = map(export.column, ("Frame", "Time", "FaceX0", "FaceWidth", "FaceHeight"))
    face = export.column("Id")
    export.load([face], [*columns.values(), *surprises.values(), frame, time, left, width, height])
    if not any(map(export.upload.label_map.is_emotion, SURPRISES)):  # else the study tells the two apart
        both = export.scores(surprises)
        # A value below the scale is kept, so that it is refused.
        export.cells.numbers["Surprise"] = np.where(both.min(axis=1) < 0, both.min(axis=1), both.max(axis=1))
        columns["Surprise"] = "Surprise"
    yield from export.frames(
        "Hume",
        "probability",
        columns,
        export.scores(columns),
        export.clips(),
        frame=export.numbers(frame),
        identity=group_codes([export.text(face), export.numbers(left), export.numbers(width)]),
        size=export.numbers(width) * export.numbers(height),
        time=export.numbers(time),
    )


FORMAT = table_format("Hume CSV", "facex0 surprisepositive surprisenegative", fits, read, reads_parts=True)
