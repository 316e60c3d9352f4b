"""Which columns of an unknown table of outputs mean what. The lists of names are model-written."""

import re

from annotation.tables.roles import CLIP, require_clear_label
from evaluation.vendors.base import Upload
from foundation.tables import Table, UnclearColumnsError, column_key, find_columns, listed

MOMENTS = ("frame", "time_s", "time_ms", "time", "clock")  # the last two have no known unit
COUNTS = ("frames", "frames_with_face", "several_faces")
PREDICTION = "prediction pred predicted predicted_label predicted_emotion dominant_emotion"
ROLES = {
    "classifier": ("model system vendor engine algorithm",),
    "clip": (*CLIP, "input"),
    "frame": ("frame_number frame_no frame_index frame_idx frame_id",),
    "time_s": ("seconds time_sec time_seconds timestamp_s",),
    "time_ms": ("milliseconds timestamp_ms",),
    "time": ("timestamp", "video_time frame_time t"),
    "face": ("face_id face_index face_idx",),
    "face_found": ("face_detected has_face success",),
    "face_size": ("face_area", "face_width face_rect_width"),
    "label": (PREDICTION, "response answer", "emotion"),
    "confidence": ("score probability prob", "value"),
    "pooling": (),
    **dict.fromkeys(COUNTS, ()),
}
TEXT_ROLES = {"classifier", "clip", "clock", "face", "face_found", "label", "pooling"}
_NUMBER = re.compile(r"[-+\d.,eE]*")


def find_layout(upload: Upload, table: Table) -> tuple[dict[str, str], list[str]]:
    """{role: column}, and the columns that hold one label's scores each."""
    mapping = dict(upload.options.mapping or {})
    label_map = upload.label_map
    emotions = [c for c in table.columns if label_map.is_emotion(c) and c not in mapping.values()]
    wide = len(emotions) > 1 or (len(emotions) == 1 and "label" not in table.keys)
    if not wide or mapping.get("label"):
        emotions = []
        predictions = [column for column in table.columns if column_key(column) in PREDICTION.replace("_", "").split()]
        if len(predictions) == 1:  # beside it, `label` is the intended label
            mapping.setdefault("label", predictions[0])
    elif "frameswithface" not in table.keys:
        # Beside scores, a label column may well hold the intended label. Only our own exports are taken at their word.
        mapping = dict.fromkeys(("label", "confidence", *COUNTS)) | mapping
    found = find_columns(table, ROLES, mapping=mapping)
    proposal = {role: found.get(role) for role in ROLES}

    if emotions:
        _require_one_column_a_label(upload, table, emotions, proposal)
    elif "label" not in found:
        message = (
            f"There are no emotion scores here: expected a column for each of {listed(label_map.labels)}, "
            "or a “label” column. Export the classifier's scores, or rename the columns."
        )
        raise UnclearColumnsError.about(table, message, proposal)
    elif not found.keys() & {"clip", *MOMENTS, "confidence"}:
        raise UnclearColumnsError.about(table, "There is no clip column. Name it “clip” in the header.", proposal)
    elif "label" not in mapping:
        require_clear_label(table, ROLES, found, lambda name: label_map.label(name) or name)
    if "time" in found and not all(map(_NUMBER.fullmatch, table.sample_of(found["time"]))):
        found["clock"] = found.pop("time")
    return found, emotions


def _require_one_column_a_label(
    upload: Upload, table: Table, emotions: list[str], proposal: dict[str, str | None]
) -> None:
    key_of = dict(zip(table.columns, table.keys, strict=True))
    first: dict[str, str] = {}
    for column in emotions:
        label = upload.label_map.label(column)
        if label is None or upload.label_map.is_chosen(column):
            continue
        twins = (
            [c for c in table.columns if key_of[c] == key_of[column]] if table.keys.count(key_of[column]) > 1 else []
        )
        if twins or first.setdefault(label, column) != column:
            message = f"{listed(twins or [first[label], column])} could each hold the scores for {label}. Keep one."
            raise UnclearColumnsError.about(table, message, proposal)
