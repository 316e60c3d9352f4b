"""The CSV that the video demo of Affectiva's Affdex SDK writes."""

from collections.abc import Iterator

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, clock_seconds, table_format

EMOTIONS = ("joy", "fear", "disgust", "sadness", "anger", "surprise", "contempt")
NOT_A_NUMBER = ("-nan", "-nan(ind)", "nan(ind)", "1.#QNAN", "-1.#IND")  # as C++ libraries spell it
# Without a face the comma after the time is missing (`3.0667nan`), so these words slip under the face's size.
SLIPPED = ("no", "no glasses", "unknown")


def fits(export: Export) -> bool:
    return export.has("timestamp", "interoculardistance", "joy")


def read(export: Export) -> Iterator[Frames]:
    columns = export.score_columns(EMOTIONS)
    time, face, size = map(export.column, ("TimeStamp", "faceId", "interocularDistance"))
    export.load([time, face], [*columns.values(), size], [*NOT_A_NUMBER, *SLIPPED])
    seconds = export.seconds(time, _seconds)
    scores = export.scores(columns)
    scores[export.numbers(size) == 0] = np.nan  # the owner filled the empty cells with zeros
    yield from export.frames(
        "Affdex",
        "percent",
        columns,
        scores,
        export.clips(),
        frame=seconds,
        identity=export.text(face) if face else export.numbers(size),
        size=export.numbers(size),
        time=seconds,
    )


def _seconds(cell: str) -> float:
    if cell.replace(".", "", 1).isdecimal():  # nearly all, and each only once
        return float(cell)
    return clock_seconds(cell.lower().partition("nan")[0].rstrip("-"))


FORMAT = table_format("Affdex SDK", "interoculardistance", fits, read, reads_parts=True)
