"""DeepFace: what `analyze` returns, saved as JSON or flattened into a table."""

from evaluation.vendors import generic
from evaluation.vendors.base import Format
from evaluation.vendors.json_faces import get, number
from evaluation.vendors.json_replies import Replies
from evaluation.vendors.labels import emotion_of
from foundation.tables import Table

_REPLIES = Replies(
    engine="DeepFace",
    scale="percent",
    is_face=lambda node: "dominant_emotion" in node and isinstance(node.get("emotion"), dict),
    scores=lambda face: get(face, "emotion"),
    box=lambda face: get(face, "region"),
    # Unless detection is enforced, a frame without a face is scored all the same.
    is_found=lambda face: number(get(face, "face_confidence")) != 0,
)


def _is_flattened(table: Table) -> bool:
    emotions = set(map(emotion_of, table.columns)) if {"dominantemotion", "faceconfidence"} & {*table.keys} else set()
    return len(emotions - {None}) == 7 and any(key.endswith("angry") for key in table.keys)


JSON_FORMAT = Format("DeepFace", frozenset(), _REPLIES.recognises, _REPLIES.read, is_json=True)
# A table's layout is the user's own, who may have rescaled the scores. They add up, so the rows prove their scale.
TABLE_FORMAT = Format(
    "DeepFace table", frozenset(), lambda upload: any(map(_is_flattened, upload.tables)), generic.read
)
