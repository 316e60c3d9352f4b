"""Hume's `face.csv`: a row for each face and frame."""

from collections.abc import Iterator

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, table_format
from evaluation.vendors.repeats import group_codes


def fits(export: Export) -> bool:
    return export.has("joy", "surprisepositive", "surprisenegative") and bool(export.column("Frame", "Time"))


def read(export: Export) -> Iterator[Frames]:
    columns = export.score_columns(export.table.columns)
    frame, time, left, width, height = map(export.column, ("Frame", "Time", "FaceX0", "FaceWidth", "FaceHeight"))
    face = export.column("Id")
    export.load([face], [*columns.values(), frame, time, left, width, height])
    yield from export.frames(
        "Hume",
        "probability",
        columns,
        export.scores(columns),
        export.clips(),
        frame=export.numbers(frame or time),
        identity=group_codes([export.text(face), export.numbers(left), export.numbers(width)]),
        size=export.numbers(width) * export.numbers(height),
        time=export.numbers(time),
    )


FORMAT = table_format("Hume CSV", "facex0 surprisepositive surprisenegative", fits, read, reads_parts=True)
