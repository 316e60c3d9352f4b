"""Gathers each file's per-clip results, and makes the outputs table from them at the end."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from evaluation.stats.pooling import POOLINGS, UNDETERMINED, add_frames, add_totals, decide
from evaluation.vendors.base import Answers, Frames
from evaluation.vendors.generic_columns import COUNTS
from evaluation.vendors.labels import LabelMap

FRAMES_PER_BLOCK = 65_536


class Outputs:
    def __init__(self, label_map: LabelMap) -> None:
        self.label_map, self.labels = label_map, label_map.labels
        self._parts: dict[str, list[Any]] = defaultdict(list)
        self._begun: dict[tuple[str, str], tuple[np.ndarray, np.ndarray]] = {}  # views of a clip's totals and counts

    def add_frames(self, frames: Frames, clips: list[str | None]) -> None:
        """`clips` gives the name for each of `frames.clips.values`; None leaves that clip out."""
        codes, count = frames.clips.codes, len(clips)
        with_face = codes[frames.face]
        totals = np.zeros((count, len(POOLINGS), len(self.labels)))
        for start in range(0, len(codes), FRAMES_PER_BLOCK):
            block = slice(start, start + FRAMES_PER_BLOCK)
            face = frames.face[block]
            scored = self._scored(frames.names, frames.probabilities[block])
            add_frames(totals, scored.T.compress(face, axis=1).T, codes[block][face])
        if frames.labels_only:
            totals[:] = totals[:, [POOLINGS.index("vote")]]
        tallies = [np.bincount(some, minlength=count) for some in (codes, with_face, codes[frames.several_faces])]
        counts = np.array(tallies).T[:, None].repeat(len(POOLINGS), axis=1)
        if frames.continued:
            clips, totals, counts = self._without_begun(frames, clips, totals, counts)
            count = len(clips)
        self._add(
            classifier=[frames.classifier] * (count * len(POOLINGS)),
            clip=[clip for clip in clips for _ in POOLINGS],
            pooling=POOLINGS * count,
            label=[None] * (count * len(POOLINGS)),
            confidence=np.zeros(count * len(POOLINGS)),
            totals=totals.reshape(-1, len(self.labels)),
            counts=counts.reshape(-1, len(COUNTS)),
        )

    def add_answers(self, answers: Answers, clips: list[str | None]) -> None:
        count = len(answers.rows)
        unknown = np.full(count, np.nan)
        totals = np.zeros((count, len(self.labels)))
        if answers.probabilities is not None:
            totals = np.nan_to_num(self._scored(answers.names, answers.probabilities))
        labels, confidence = [None] * count, unknown
        if answers.labels is not None:
            labels = answers.labels.each(self._answer, object).tolist()
            if answers.confidence is not None:
                confidence = np.where(answers.labels.is_empty(), 0, answers.confidence)
        self._add(
            classifier=[answers.classifier] * count,
            clip=[clips[code] for code in answers.clips.codes.tolist()],
            pooling=[None] * count,
            label=labels,
            confidence=confidence,
            totals=totals,
            counts=np.array([answers.counts.get(name, unknown) for name in COUNTS]).T,
        )

    def table(self) -> pd.DataFrame:
        parts = self._parts
        text = {
            name: pd.array([value for part in parts[name] for value in part], dtype="str")
            for name in ("classifier", "clip", "label", "pooling")
        }
        decision = decide(np.concatenate(parts["totals"]))
        given = ~text["label"].isna()
        winners = np.array([*self.labels, UNDETERMINED], object)[decision.winner]
        counts = np.concatenate(parts["counts"]).T
        table = pd.DataFrame(
            {
                "classifier": text["classifier"],
                "clip": text["clip"],
                "label": pd.array(np.where(given, np.asarray(text["label"]), winners), dtype="str"),
                "confidence": np.where(given, np.concatenate(parts["confidence"]), decision.confidence),
                "pooling": text["pooling"],
                **{name: pd.array(values, dtype="Int64") for name, values in zip(COUNTS, counts, strict=True)},
                **{f"share:{label}": shares for label, shares in zip(self.labels, decision.shares.T, strict=True)},
            }
        )
        return table[table["clip"].notna()].reset_index(drop=True)

    def _without_begun(
        self, frames: Frames, clips: list[str | None], totals: np.ndarray, counts: np.ndarray
    ) -> tuple[list[str | None], np.ndarray, np.ndarray]:
        """Add to the clips that an earlier part began, and return the others."""
        new = {}
        for code, clip in enumerate(clips):
            if clip and (begun := self._begun.get((frames.classifier, clip))):
                add_totals(begun[0], totals[code], labels_only=frames.labels_only)
                begun[1][:] += counts[code]
            elif clip:
                new[clip] = code
        totals, counts = totals[list(new.values())], counts[list(new.values())]
        self._begun |= {(frames.classifier, clip): (totals[at], counts[at]) for at, clip in enumerate(new)}
        return list(new), totals, counts

    def _add(self, **columns: Any) -> None:
        for name, values in columns.items():
            self._parts[name].append(values)

    def _answer(self, name: str) -> str:
        """A label outside the scheme stays, and is wrong."""
        return self.label_map.label(name) or name.casefold() or UNDETERMINED

    def _scored(self, names: list[str], probabilities: np.ndarray) -> np.ndarray:
        """A column for each scored label: 0 where the classifier lacks it, the larger where it has two."""
        scored = np.zeros((len(self.labels), len(probabilities)))
        for name, values in zip(names, probabilities.T, strict=True):
            if (label := self.label_map.label(name)) in self.labels:
                column = scored[self.labels.index(label)]
                np.maximum(column, values, out=column)
        return scored.T
