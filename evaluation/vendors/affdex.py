"""The CSV that the video demo of Affectiva's Affdex SDK writes."""

from collections.abc import Iterator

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
    seconds = export.seconds(time, lambda cell: clock_seconds(cell.lower().partition("nan")[0].rstrip("-")))
    yield from export.frames(
        "Affdex",
        "percent",
        columns,
        export.scores(columns),
        export.clips(),
        frame=seconds,
        identity=export.text(face) if face else export.numbers(size),
        size=export.numbers(size),
        time=seconds,
    )


FORMAT = table_format("Affdex SDK", "interoculardistance", fits, read, reads_parts=True)
