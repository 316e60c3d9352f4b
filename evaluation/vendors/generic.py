"""Any table of outputs: wide or long, per frame or per clip, with scores or labels alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from evaluation.vendors.base import Answers, Format, Frames, Upload
from evaluation.vendors.edits import refuse_averages, refuse_unmarked
from evaluation.vendors.generic_cells import NO_SCORE, load_cells, refuse_sentences, says_no_face
from evaluation.vendors.generic_columns import COUNTS, MOMENTS, ROLES, TEXT_ROLES, find_layout
from evaluation.vendors.generic_scores import confidences, read_joined_scores, read_scores
from evaluation.vendors.labels import MAX_LABELS
from evaluation.vendors.repeats import group_codes, one_face_a_frame, refuse_repeats
from foundation.errors import InputError
from foundation.tables import Cells, Table, Text, column_names, quoted
from foundation.tables.joined import NotAlikeError


def read(upload: Upload) -> Iterator[Frames | Answers]:
    most = max(table.known for table in upload.tables)
    for table in upload.tables:
        if table.known >= min(most, 2):  # other sheets hold notes
            yield from read_table(upload, table)


FORMAT = Format("table", column_names(ROLES), lambda upload: True, read, reads_parts=True)


def read_table(upload: Upload, table: Table) -> Iterator[Frames | Answers]:
    layout = find_layout(upload, table)
    found, emotions = layout.found, layout.scores
    if upload.members and (not emotions or found.keys() & {"clip", "classifier", "label", "pooling"}):
        raise NotAlikeError
    cells, scale = load_cells(upload, table, layout)
    if "classifier" not in found:
        name = upload.classifier_name(names_clips="clip" in found)
        yield _Rows(upload, table.file, name, found, emotions, scale, cells).read()
        return
    names = cells.text[found["classifier"]]
    first: dict[str, str] = {}
    names = names.map(lambda name: first.setdefault(name.casefold(), name))
    for code, name in enumerate(names.values):
        yield _Rows(upload, table.file, name, found, emotions, scale, cells.take(names.codes == code)).read()


@dataclass
class _Rows:
    """One classifier's rows."""

    upload: Upload
    file: str
    classifier: str
    found: dict[str, str]
    emotions: dict[str, str]  # {column: name}
    scale: str | None  # as stated
    cells: Cells
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rows = self.cells.rows
        self.values: dict[str, Any] = {
            role: self.cells.text[column] if role in TEXT_ROLES else self.cells.numbers[column]
            for role, column in self.found.items()
        }
        self.values.setdefault("clip", self.upload.clip_names(self.rows))
        self.moment = next((role for role in MOMENTS if role in self.found), None)
        if self.moment in ("time", "clock") and len(self.values["clip"].values) == len(self.rows) > 1:
            self.moment = None  # one row a clip: this is when the classifier ran
        if not self.moment and self.emotions and {"clip", "face"} <= self.found.keys():
            faces = group_codes([self.values["clip"], self.values["face"]])
            if faces.max() + 1 == len(self.rows) > len(self.values["clip"].values):
                self.moment, self.values["frame"] = "frame", np.zeros(len(self.rows))  # the faces of still images

    def read(self) -> Frames | Answers:
        if self.emotions:
            scores = np.empty((len(self.rows), len(self.emotions)), order="F")
            for at, column in enumerate(self.emotions):
                scores[:, at] = self.cells.numbers.pop(column)  # one by one, so that nothing is held twice
            return self._scored(list(self.emotions.values()), scores, list(self.emotions))
        labels = self.values["label"]
        labels = self.values["label"] = labels.map(lambda name: "" if self._is_missing(name) else name)
        if "confidence" in self.found:
            groups = group_codes([self.values[role] for role in ("clip", *MOMENTS, "face") if role in self.values])
            if len(np.unique(groups * len(labels.values) + labels.codes)) >= 1.5 * (groups.max() + 1):
                return self._long(groups, labels)
        if "frames_with_face" not in self.found:  # our own exports hold answers that were accepted before
            refuse_sentences(labels, self.rows, self.found["label"], self.file, self.upload.label_map)
        if not self.moment:
            return self._answers(labels)
        self._check_label_count(labels)
        names = [name for name in labels.values if name]
        chosen = labels.codes[:, None] == np.array([labels.values.index(name) for name in names], int)
        return self._frames(names, chosen.astype(float), ~labels.is_empty(), scale=None, labels_only=True)

    def _is_missing(self, label: str) -> bool:
        return label in NO_SCORE and not self.upload.label_map.is_emotion(label)

    def _check_label_count(self, labels: Text) -> None:
        if len(labels.values) > MAX_LABELS:
            message = f"There are more than {MAX_LABELS} different labels. Check that this is the label column."
            raise InputError(message, file=self.file, column=self.found["label"])

    def _long(self, groups: np.ndarray, labels: Text) -> Frames | Answers:
        """A row for each label, as in a top-three list: a label that is left out scores 0."""
        self._check_label_count(labels)
        clips = self.values["clip"]
        refuse_repeats(
            group_codes([groups, labels]),
            self.rows,
            self.file,
            lambda at: f"The clip {quoted(clips[at])} has two scores for {quoted(labels[at])}",
        )
        scores = np.zeros((groups.max() + 1, len(labels.values)))
        scores[groups, labels.codes] = self.values["confidence"]
        scores[np.bincount(groups, ~np.isnan(self.values["confidence"])) == 0] = np.nan
        named = [code for code, name in enumerate(labels.values) if name]
        firsts = np.flatnonzero(~pd.Index(groups).duplicated())
        self.rows = self.rows[firsts]
        self.values = {role: values.take(firsts) for role, values in self.values.items() if role != "label"}
        names = [labels.values[code] for code in named]
        return self._scored(names, scores[:, named], [self.found["confidence"]] * len(names))

    def _scored(self, names: list[str], scores: np.ndarray, columns: list[str]) -> Frames | Answers:
        if "face_found" in self.values:
            scores[says_no_face(self.values["face_found"])] = np.nan
        reader = partial(read_scores, self.scale, self.file, names=names, columns=columns)
        if self.upload.members:
            read = read_joined_scores(reader, self.rows, scores, self.upload.files_of(self.rows))
        else:
            read = reader(self.rows, scores)
        self.warnings += read.warnings
        if "label" in self.values and not self.moment:
            return self._answers(self.values["label"], read.names, read.probabilities, read.scale)
        if not self.moment and "clip" in self.found and np.mean(np.bincount(self.values["clip"].codes) == 1) >= 0.5:
            return self._answers(None, read.names, read.probabilities, read.scale)
        return self._frames(read.names, read.probabilities, read.face, read.scale)

    def _answers(
        self,
        labels: Text | None,
        names: list[str] | None = None,
        probabilities: np.ndarray | None = None,
        scale: str | None = None,
    ) -> Answers:
        clips = self.values["clip"]
        refuse_repeats(clips.codes, self.rows, self.file, lambda at: f"The clip {quoted(clips[at])} is given twice")
        confidence = None
        if labels is not None and "confidence" in self.found:
            column = self.found["confidence"]
            confidence, scale = confidences(self.scale, self.file, self.rows, self.values["confidence"], column)
        return Answers(
            classifier=self.classifier,
            file=self.file,
            rows=self.rows,
            clips=clips,
            scale=scale,
            warnings=self.warnings,
            labels=labels,
            confidence=confidence,
            names=names or [],
            probabilities=probabilities,
            counts={role: self.values[role].round().clip(0, 2**53) for role in COUNTS if role in self.values},
        )

    def _frames(
        self, names: list[str], scores: np.ndarray, face: np.ndarray, scale: str | None, labels_only: bool = False
    ) -> Frames:
        if "face_found" in self.values:
            face &= ~says_no_face(self.values["face_found"])
        moments = self.values[self.moment] if self.moment else self.rows
        clips = self.values["clip"]
        if not isinstance(moments, Text):
            refuse_unmarked(moments, "frame number or time", face, clips, self.rows, self.file)
        refuse_averages(scores, face, clips, self.rows, self.file)
        keep, several = one_face_a_frame(self.values, self.moment, face, self.rows, self.file, self.warnings)
        scores[~face] = np.nan
        time = self._seconds()
        return Frames(
            classifier=self.classifier,
            file=self.file,
            rows=self.rows[keep],
            clips=Text(clips.codes[keep], clips.values),
            scale=scale,
            warnings=self.warnings,
            names=names,
            probabilities=scores[keep],
            face=face[keep],
            several_faces=several[keep],
            time=None if time is None else time[keep],
            labels_only=labels_only,
            numbers=self.values["frame"][keep] if "frame" in self.found else None,
            moments=moments.take(keep) if isinstance(moments, Text) else moments[keep],
        )

    def _seconds(self) -> np.ndarray | None:
        """Only from a column whose name gives the unit."""
        if "time_s" in self.values:
            return self.values["time_s"]
        return self.values["time_ms"] / 1000 if "time_ms" in self.values else None
