"""Which columns of an unknown table of outputs mean what. The lists of names are model-written."""

import re
from dataclasses import dataclass

from annotation.tables.roles import CLIP, require_clear_label
from evaluation.vendors.base import Upload
from evaluation.vendors.presets import preset_of
from foundation.errors import InputError
from foundation.tables import MISSING, Table, UnclearColumnsError, column_key, find_columns, listed, quoted

SCORE = "score:"  # with a label after it, the role of the column that holds that label's scores
MOMENTS = ("frame", "time_s", "time_ms", "time", "clock")  # the last two have no known unit
COUNTS = ("frames", "frames_with_face", "several_faces")
PREDICTION = "prediction pred predicted predicted_label predicted_emotion dominant_emotion"
ROLES = {
    "classifier": ("model system vendor engine algorithm",),
    "clip": (*CLIP, "input", "recording recording_name"),
    "clip_suffix": (),  # completes the clip's name: s01 and b make s01_b
    "frame": ("frame_number frame_no frame_index frame_idx frame_id",),
    "time_s": ("seconds time_sec time_seconds timestamp_s",),
    "time_ms": ("milliseconds timestamp_ms",),
    "time": ("timestamp", "video_time frame_time t"),
    "face": ("face_id face_index face_idx",),
    "face_found": ("face_detected has_face success", "face_confidence"),
    "face_size": ("face_area", "face_width face_rect_width region_w facial_area_w"),
    "label": (PREDICTION, "response answer", "emotion", "metric_name", "metric_id"),
    "confidence": ("score probability prob conf pred_prob pred_score max_prob", "value"),
    "pooling": (),
    **dict.fromkeys(COUNTS, ()),
}
TEXT_ROLES = {"classifier", "clip", "clip_suffix", "clock", "face", "face_found", "label", "pooling"}
_NUMBER = re.compile(r"[-+\d.,eE]*")


@dataclass(frozen=True)
class Layout:
    found: dict[str, str]  # {role: column}
    scores: dict[str, str]  # {column: the name of the emotion whose scores it holds}
    proposal: dict[str, str | None]  # given back as the mapping, it reads the table in the same way

    def question(self, table: Table, message: str, **proposed: str) -> UnclearColumnsError:
        return UnclearColumnsError.about(table, message, self.proposal | proposed)


def find_layout(upload: Upload, table: Table) -> Layout:
    label_map = upload.label_map
    mapping = {role: column for role, column in (upload.options.mapping or {}).items() if not role.startswith(SCORE)}
    chosen = _chosen_scores(upload)
    scores = _score_columns(upload, table, chosen)
    wide = len(scores) > 1 or (len(scores) == 1 and "label" not in table.keys)
    if not any(chosen.values()) and (not wide or mapping.get("label")):
        scores = {}
        predictions = [column for column in table.columns if column_key(column) in PREDICTION.replace("_", "").split()]
        if len(predictions) == 1:  # beside it, `label` is the intended label
            mapping.setdefault("label", predictions[0])
    elif "frameswithface" not in table.keys:
        # Beside scores, a label column may well hold the intended label. Only our own exports are taken at their word.
        mapping = dict.fromkeys(("label", "confidence", *COUNTS)) | mapping
    column_of = {label_map.label(name): column for column, name in reversed(scores.items())}
    proposed = {SCORE + label: column_of.get(label) for label in label_map.labels}
    try:
        found = find_columns(table, ROLES, mapping=mapping)
        if not scores and "label" in found and "label" not in mapping:
            require_clear_label(table, ROLES, found, lambda name: label_map.label(name) or name)
    except UnclearColumnsError as error:
        error.proposal |= proposed
        raise
    found = {role: column for role, column in found.items() if column not in scores}
    layout = Layout(found, scores, {role: found.get(role) for role in ROLES} | proposed)
    _require_enough(upload, table, layout, chosen)
    for role in ("frame", "time"):
        if role in found and not holds_numbers(table, found[role]):
            found["clock"] = found.pop(role)
    return layout


def holds_numbers(table: Table, column: str) -> bool:
    return all(cell in MISSING or _NUMBER.fullmatch(cell) for cell in table.sample_of(column))


def _chosen_scores(upload: Upload) -> dict[str, str | None]:
    """{label: column}, from the mapping."""
    chosen = {}
    for role, column in (upload.options.mapping or {}).items():
        if role.startswith(SCORE):
            if not (label := upload.label_map.spelled(role.removeprefix(SCORE))):
                raise InputError(f"{quoted(role)} names no label. The labels are {listed(upload.label_map.labels)}.")
            chosen[label] = column
    return chosen


def _score_columns(upload: Upload, table: Table, chosen: dict[str, str | None]) -> dict[str, str]:
    """A choice for a label replaces the columns named like it. Unscored emotions stay: they help to prove the scale."""
    label_map, preset = upload.label_map, preset_of(upload.options.preset)
    taken = {column for role, column in (upload.options.mapping or {}).items() if not role.startswith(SCORE)}
    by_key = {column_key(column): column for column in table.columns}
    label_of = {
        column if column in table.columns else by_key.get(column_key(column)): label
        for label, column in chosen.items()
        if column
    }
    scores = {}
    for column in table.columns:
        name = preset.name(column)
        is_replaced = label_map.label(name) in chosen and not label_map.is_chosen(name)
        if column in label_of and column not in taken:
            scores[column] = name if label_map.label(name) == label_of[column] else label_of[column]
        elif label_map.is_emotion(name) and column not in taken and not is_replaced:
            scores[column] = name
    return scores


def _require_enough(upload: Upload, table: Table, layout: Layout, chosen: dict[str, str | None]) -> None:
    found, label_map = layout.found, upload.label_map
    for label, column in chosen.items():
        if column and label not in map(label_map.label, layout.scores.values()):
            message = f"{quoted(column)} was chosen for the scores of {label}, but is missing or has another role."
            raise layout.question(table, message)
    if "clip_suffix" in found and "clip" not in found:
        raise layout.question(table, "A clip suffix needs a clip column. Choose one.")
    if layout.scores:
        _require_one_column_a_label(upload, table, layout, chosen)
    elif "label" not in found:
        message = (
            f"There are no emotion scores here: expected a column for each of {listed(label_map.labels)}, "
            "or a “label” column. Export the classifier's scores, or rename the columns."
        )
        raise layout.question(table, message)
    elif not found.keys() & {"clip", *MOMENTS, "confidence"}:
        raise layout.question(table, "There is no clip column. Name it “clip” in the header.")


def _require_one_column_a_label(upload: Upload, table: Table, layout: Layout, chosen: dict[str, str | None]) -> None:
    key_of = dict(zip(table.columns, table.keys, strict=True))
    first: dict[str, str] = {}
    for column, name in layout.scores.items():
        label = upload.label_map.label(name)
        if label is None or label in chosen or upload.label_map.is_chosen(name):
            continue
        twins = (
            [c for c in table.columns if key_of[c] == key_of[column]] if table.keys.count(key_of[column]) > 1 else []
        )
        if twins or first.setdefault(label, column) != column:
            message = f"{listed(twins or [first[label], column])} could each hold the scores for {label}. Keep one."
            raise layout.question(table, message)
