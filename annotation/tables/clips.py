"""The clip table: a row for each clip."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from annotation.tables.cleaning import Cleaner, Repeats, with_other_columns
from annotation.tables.roles import CLIP_ROLES
from foundation.files import Source
from foundation.tables import column_names, find_columns, quoted, read_table


def read_clips(
    source: Source | pd.DataFrame,
    *,
    mapping: Mapping[str, str | None] | None = None,
    labels: Sequence[str] | None = None,
    spellings: Mapping[str, str | None] | None = None,
    clips: Iterable[str] | None = None,
    new_clips: bool = True,
    repeats: Repeats = None,
) -> pd.DataFrame:
    """`clip`, then `emotion`, `condition` and `subject` where present, then the other columns, all as text.

    `mapping` is {role: column}. Intended labels must be among `labels` (None takes any) or `spellings`
    ({other spelling: label}). A name that matches one of `clips` gets that spelling; others stay as typed, or are
    refused with `new_clips=False`. A clip listed twice is refused unless `repeats` is "first" or "last".
    """
    table = read_table(source, column_names(CLIP_ROLES, mapping))
    found = find_columns(table, CLIP_ROLES, ["clip"], mapping)
    cleaner = Cleaner(table, with_other_columns(table, found, CLIP_ROLES))
    cleaner.unify_clips(clips, new_clips)
    cleaner.settle_repeats(["clip"], repeats, lambda at: f"The clip {quoted(cleaner.text('clip')[at])} is listed")
    if "emotion" in found:
        cleaner.match_labels("emotion", labels, spellings)
    for role in ("condition", "subject"):
        if role in found:
            cleaner.unify(role)
    return cleaner.finish({role: cleaner.text(role) for role in cleaner.found})
