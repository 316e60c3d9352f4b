"""What the readers of vendors' tables share."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import dropwhile
from typing import Any

import numpy as np

from annotation.names import names_video
from evaluation.vendors.base import Format, Frames, Upload
from evaluation.vendors.edits import refuse_averages, refuse_replays, refuse_unmarked
from evaluation.vendors.faces import face_frames
from evaluation.vendors.repeats import always_advances, group_codes, refuse_repeats
from foundation.errors import InputError
from foundation.tables import MISSING, Cells, Problems, Table, Text, UnclearColumnsError, column_key, listed, quoted
from foundation.tables.joined import JoinedTable, NotAlikeError

ADDED_CLIP_COLUMNS = ("clip", "clipname", "clipid", "video", "videoname", "videoid", "file", "filename")
_POSSIBLE_CLIP_KEYS = ("stimulus", "stim", "movie", "film", "path", "filepath", "videofile", "videopath", "source")


@dataclass
class Export:
    """A vendor's table. Its owner may have added a column that names the clips or the classifiers."""

    upload: Upload
    table: Table
    cells: Cells = field(init=False)

    def column(self, *names: str) -> str | None:
        """The first column under any of these names."""
        return next(filter(None, (self.table.by_key.get(column_key(name)) for name in names)), None)

    def has(self, *keys: str) -> bool:
        return all(map(self.table.by_key.__contains__, keys))

    def score_columns(self, names: Iterable[str]) -> dict[str, str]:
        """{name: column} for those of the vendor's `names` that are here and stand for an emotion or a label."""
        is_emotion = self.upload.label_map.is_emotion
        return {name: column for name in names if (column := self.column(name)) and is_emotion(name)}

    def above(self, name: str) -> list[str]:
        """The row above the header whose first filled cell is `name`."""
        return _row_named(self.table.preamble, name)

    def setting(self, name: str) -> str:
        return _setting(self.table.preamble, name)

    def settings(self, name: str) -> list[str]:
        """That of each file in the table, or none at all."""
        preambles = self.table.preambles if isinstance(self.table, JoinedTable) else [self.table.preamble]
        values = [_setting(preamble, name) for preamble in preambles]
        if any(values) and not all(values):
            raise NotAlikeError
        return list(filter(None, values))

    def chosen(self, role: str) -> str:
        return (self.upload.options.mapping or {}).get(role) or ""

    @cached_property
    def clip_column(self) -> str | None:
        return self.column(*filter(None, [self.chosen("clip")]), *ADDED_CLIP_COLUMNS)

    @cached_property
    def _possible_clip_columns(self) -> list[str]:
        """FaceReader's log names its video above the header, and its `Stimulus` is what the person was watching."""
        columns = [self.table.by_key[key] for key in _POSSIBLE_CLIP_KEYS if key in self.table.by_key]
        return [] if columns and self.setting("Filename") else columns

    @cached_property
    def _classifier_column(self) -> str | None:
        return self.column(*filter(None, [self.chosen("classifier")]), "classifier")

    def anywhere(self, what: Hashable, marks: np.ndarray | bool) -> bool:
        """Whether a row is marked, here or in another part of a long table. Files that are read as one must agree."""
        is_here = bool(np.any(marks))
        if is_here and self.upload.members and isinstance(marks, np.ndarray):
            files = self.upload.files_of(self.cells.rows)
            if not np.bincount(files, marks)[files].all():
                raise NotAlikeError
        if (carried := self.upload.carried) is None:
            return is_here
        if is_here and not carried.found.setdefault(what, True):
            carried.found[what] = carried.is_stale = True
        return carried.found.setdefault(what, False)

    def notes(self, what: Hashable) -> dict[Any, Any]:
        """A place for what the next part of a long table needs to know."""
        return self.upload.carried.notes.setdefault(what, {}) if self.upload.carried else {}

    def refusal(self, message: str) -> InputError:
        return InputError(message, file=self.table.file, row=self.table.header_row)

    def load(self, text: Iterable[str | None], numbers: Iterable[str | None], missing: Iterable[str] = ()) -> None:
        text = [*text, self.clip_column, self._classifier_column, *self._possible_clip_columns]
        self.cells = self.table.load(filter(None, text), filter(None, numbers), MISSING.union(missing))
        if not len(self.cells.rows):
            raise self.refusal("There are no rows below the header.")

    def numbers(self, column: str | None) -> np.ndarray:
        """All NaN for a column that is not there."""
        return self.cells.numbers[column] if column else np.full(len(self.cells.rows), np.nan)

    def text(self, column: str | None, default: str = "") -> Text:
        return self.cells.text[column] if column else Text.constant(default, len(self.cells.rows))

    def seconds(self, column: str | None, parse: Callable[[list[str]], Sequence[float] | np.ndarray]) -> np.ndarray:
        """Among times that can be read, a row with other text or only scores is no frame: a total, perhaps."""
        cells = self.text(column)
        seconds = np.asarray(parse(cells.values), float)[cells.codes]
        if 0 < 2 * np.count_nonzero(unread := np.isnan(seconds)) <= len(seconds):
            problems, advice = Problems(self.table.file), "is not a time. Correct it, or delete the row."
            scored = ~np.isnan(np.array(list(self.cells.numbers.values()))).all(axis=0)
            wrong = unread & (scored | ~cells.each(MISSING.__contains__))
            problems.add(self.cells.rows, wrong & cells.is_empty(), column, f"An empty cell {advice}")
            problems.add(self.cells.rows, wrong & ~cells.is_empty(), column, lambda at: f"{quoted(cells[at])} {advice}")
            problems.raise_any()
        return seconds

    def clips(self, column: str | None = None, defaults: Sequence[str] = ()) -> Text:
        """From the owner's column, else the vendor's, else each file's default, else its name."""
        if column := self.clip_column or column:
            return self._names(column, "clip", "")
        for other in () if defaults else filter(self.varies, self._possible_clip_columns):
            names = [name for name in self.text(other).values if names_video(name) or name in self.upload.known_clips]
            self.require_one(other, names, "clips")
        return self.upload.clip_names(self.cells.rows, defaults)

    def varies(self, column: str | None) -> bool:
        """Within a file."""
        return bool(np.diff(self.text(column).codes)[np.diff(self.upload.files_of(self.cells.rows)) == 0].any())

    def require_one(self, column: str, names: list[str], what: str) -> None:
        """Rows that are about to be pooled as one clip must not be of several."""
        if len(names) > 1:
            message = (
                f"{quoted(column)} names several {what}: {listed(names, 3)}. Choose the column that names the clips "
                "(`--column clip=...` on the command line), or save a file for each clip."
            )
            raise UnclearColumnsError.about(self.table, message, {"clip": column})

    def scores(self, columns: Mapping[str, str]) -> np.ndarray:
        return np.array([self.cells.numbers[column] for column in columns.values()]).T

    def frames(
        self,
        engine: str,
        scale: str | None,
        columns: Mapping[str, str],
        scores: np.ndarray,
        clips: Text,
        *,
        frame: np.ndarray | None = None,
        identity: Text | np.ndarray | None = None,
        size: np.ndarray | None = None,
        time: np.ndarray | None = None,
        crowded: np.ndarray | None = None,
    ) -> Iterator[Frames]:
        """Each classifier's frames, as `face_frames` makes them.

        `identity` tells the faces of one frame apart. `crowded` marks rows whose face the vendor chose among several.
        """
        rows, file, options = self.cells.rows, self.table.file, self.upload.options
        classifiers = self._names(self._classifier_column, "classifier", options.classifier or engine)
        empty = np.isnan(scores)
        face = ~empty.all(axis=1)
        if (marks := time if frame is None else frame) is not None:
            refuse_unmarked(marks, "frame number or time", face, clips, rows, file)
        refuse_averages(scores, face, clips, rows, file)
        if frame is not None and identity is not None and not always_advances(clips.codes, frame):
            refuse_repeats(
                group_codes([classifiers, clips, frame, identity]),
                rows,
                file,
                lambda at: f"A face in one frame of the clip {quoted(clips[at])} is given twice",
                among=~np.isnan(frame) & face,
            )
        if (unused := empty.all(axis=0)).any() and not unused.all():  # emotions that were switched off
            columns = {name: column for (name, column), off in zip(columns.items(), unused, strict=True) if not off}
            scores = scores[:, ~unused]
        for code, classifier in enumerate(classifiers.values):
            own = slice(None) if len(classifiers.values) == 1 else classifiers.codes == code
            own_clips = clips if isinstance(own, slice) else clips.take(own)
            if frame is None and time is not None:
                refuse_replays(time[own], scores[own], own_clips, rows[own], file)
            frames = face_frames(
                classifier=classifier,
                file=file,
                rows=rows[own],
                clips=own_clips,
                names=list(columns),
                columns=list(columns.values()),
                scores=scores[own],
                scale=scale,
                frame=None if frame is None else frame[own],
                size=None if size is None else size[own],
                time=None if time is None or np.isnan(time).all() else time[own],
            )
            yield frames if crowded is None else replace(frames, several_faces=crowded[own] & frames.face)

    def _names(self, column: str | None, role: str, default: str) -> Text:
        names = self.text(column, default)
        if "" in names.values:
            problems = Problems(self.table.file)
            problems.add(self.cells.rows, names.is_empty(), column, f"The {role} is missing. Fill it in.")
            problems.raise_any()
        return names


