"""What was understood of one classifier's files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from evaluation.stats.pooling import UNDETERMINED
from evaluation.vendors.base import Answers, Frames
from evaluation.vendors.labels import LabelMap
from foundation.tables import listed

NAMES_KEPT = 200


@dataclass
class Understanding:
    name: str
    label_map: LabelMap
    files: set[str] = field(default_factory=set)
    formats: set[str] = field(default_factory=set)
    scales: set[str] = field(default_factory=set)
    score_names: dict[str, None] = field(default_factory=dict)
    answer_names: dict[str, None] = field(default_factory=dict)
    matched: dict[str, str] = field(default_factory=dict)  # clip: where it was given
    unmatched: dict[str, None] = field(default_factory=dict)
    recordings: dict[str, None] = field(default_factory=dict)  # those that it ran over whole
    warnings: dict[str, None] = field(default_factory=dict)
    frames: int = 0
    frames_with_face: int = 0
    several_faces: int = 0

    def note(self, reading: Frames | Answers, format_name: str) -> None:
        self.files.update(reading.files or [reading.file])
        self.formats.add(format_name)
        self.scales.update(filter(None, [reading.scale]))
        self.warnings |= dict.fromkeys(reading.warnings)
        if isinstance(reading, Answers):
            self.score_names |= dict.fromkeys(reading.names)
            self.answer_names |= dict.fromkeys(filter(None, reading.labels.values if reading.labels else ()))
            return
        (self.answer_names if reading.labels_only else self.score_names).update(dict.fromkeys(reading.names))
        self.frames += len(reading.face)
        self.frames_with_face += int(reading.face.sum())
        self.several_faces += int(reading.several_faces.sum())

    def summary(self, known_clips: Sequence[str] | None) -> dict[str, Any]:
        label = self.label_map.label
        has_scores = set(map(label, self.score_names))
        lacking = [name for name in self.label_map.labels if has_scores and name not in has_scores]
        foreign = [name for name in self.answer_names if not label(name) and name.casefold() != UNDETERMINED]
        unknown = [name for name in self.score_names if not self.label_map.is_emotion(name)]
        missing = [clip for clip in known_clips or () if clip not in self.matched]
        unmatched = list(self.unmatched)
        notes = {
            "It has no scores for {}.": lacking,
            "These names are not known, and their scores were left out: {}.": unknown,
            "These answers are not among the labels, and are never right: {}.": foreign,
            "These match no clip and were left out: {}.": unmatched,
            "It has no output for these clips, which count as wrong: {}.": missing,
        }
        warnings = [*self.warnings, *(note.format(listed(names, 5)) for note, names in notes.items() if names)]
        return {
            "name": self.name,
            "files": len(self.files),
            "formats": sorted(self.formats),
            "scales": sorted(self.scales),
            "label_map": {name: label(name) for name in [*self.score_names, *self.answer_names][:NAMES_KEPT]},
            "lacking_labels": lacking,
            "clips_matched": len(self.matched),
            "clips_unmatched": len(unmatched),
            "clips_missing": len(missing),
            "recordings_matched": len(self.recordings),
            "recordings": list(self.recordings)[:NAMES_KEPT],
            "unmatched": unmatched[:NAMES_KEPT],
            "missing": missing[:NAMES_KEPT],
            "frames": self.frames,
            "frames_with_face": self.frames_with_face,
            "several_faces": self.several_faces,
            "warnings": [f"{self.name}: {warning}" for warning in warnings],
        }


def with_lacking_labels(outputs: pd.DataFrame, summaries: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """Add `lacks`: the scored labels for which the row's classifier has no scores, as text."""
    lacking = {summary["name"]: ", ".join(summary["lacking_labels"]) or None for summary in summaries}
    return outputs.assign(lacks=outputs["classifier"].map(lacking).astype("str"))
