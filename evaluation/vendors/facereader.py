"""Noldus FaceReader's logs, as text or as a workbook with a sheet for each analysis."""

from collections.abc import Iterator

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, clock_seconds, table_format

EMOTIONS = ("Neutral", "Happy", "Sad", "Angry", "Surprised", "Scared", "Disgusted", "Contempt")
NO_FACE = ("FIND_FAILED", "FIT_FAILED", "MISSING")


def fits(export: Export) -> bool:
    return export.has("scared", "videotime") or bool(export.above("Face Model") and export.column(*EMOTIONS))


def read(export: Export) -> Iterator[Frames]:
    columns, time = export.score_columns(EMOTIONS), export.column("Video Time")
    joined = (
        [] if export.clip_column else list(filter(None, map(export.column, ("Participant Name", "Analysis Index"))))
    )
    export.load([time, *joined], columns.values(), NO_FACE)
    for column in filter(export.varies, joined):  # a project's analyses can be exported as one log
        export.require_one(column, list(filter(None, export.text(column).values)), "analyses")
    sheet = export.table.sheet if len(export.upload.tables) > 1 else None
    clips = export.clips(defaults=export.settings("Filename") or ([sheet] if sheet else []))
    # A spreadsheet can turn a time into a fraction of a day, which must not pass for seconds.
    seconds = export.seconds(time, lambda cells: [clock_seconds(cell if ":" in cell else "") for cell in cells])
    yield from export.frames("FaceReader", "probability", columns, export.scores(columns), clips, time=seconds)


FORMAT = table_format("FaceReader", "videotime dominantexpression", fits, read, reads_parts=True)
