"""The judgement table: a row for each answer of a coder to a clip."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from annotation.tables.cleaning import Cleaner, Repeats
from annotation.tables.clip_columns import clip_level_columns
from annotation.tables.label_studio import LabelStudioTable, judgement_file
from annotation.tables.roles import (
    CLIP_LEVEL_ROLES,
    JUDGEMENT_ROLES,
    RECORD_ROLES,
    TIMES_WITHOUT_UNIT,
    WIDE_ROLES,
    require_clear_label,
)
from annotation.tables.wide import Wide, coder_columns, stacked
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import MISSING, Roles, Table, column_key, column_names, find_columns, listed, quoted

UNBOUNDED = (-math.inf, math.inf)
ANY_SCALES = dict.fromkeys(("confidence", "genuineness"), UNBOUNDED)
TIMES = ("decision_ms", "decision_s", "clip_end_ms", "first_choice_ms", "submit_ms", "submit_s", "hidden_ms")
COUNTS = ("replays", "dropped_frames", "stalls")
MAX_COUNT = 2**31 - 1
FASTEST_MS = 50
TEXTS = ("clip", "coder", "label", "round", "secondary_label", "other_text", "timing_flags")


def judgement_roles(scales: Iterable[str], *, clip_columns: bool = True, whole: bool = True) -> Roles:
    optional = {**(CLIP_LEVEL_ROLES if clip_columns else {}), **(RECORD_ROLES if whole else {})}
    return {**JUDGEMENT_ROLES, **dict.fromkeys(scales, ()), **optional}


def read_judgements(
    source: Source | pd.DataFrame,
    *,
    mapping: Mapping[str, str | None] | None = None,
    wide: Wide = None,
    labels: Sequence[str] | None = None,
    spellings: Mapping[str, str | None] | None = None,
    scales: Mapping[str, tuple[float, float]] | None = None,
    ratings: Iterable[str] = (),
    clips: Iterable[str] | None = None,
    new_clips: bool = False,
    repeats: Repeats = None,
    clip_columns: bool = False,
    whole: bool = False,
) -> pd.DataFrame:
    """`clip`, `coder` and `label`, then those of `round`, `secondary_label`, `other_text`, `timing_flags`, `mixed`
    (nullable boolean), `decision_ms`, `clip_end_ms` and the scales (floats) that the file has.

    `mapping` is {role: column}; a scale's name and `decision_s` are roles too. `wide` names the coders' columns of a
    wide table. Labels must be among `labels` (escape label included; None takes any), their synonyms or `spellings`
    ({other spelling: label}). `scales` is {name: (low, high)}; None takes confidence, genuineness, `ratings` and
    the scales of a study's download, unbounded. Names must match `clips` unless that is None or `new_clips` is set.
    A coder judging a clip twice in a round is refused unless `repeats` is "first" or "last". Rows without a label,
    or marked `excluded` or `surplus`, are left out and counted in `attrs["left_out"]`.

    `clip_columns` adds `intended`, `condition` and `subject`, for `split_clips`. `whole` reads all that a study
    stores: the other timings, `created_at`, and the rows that are `surplus` or an `excluded` coder's.
    """
    mapping, ratings = mapping or {}, list(ratings)
    table = judgement_file(source, column_names(judgement_roles([*(scales or ANY_SCALES), *ratings]), mapping))
    if scales is None:
        scales = ANY_SCALES | dict.fromkeys([*ratings, *_downloaded_scales(table)], UNBOUNDED)
    if coders := coder_columns(table, wide, mapping):
        chosen = {role: column for role, column in mapping.items() if column or role in WIDE_ROLES}
        cleaner = stacked(table, coders, chosen, labels, spellings)
    else:
        roles = judgement_roles(scales, clip_columns=clip_columns, whole=whole)
        found = find_columns(table, roles, ["clip", "coder", "label", *ratings], mapping)
        if "label" not in mapping:
            require_clear_label(table, roles, found)
        cleaner = Cleaner(table, found, numeric=[role for role in (*TIMES, *COUNTS, *scales) if role in found])
        _warn_of_unread_columns(cleaner, table, scales)

    _leave_out_uncounted(cleaner, whole)
    for role in ("label", "secondary_label"):
        if role in cleaner.found:
            cleaner.match_labels(role, labels, None if coders else spellings)
    cleaner.leave_out(cleaner.text("label").is_empty(), "no label")
    if not len(cleaner.cells.rows):
        raise InputError("No judgement is left: every row is without a label, excluded or surplus.", file=table.file)
    _identify(cleaner, clips, new_clips, repeats)

    columns = _answers(cleaner) | _timings(cleaner)
    columns |= {name: _within(cleaner, name, *bounds) for name, bounds in scales.items() if name in cleaner.found}
    if clip_columns:
        columns |= clip_level_columns(cleaner, mapping, labels, spellings)
    if whole:
        columns |= _record(cleaner)
    judgements = cleaner.finish(columns)
    judgements.attrs["scales"] = [name for name in scales if name in cleaner.found]
    return judgements


def _downloaded_scales(table: Table) -> list[str]:
    """A study's download has its scales between two fixed columns."""
    if not {"mixed", "decisionms", "firstchoicems"} <= set(table.keys):
        return []
    return [name.lower() for name in table.columns[table.keys.index("mixed") + 1 : table.keys.index("decisionms")]]


