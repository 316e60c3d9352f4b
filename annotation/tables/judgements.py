"""The judgement table: a row for each answer of a coder to a clip."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from annotation.tables.cleaning import Cleaner, Repeats
from annotation.tables.roles import JUDGEMENT_ROLES, TIMES_WITHOUT_UNIT, require_clear_label
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import MISSING, Table, column_key, column_names, find_columns, listed, quoted, read_table

ANY_SCALES = dict.fromkeys(("confidence", "genuineness"), (-math.inf, math.inf))
TIMES = ("decision_ms", "decision_s", "clip_end_ms")
FASTEST_MS = 50
TEXTS = ("clip", "coder", "label", "round", "secondary_label", "other_text", "timing_flags")


def read_judgements(
    source: Source | pd.DataFrame,
    *,
    mapping: Mapping[str, str | None] | None = None,
    labels: Sequence[str] | None = None,
    spellings: Mapping[str, str] | None = None,
    scales: Mapping[str, tuple[float, float]] | None = None,
    clips: Iterable[str] | None = None,
    new_clips: bool = False,
    repeats: Repeats = None,
) -> pd.DataFrame:
    """`clip`, `coder` and `label`, then those of `round`, `secondary_label`, `other_text`, `timing_flags`, `mixed`
    (nullable boolean), `decision_ms`, `clip_end_ms` and the scales (floats) that the file has.

    `mapping` is {role: column}; a scale's name and `decision_s` are roles too. Labels must be among `labels` (escape
    label included; None takes any) or `spellings` ({other spelling: label}). `scales` is {name: (low, high)}; None
    takes confidence and genuineness, unbounded. Names must match `clips` unless that is None or `new_clips` is set.
    A coder judging a clip twice in a round is refused unless `repeats` is "first" or "last". Rows without a label,
    or marked `excluded` or `surplus`, are left out and counted in `attrs["left_out"]`.
    """
    scales = ANY_SCALES if scales is None else scales
    roles = {**JUDGEMENT_ROLES, **dict.fromkeys(scales, ())}
    table = read_table(source, column_names(roles, mapping))
    found = find_columns(table, roles, ["clip", "coder", "label"], mapping)
    if "label" not in (mapping or {}):
        require_clear_label(table, roles, found)
    cleaner = Cleaner(table, found, numeric=[role for role in (*TIMES, *scales) if role in found])
    _warn_of_unread_columns(cleaner, table, scales)

    for role in ("excluded", "surplus"):
        if role in found:
            cleaner.leave_out(cleaner.flags(role) == 1, role)
    for role in ("label", "secondary_label"):
        if role in found:
            cleaner.match_labels(role, labels, spellings)
    cleaner.leave_out(cleaner.text("label").is_empty(), "no label")
    if not len(cleaner.cells.rows):
        raise InputError("No judgement is left: every row is without a label, excluded or surplus.", file=table.file)
    _identify(cleaner, clips, new_clips, repeats)

    if "timing_flags" in found:
        cleaner.rename("timing_flags", lambda flags: "" if flags in MISSING else flags)
    columns: dict[str, Any] = {role: cleaner.text(role) for role in TEXTS if role in found}
    if "mixed" in found:
        columns["mixed"] = pd.array(cleaner.flags("mixed"), dtype="boolean")
    columns |= {role: _within(cleaner, role, 0, math.inf) for role in TIMES if role in found}
    if "decision_ms" in columns:
        _refuse_seconds(cleaner, columns["decision_ms"])
    if "decision_s" in columns:
        columns.setdefault("decision_ms", (columns.pop("decision_s") * 1000).round(6))
    columns |= {name: _within(cleaner, name, *bounds) for name, bounds in scales.items() if name in found}
    return cleaner.finish(columns)


def _identify(cleaner: Cleaner, clips: Iterable[str] | None, new_clips: bool, repeats: Repeats) -> None:
    if apart := cleaner.unify_clips(clips, new_clips):
        doubt = f"{quoted(apart[0])} and {quoted(apart[1])} could be one clip or two. List the clips in a clip table."
        cleaner.refuse("clip", cleaner.text("clip").each(apart[1].__eq__), doubt)
    cleaner.require("coder")
    cleaner.unify("coder")
    cleaner.settle_repeats(
        [role for role in ("clip", "coder", "round") if role in cleaner.found],
        repeats,
        lambda at: f"{quoted(cleaner.text('coder')[at])} judges {quoted(cleaner.text('clip')[at])} twice,",
    )


def _within(cleaner: Cleaner, role: str, low: float, high: float) -> np.ndarray:
    values = cleaner.numbers(role)
    fault = f"is outside the scale from {low:g} to {high:g}" if high < math.inf else f"is below {low:g}"
    wrong = (values < low) | (values > high)
    cleaner.refuse(role, wrong, lambda at: f"{values[at]:g} {fault}. Correct it or empty the cell.")
    return values


def _refuse_seconds(cleaner: Cleaner, times: np.ndarray) -> None:
    """Nobody decides in 2.1 ms: such a column holds seconds, or 2.100 with a point between the thousands."""
    doubtful = (times < FASTEST_MS) & (times != times.round())
    if 4 * doubtful.sum() > np.count_nonzero(~np.isnan(times)):
        advice = "If these are seconds, name the column “decision_s”; else write them without a thousands separator."
        cleaner.refuse("decision_ms", doubtful, lambda at: f"{times[at]:g} ms is too fast for a decision. {advice}")


def _warn_of_unread_columns(cleaner: Cleaner, table: Table, scales: Iterable[str]) -> None:
    found = cleaner.found
    unread = {c: key for c, key in zip(table.columns, table.keys, strict=True) if key and c not in found.values()}
    times = [column for column, key in unread.items() if key in TIMES_WITHOUT_UNIT]
    if times and "decision_ms" not in found and "decision_s" not in found:
        advice = "Name the column “decision_ms” or “decision_s”."
        cleaner.warn(f"{listed(times)} was not read, as it could be in seconds or milliseconds. {advice}")
    if ratings := [column for column, key in unread.items() if key in ANY_SCALES]:
        cleaner.warn(f"{listed(ratings)} was not read, as it is not one of the rating scales.")
    for scale in scales:
        if scale not in found and (alike := [column for column, key in unread.items() if column_key(scale) in key]):
            cleaner.warn(f"{listed(alike)} was not read. If it holds the ratings, name the column {quoted(scale)}.")
