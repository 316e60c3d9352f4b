"""MorphCast: the emotion events of its browser SDK, saved as JSON."""

from evaluation.vendors.base import Format
from evaluation.vendors.json_faces import get
from evaluation.vendors.json_replies import Replies

_EVENTS = Replies(
    engine="MorphCast",
    scale="probability",
    is_face=lambda node: isinstance(get(node, "output", "emotion"), dict),
    scores=lambda event: get(event, "output", "emotion"),
    box=lambda event: None,
    lists_faces=False,
)

FORMAT = Format("MorphCast events", frozenset(), _EVENTS.recognises, _EVENTS.read, is_json=True)
