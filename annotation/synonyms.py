"""Plain other words for emotions. The list is model-written."""

from collections.abc import Iterable

from foundation.tables import column_key

_SYNONYMS = {
    "anger": "angry",
    "disgust": "disgusted",
    "fear": "scared fearful afraid",
    "happiness": "happy joy joyful",
    "sadness": "sad sorrow",
    "surprise": "surprised",
    "neutral": "calm",
    "contempt": "contemptuous",
    "confusion": "confused",
}
EMOTION_OF = {word: emotion for emotion, others in _SYNONYMS.items() for word in (emotion, *others.split())}


def synonym_among(word: str, labels: Iterable[str]) -> str | None:
    """The label for the same emotion as `word`, if there is just one."""
    emotion = EMOTION_OF.get(column_key(word))
    alike = [label for label in labels if emotion and EMOTION_OF.get(column_key(label)) == emotion]
    return alike[0] if len(alike) == 1 else None
