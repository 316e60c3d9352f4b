"""A study's scheme: the labels that a clip can be given, and the scales that it is rated on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from foundation.errors import InputError

SIX_EMOTIONS = ("anger", "disgust", "fear", "happiness", "sadness", "surprise")
MAX_LABELS = 60
MAX_LABEL_LENGTH = 60
MAX_SCALES = 12
MAX_SCALE_POINTS = 101
RESERVED_LABELS = {"undetermined", "na"}
# A scale is a column of the judgement table, beside these.
RESERVED_SCALE_NAMES = {
    *("clip", "coder", "round", "label", "secondary_label", "other_text", "mixed", "emotion", "condition", "subject"),
    *("decision_ms", "first_choice_ms", "clip_end_ms", "submit_ms", "hidden_ms", "replays", "dropped_frames"),
    *("stalls", "timing_flags", "surplus", "excluded", "created_at", "simulated", "intended"),
}


@dataclass(frozen=True)
class Scale:
    name: str
    question: str
    low: int
    high: int
    low_anchor: str = ""
    high_anchor: str = ""


GENUINENESS = Scale("genuineness", "How genuine is the expression?", 1, 7, "very posed", "very genuine")
CONFIDENCE = Scale("confidence", "How confident are you in your choice?", 1, 10, "guessing", "certain")


@dataclass(frozen=True)
class Scheme:
    labels: Sequence[str]
    escape: str = ""
    scales: Sequence[Scale] = ()

    def check(self) -> None:
        if not 2 <= len(self.labels) <= MAX_LABELS:
            raise InputError(f"Give between 2 and {MAX_LABELS} labels.")
        every_label = [*self.labels, self.escape] if self.escape else self.labels
        _check_distinct("label", every_label)
        for label in every_label:
            if not 0 < len(label) <= MAX_LABEL_LENGTH or label != label.strip():
                raise InputError(
                    f"The label “{label}” must have 1 to {MAX_LABEL_LENGTH} characters and no outer spaces."
                )
            if label.casefold() in RESERVED_LABELS:
                raise InputError(f"“{label}” stands for a missing answer. Choose another label.")
        if len(self.scales) > MAX_SCALES:
            raise InputError(f"Give at most {MAX_SCALES} scales.")
        _check_distinct("scale", [scale.name for scale in self.scales])
        for scale in self.scales:
            _check_scale(scale)


def _check_distinct(kind: str, names: Sequence[str]) -> None:
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise InputError(f"The {kind} “{name}” is there twice. Letter case makes no difference.")


def _check_scale(scale: Scale) -> None:
    if not re.fullmatch(r"[^\W\d_][\w ]{0,39}", scale.name) or scale.name != scale.name.lower():
        raise InputError(
            f"The scale name “{scale.name}” becomes a column name. Use up to 40 lower-case letters, digits and spaces."
        )
    if scale.name.replace(" ", "_") in RESERVED_SCALE_NAMES:
        raise InputError(f"“{scale.name}” already names a column of the judgement table. Give the scale another name.")
    if not 0 < scale.high - scale.low < MAX_SCALE_POINTS:
        raise InputError(f"The scale “{scale.name}” must run upwards, over 2 to {MAX_SCALE_POINTS} points.")
    if scale.name == CONFIDENCE.name and scale.low < 0:
        raise InputError("Confidence weighs a coder's vote, so its scale cannot start below 0.")
