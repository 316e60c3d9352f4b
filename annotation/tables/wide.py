"""Judgements laid out wide: a row for each clip, and a column for each coder."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from annotation.tables.cleaning import Cleaner
from annotation.tables.roles import CODER_ROLES, WIDE_ROLES
from foundation.errors import InputError
from foundation.tables import Cells, Table, Text, column_key, column_names, find_columns, listed

Wide = Sequence[str] | bool | None  # the coders' columns, True for all without a role, None to tell by the header
_NUMBERED_CODER = re.compile(r"(coder|rater|annotator|judge|observer|worker|participant)(\d+|[a-z])|[jr]\d+")
_LONG_NAMES = column_names({"coder": CODER_ROLES["coder"][:-2], "response": ("answer choice",)})


def numbered_coders(table: Table) -> list[str]:
    """Columns such as `rater1` and `rater2`, unless the table also has the columns of a long one."""
    columns = [c for c, key in zip(table.columns, table.keys, strict=True) if _NUMBERED_CODER.fullmatch(key)]
    return columns if len(columns) > 1 and _LONG_NAMES.isdisjoint(table.keys) else []


def coder_columns(table: Table, wide: Wide, mapping: Mapping[str, str | None]) -> list[str]:
    """Empty for a long table."""
    if wide is None:
        return [] if mapping.get("coder") or mapping.get("label") else numbered_coders(table)
    if wide is True:
        taken = find_columns(table, WIDE_ROLES, mapping=mapping).values()
        wide = [c for c, key in zip(table.columns, table.keys, strict=True) if key and c not in taken]
        if not wide:
            raise InputError("No column is left that could be a coder's.", file=table.file)
    by_key = dict(zip(table.keys, table.columns, strict=True))
    columns = {name: name if name in table.columns else by_key.get(column_key(name)) for name in wide or ()}
    if absent := [name for name, column in columns.items() if column is None]:
        raise InputError(f"There is no column {listed(absent)}. There are {listed(table.columns)}.", file=table.file)
    return list(dict.fromkeys(filter(None, columns.values())))


def stacked(
    table: Table,
    coders: list[str],
    mapping: Mapping[str, str | None],
    labels: Sequence[str] | None,
    spellings: Mapping[str, str | None] | None,
) -> Cleaner:
    """The table as if it were long, with a row for each filled cell of the `coders`' columns."""
    found = find_columns(table, WIDE_ROLES, mapping=mapping)
    if both := [column for column in found.values() if column in coders]:
        raise InputError(f"{listed(both)} cannot be a coder's column and have another role.", file=table.file)
    roles = [f"label of {coder}" for coder in coders]
    cleaner = Cleaner(table, found | dict(zip(roles, coders, strict=True)))
    unread = [c for c in table.columns if c not in cleaner.cells.text and any(table.sample_of(c))]
    if unread and "clip" not in found and "clip" not in mapping:
        find_columns(table, WIDE_ROLES, ["clip"], mapping)  # one of them may name the clips, so this asks
    if unread:
        cleaner.warn(f"{listed(unread)} was not read.")
    for role in roles:
        cleaner.respell_labels(role, labels, spellings)
    count = len(cleaner.cells.rows)
    per_clip = {role: cleaner.text(role) for role in found}
    if "clip" not in found:
        per_clip["clip"] = Text.of([f"item {number}" for number in range(1, count + 1)])
        cleaner.warn("No column names the clips, so they are called “item 1”, “item 2” and so on.")
    cleaner.problems.raise_any()

    answers = Text.joined([cleaner.text(role) for role in roles])
    coder, row = np.divmod(np.flatnonzero(~answers.is_empty()), count)
    cleaner.found = {"clip": "clip", **found, "coder": "(the header)", "label": "(the coders' columns)"}
    text = {cleaner.found[role]: values.take(row) for role, values in per_clip.items()}
    # A name given twice in the header is one coder twice, not the two that the columns' distinct names suggest.
    first = dict(zip(reversed(table.keys), reversed(table.columns), strict=True))
    key = dict(zip(table.columns, table.keys, strict=True))
    text[cleaner.found["coder"]] = Text.of([first[key[c]] if key[c] else c for c in coders]).take(coder)
    text[cleaner.found["label"]] = answers.take(~answers.is_empty())
    cleaner.cells = Cells(cleaner.cells.rows[row], text, {})
    return cleaner
