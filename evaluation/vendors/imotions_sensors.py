"""Which columns and rows of an iMotions export belong to FACET, and which to Affdex."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evaluation.vendors import affdex
from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export
from foundation.tables import Text, column_key, listed

EMOTIONS = ("Anger", "Contempt", "Disgust", "Fear", "Joy", "Sadness", "Surprise", "Neutral", "Confusion", "Frustration")
THRESHOLDED = "This iMotions export has only thresholded values (0 or 1). Export the raw {} scores."


@dataclass(frozen=True)
class Engine:
    name: str
    scale: str | None  # None for that of Affdex
    suffix: str  # after the emotion in a column's name
    device: re.Pattern[str]
    face_count: str
    clocks: tuple[str, ...]  # columns of milliseconds into the stimulus


ENGINES = (
    Engine(
        "FACET", "log10-odds", "evidence", re.compile("facet|emotient", re.I), "NoOfFaces", ("FrameTime", "MediaTime")
    ),
    Engine("Affdex", None, "", re.compile("aff(raw|dex|ectiva)", re.I), "Number of faces", ("MediaTime",)),
)


def is_old(export: Export) -> bool:
    """The layout of versions 5 and 6, even after its owner has deleted some columns."""
    if export.has("stimulusname"):
        return bool(export.column("StudyName", "EventSource", "Joy Evidence"))
    return export.has("joyevidence", "nooffaces") and not export.column("Row", "SourceStimuliName")


def milliseconds(export: Export, column: str | None) -> np.ndarray:
    """The old layout's are whole. Fractions that never pass 1000 had thousands points, as in 1.033, so are unknown."""
    times = export.numbers(column)
    if is_old(export) and export.anywhere(("fractions", column), times > np.floor(times)):
        return times if export.anywhere(("thousands", column), times >= 1000) else export.numbers(None)
    return times


class Sensor:
    """One engine in one export. `candidates` holds the columns that may have each emotion's raw scores."""

    def __init__(self, export: Export, engine: Engine) -> None:
        self.export, self.engine, table = export, engine, export.table
        self._device = dict(zip(table.columns[1:], export.above("#Device")[1:], strict=False))
        wanted = {column_key(n) + engine.suffix: n for n in EMOTIONS if export.upload.label_map.is_emotion(n)}
        found = [(wanted[key], column) for key, column in zip(table.keys, table.columns, strict=True) if key in wanted]
        self.candidates: dict[str, list[str]] = {}
        for name, column in found:
            if "threshold" not in self._device.get(column, "").lower():
                self.candidates.setdefault(name, []).append(column)
        if found and not self.candidates:
            raise export.refusal(THRESHOLDED.format(engine.name))
        if not self.candidates:
            return
        self._scores = [column for columns in self.candidates.values() for column in columns]
        self._faces = export.column(engine.face_count)
        self._clocks = list(filter(None, map(export.column, engine.clocks)))
        self.number_columns = [*self._scores, self._faces, *self._clocks]
        self._is_old = is_old(export)
        self._listing = export.column("EventSource" if self._is_old else "Combined Event Source")
        self.source = self._listing or self._own_source()

    def _own_source(self) -> str | None:
        """In the new layout each device's columns open with an `EventSource` that holds 1 in its rows."""
        table = self.export.table
        for at in reversed(range(table.columns.index(self._scores[0]))):
            if table.keys[at] == "slideevent":
                break
            if table.keys[at] == "eventsource":
                return table.columns[at]
        return None

    def rows(self) -> np.ndarray:
        """The rows that are this engine's frames. Other sensors' rows repeat its last values, or are empty."""
        sources = self.export.text(self.source)
        if self._listing:
            return sources.each(lambda names: bool(self.engine.device.search(names)))
        scored = np.asarray(~np.isnan(np.array([self.export.numbers(column) for column in self._scores])).all(axis=0))
        if not self.source:
            return self._is_old | scored
        own = sources.each(lambda flag: flag in ("1", "1.0", "1,0"))
        if scored.any() and not (own & scored).any():
            message = f"No “EventSource” marks the rows with {self.engine.name} scores. Keep iMotions' column order."
            raise self.export.refusal(message)
        return own

    def time_ms(self) -> np.ndarray | None:
        for clock in self._clocks:
            time = milliseconds(self.export, clock)
            if not self.export.anywhere(("gaps", self.engine.name, clock), ~(time >= 0)):
                return time
        return None

    def frames(self, clips: Text, time: np.ndarray) -> Iterator[Frames]:
        export, engine = self.export, self.engine
        columns = {name: self._raw(columns) for name, columns in self.candidates.items()}
        scores, faces = export.scores(columns), export.numbers(self._faces)
        scores[faces <= 0] = np.nan
        if (
            not (self._is_old or self._device)
            and not self._is_graded(engine.name, scores)
            and not np.isnan(scores).all()
        ):
            raise export.refusal(THRESHOLDED.format(engine.name))
        scale = engine.scale or affdex.scale_of(export, scores)
        return export.frames(engine.name, scale, columns, scores, clips, time=time, crowded=faces > 1)

    def _raw(self, columns: list[str]) -> str:
        if len(columns) == 1:
            return columns[0]
        graded = [column for column in columns if self._is_graded(column, self.export.numbers(column))]
        if len(graded) > 1:
            raise self.export.refusal(f"{listed(graded)} could each hold the raw scores. Export one analysis.")
        return (graded or columns)[0]

    def _is_graded(self, name: str, values: np.ndarray) -> bool:
        graded = (values != 0) & (values != 1) & ~np.isnan(values)
        return self.export.anywhere(("graded", name), graded.reshape(len(values), -1).any(axis=1))