def _row_named(rows: list[list[str]], name: str) -> list[str]:
    key = column_key(name)
    for row in rows:
        if column_key(next(filter(None, row), "")) == key:
            return [cell.strip() for cell in row]
    return []


def _setting(rows: list[list[str]], name: str) -> str:
    return "".join(list(dropwhile("".__eq__, _row_named(rows, name)))[1:2])


def table_format(
    name: str,
    header_names: str,
    fits: Callable[[Export], bool],
    read: Callable[[Export], Iterator[Frames]],
    *,
    reads_parts: bool = False,
) -> Format:
    """A format of which a workbook may hold many sheets. Sheets that do not fit are skipped."""

    def exports(upload: Upload) -> Iterator[Export]:
        return filter(fits, (Export(upload, table) for table in upload.tables))

    return Format(
        name,
        frozenset(header_names.split()),
        lambda upload: any(exports(upload)),
        lambda upload: (frames for export in exports(upload) for frames in read(export)),
        reads_parts=reads_parts,
    )


@lru_cache(maxsize=8192)  # the files of one corpus share their times
def clock_seconds(clock: str) -> float:
    """`hh:mm:ss.fff`, `mm:ss.f` or plain seconds. NaN for anything else."""
    seconds = 0.0
    try:
        for part in (parts := clock.replace(",", ".").split(":")):
            seconds = 60 * seconds + float(part)
    except ValueError:
        return math.nan
    return seconds if len(parts) <= 3 and math.isfinite(seconds) else math.nan
