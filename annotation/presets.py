"""Ready-made starting points for a study and its rounds."""

from dataclasses import dataclass, field
from typing import Any

from annotation.scheme import CONFIDENCE, GENUINENESS, SIX_EMOTIONS, Scheme

LEARNING_STATES = ("confused", "interested", "surprised", "happy", "bored", "annoyed", "neutral")
# Model-written, and not validated. It names none of the labels, so that it widens vocabulary without steering.
WORD_LIST = """amused, cheerful, content, delighted, pleased, proud, relieved
absorbed, attentive, curious, eager, fascinated, thoughtful
baffled, doubtful, hesitant, lost, puzzled, unsure
amazed, astonished, impressed, startled, taken aback
distracted, drowsy, indifferent, listless, restless, weary
cross, disapproving, exasperated, frustrated, impatient, irritated
anxious, embarrassed, nervous, tense, uneasy, worried
disappointed, discouraged, gloomy, hurt, resigned
at ease, calm, composed, patient, relaxed"""


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    scheme: Scheme
    protocol: dict[str, Any] = field(default_factory=dict)  # where it differs from a protocol's defaults
    invitation_only: bool = False


DEFAULT_PRESET = "standard"
PRESETS = {
    "standard": Preset(
        "Six emotions with confidence",
        "The six basic emotions or none of them, genuineness from 1 to 7 and confidence from 1 to 10.",
        Scheme(SIX_EMOTIONS, "other", (GENUINENESS, CONFIDENCE)),
    ),
    "six-emotions": Preset(
        "Six emotions",
        "As in Dupré et al. 2020: the six basic emotions and genuineness. Every coder sees every clip.",
        Scheme(SIX_EMOTIONS, "other", (GENUINENESS,)),
        {"break_every": 50, "early_answers": False, "playback_check": True},
    ),
    "crowd": Preset(
        "Crowd",
        "As in Afzal and Robinson 2009: everyday states and confidence, with nine judgements a clip.",
        Scheme(LEARNING_STATES, "other", (CONFIDENCE,)),
        {
            "quota": 9,
            "clips_per_coder": 20,
            "play_once": True,
            "early_answers": False,
            "other_text": "required",
            "ask_mixed": True,
            "word_list": WORD_LIST,
            "playback_check": True,
        },
    ),
    "experts": Preset(
        "Experts",
        "As in Afzal and Robinson 2009: everyday states, free replay, and a primary and an optional secondary label.",
        Scheme(LEARNING_STATES, "other"),
        {"other_text": "optional", "secondary_label": True},
        invitation_only=True,
    ),
}