def _leave_out_uncounted(cleaner: Cleaner, whole: bool) -> None:
    if "excluded" in cleaner.found:
        excluded = cleaner.flags("excluded") == 1
        if whole:  # a study excludes coders, not single answers
            cleaner.unify("coder")
            coder = cleaner.text("coder").codes
            excluded &= np.isin(coder, coder[~excluded])
        cleaner.leave_out(excluded, "excluded")
    if "surplus" in cleaner.found and not whole:
        cleaner.leave_out(cleaner.flags("surplus") == 1, "surplus")


def _answers(cleaner: Cleaner) -> dict[str, Any]:
    if "timing_flags" in cleaner.found:
        cleaner.rename("timing_flags", lambda flags: "" if flags in MISSING else flags)
    columns: dict[str, Any] = {role: cleaner.text(role) for role in TEXTS if role in cleaner.found}
    if "mixed" in cleaner.found:
        columns["mixed"] = pd.array(cleaner.flags("mixed"), dtype="boolean")
    return columns


def _timings(cleaner: Cleaner) -> dict[str, np.ndarray]:
    columns = {role: _within(cleaner, role, 0, math.inf) for role in TIMES if role in cleaner.found}
    if "decision_ms" in columns:
        _refuse_seconds(cleaner, columns["decision_ms"])
    for time in ("decision", "submit"):
        if f"{time}_s" in columns:
            columns.setdefault(f"{time}_ms", (columns.pop(f"{time}_s") * 1000).round(6))
    return columns


def _record(cleaner: Cleaner) -> dict[str, Any]:
    found = cleaner.found
    columns: dict[str, Any] = {r: cleaner.flags(r) == 1 for r in ("surplus", "excluded", "simulated") if r in found}
    for role in filter(found.__contains__, COUNTS):
        counts = cleaner.numbers(role)
        wrong = (counts < 0) | (counts > MAX_COUNT) | (counts % 1 > 0)
        cleaner.refuse(role, wrong, "This is not a count. Write a whole number or empty the cell.")
        columns[role] = pd.array(np.where(wrong, np.nan, counts), dtype="Int64")
    if "created_at" in found:
        text = cleaner.text("created_at")
        times = pd.to_datetime(pd.Series(text.values), format="ISO8601", utc=True, errors="coerce")
        times = times.where(times.dt.year.between(1970, 9999))
        if times.isna().sum() > ("" in text.values):
            cleaner.warn(f"Times in {quoted(found['created_at'])} not written as 2020-04-24T10:30:00Z were not read.")
        columns["created_at"] = times.dt.strftime("%Y-%m-%d %H:%M:%S").array.take(text.codes)
    return columns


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
    if isinstance(table, LabelStudioTable):
        for note in table.notes:
            cleaner.warn(note)
        if "decision_s" not in found and "decision_ms" not in found:
            cleaner.warn("“lead_time” runs from opening a task to submitting it, so it is not taken as decision time.")
    times = [column for column, key in unread.items() if key in TIMES_WITHOUT_UNIT]
    if times and "decision_ms" not in found and "decision_s" not in found:
        advice = "Name the column “decision_ms” or “decision_s”."
        cleaner.warn(f"{listed(times)} was not read, as it could be in seconds or milliseconds. {advice}")
    downloaded = _downloaded_scales(table)
    if ratings := [column for column, key in unread.items() if key in ANY_SCALES or column in downloaded]:
        cleaner.warn(f"{listed(ratings)} was not read, as it is not one of the rating scales.")
    for scale in scales:
        if scale not in found and (alike := [column for column, key in unread.items() if column_key(scale) in key]):
            cleaner.warn(f"{listed(alike)} was not read. If it holds the ratings, name the column {quoted(scale)}.")
