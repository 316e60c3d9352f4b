"""Which columns of an unknown table of outputs mean what. The lists of names are model-written."""

import re

from annotation.names import clip_key, names_video
from annotation.tables.roles import CLIP, require_clear_label
from evaluation.vendors.base import Upload
from foundation.tables import MISSING, Table, Text, UnclearColumnsError, column_key, find_columns, listed, quoted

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
    "confidence": ("score probability prob conf pred_prob pred_score max_prob", "value"),
    "pooling": (),
    **dict.fromkeys(COUNTS, ()),
}
TEXT_ROLES = {"classifier", "clip", "clock", "face", "face_found", "label", "pooling"}
_NUMBER = re.compile(r"[-+\d.,eE]*")
_NUMBER_OR_CLOCK = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?|[\d.,:/ +TZ-]*:[\d.,:+Z-]*")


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


def possible_clip_columns(upload: Upload, table: Table, found: dict[str, str], emotions: list[str]) -> list[str]:
    """Unread columns of words, in a table that is about to be taken as one clip."""
    if "clip" in found or "clip" in (upload.options.mapping or {}):
        return []
    read = {*found.values(), *emotions}
    return [
        column
        for column in table.columns
        if column not in read and any(_is_name(upload, cell) for cell in table.sample_of(column))
    ]


def refuse_clip_column(upload: Upload, table: Table, found: dict[str, str], column: str, cells: Text) -> None:
    """Pooling several clips' rows as the frames of one would give a convincing, wrong answer."""
    names = [name for name in cells.values if _is_name(upload, name)]
    clips = list({clip_key(name): name for name in names if names_video(name) or name in upload.known_clips}.values())
    if len(names) == len(cells.codes) and not found.keys() & MOMENTS and upload.clip_name not in upload.known_clips:
        clips = names  # another name in every row, and nothing says that the rows are frames
    if len(clips) > 1:
        message = (
            f"There is no clip column, but {quoted(column)} seems to name clips: {listed(clips, 3)}. "
            "Name it “clip” in the header or, if the whole file is one clip, delete it."
        )
        raise UnclearColumnsError.about(table, message, {role: found.get(role) for role in ROLES} | {"clip": column})


def _is_name(upload: Upload, cell: str) -> bool:
    return not (_NUMBER_OR_CLOCK.fullmatch(cell) or cell in MISSING or upload.label_map.is_emotion(cell))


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
