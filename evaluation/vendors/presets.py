"""What is known of vendors that have no known file layout. The column mapper takes it from there."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from foundation.errors import InputError
from foundation.tables import column_key, listed

_NUMBERED = re.compile(r"(?:emotion|metric|prob|score|e|p)[a-z]*?(\d)|(\d)")


@dataclass(frozen=True)
class Preset:
    title: str
    note: str  # shown to whoever chooses it
    names: Mapping[str, str] = field(default_factory=dict)  # {the vendor's number: the emotion}
    scale: str | None = None  # None: not known, so proved by the rows or asked for
    not_scores: frozenset[str] = frozenset()  # `column_key`s of series that stand among the emotions

    def name(self, given: str) -> str:
        """The emotion that `3` or `emotion_3` stands for. Other names stay."""
        match = _NUMBERED.fullmatch(column_key(given)) if self.names else None
        return self.names.get(match[1] or match[2], given) if match else given


def _numbered(emotions: str) -> dict[str, str]:
    return {str(number): emotion for number, emotion in enumerate(emotions.split())}


PRESETS = {
    "morphcast": Preset(
        "MorphCast",
        "Scores from 0 to 1 for Angry, Disgust, Fear, Happy, Sad, Surprise and Neutral.",
        scale="probability",
    ),
    "visage": Preset(
        "Visage Technologies",
        "Scores from 0 to 1, named or numbered 0 to 6: anger, disgust, fear, happiness, sadness, surprise, neutral.",
        _numbered("anger disgust fear happiness sadness surprise neutral"),
        "probability",
    ),
    "neurodata": Preset(
        "Neurodata Lab",
        "Its labels and scale are not documented. Common names of emotions are recognised; you may be asked the scale.",
    ),
    "crowdemotion": Preset(
        "CrowdEmotion",
        "Metrics by name or id: 2 neutral, 3 happiness, 4 surprise, 5 puzzlement, 6 disgust, 7 fear, 8 sadness. It has "
        "no anger, and puzzlement is not taken for it. Scores are from 0 to 1 only if you asked for “normalize”.",
        {
            "2": "neutral",
            "3": "happiness",
            "4": "surprise",
            "5": "puzzlement",
            "6": "disgust",
            "7": "fear",
            "8": "sadness",
        },
        not_scores=frozenset({"1", "time", "timestamp"}),
    ),
    "openface3": Preset(
        "OpenFace 3",
        "Labels numbered 0 to 7: neutral, happiness, sadness, surprise, fear, disgust, anger, contempt.",
        _numbered("neutral happiness sadness surprise fear disgust anger contempt"),
    ),
}


def preset_of(key: str | None) -> Preset:
    if key and key not in PRESETS:
        raise InputError(f"The preset must be one of {listed(list(PRESETS))}.")
    return PRESETS[key] if key else Preset("None", "")
