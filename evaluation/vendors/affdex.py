"""The CSV that the video demo of Affectiva's Affdex SDK writes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat

import numpy as np

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, clock_seconds, table_format
from evaluation.vendors.scales import TOPS, UnclearScaleError
from foundation.tables.joined import NotAlikeError

EMOTIONS = ("joy", "fear", "disgust", "sadness", "anger", "surprise", "contempt")
NOT_A_NUMBER = ("-nan", "-nan(ind)", "nan(ind)", "1.#QNAN", "-1.#IND")  # as C++ libraries spell it
# Without a face the comma after the time is missing (`3.0667nan`), so these words slip under the face's size.
SLIPPED = ("no", "no glasses", "unknown")
# A face that scores nothing above 1 is at rest. In real exports its second highest score is then at least 0.08, and
# its third 0.005. Divided by 100, both are typically near 0.002.
SECOND_AT_REST, THIRD_AT_REST = 0.02, 0.003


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
        scale_of(export, scores),
        columns,
        scores,
        export.clips(),
        frame=seconds,
        identity=export.text(face) if face else export.numbers(size),
        size=export.numbers(size),
        time=seconds,
    )


def scale_of(export: Export, scores: np.ndarray) -> str:
    """Percent, unless the scores are lower than Affdex gives to any face: their owner may have divided them by 100."""
    files = export.upload.files_of(export.cells.rows)
    low = np.flatnonzero(np.bincount(files, (scores > 1).any(axis=1)) == 0)
    if export.anywhere("Affdex above 1", not len(low)) or not any(_is_below_rest(scores[files == at]) for at in low):
        return "percent"
    if export.upload.members:
        raise NotAlikeError
    if export.upload.options.scale in TOPS:
        return export.upload.options.scale
    message = "Affdex scores from 0 to 100, but these are lower than a resting face's, as if divided by 100."
    raise UnclearScaleError.about(scores, message, file=export.table.file, row=export.table.header_row)


def _is_below_rest(scores: np.ndarray) -> bool:
    complete = scores[~np.isnan(scores).any(axis=1)]
    if not len(complete) or scores.shape[1] < len(EMOTIONS) - 1:
        return False
    third, second = np.median(np.sort(complete)[:, -3:-1], axis=0)
    return bool(0 < third < THIRD_AT_REST or (0 < second < SECOND_AT_REST and scores.shape[1] >= len(EMOTIONS)))


def _seconds(cells: list[str]) -> np.ndarray:
    with suppress(ValueError):  # a long file has millions, nearly always of this kind
        seconds = np.fromiter(map(float, map(str.removesuffix, cells, repeat("nan"))), float, len(cells))
        if np.isfinite(seconds).all():
            return seconds
    return np.array([clock_seconds(cell.lower().partition("nan")[0].rstrip("-")) for cell in cells])


FORMAT = table_format("Affdex SDK", "interoculardistance", fits, read, reads_parts=True)
