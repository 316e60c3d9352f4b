"""What a judgement table says about its clips: the intended label, the condition and the subject."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from annotation.tables.cleaning import Cleaner
from annotation.tables.roles import CLIP_LEVEL_ROLES
from foundation.tables import Text, quoted


def clip_level_columns(
    cleaner: Cleaner,
    mapping: Mapping[str, str | None],
    labels: Sequence[str] | None,
    spellings: Mapping[str, str | None] | None,
) -> dict[str, Text]:
    """Those that hold one value a clip. A `condition` or `subject` that nobody chose may be the coder's instead."""
    clips = cleaner.text("clip").codes
    is_telling = "intended" in cleaner.found or len(clips) > len(cleaner.text("clip").values)
    columns = {}
    for role in CLIP_LEVEL_ROLES:
        if role not in cleaner.found or cleaner.text(role).is_empty().all() or not (is_telling or mapping.get(role)):
            continue
        if role == "intended":
            cleaner.match_labels(role, labels, spellings)
        else:
            cleaner.unify(role)
        if _is_one_a_clip(cleaner, role, chosen=bool(mapping.get(role))):
            columns[role] = cleaner.text(role)
    return columns


def _is_one_a_clip(cleaner: Cleaner, role: str, *, chosen: bool) -> bool:
    clip, text = cleaner.text("clip"), cleaner.text(role)
    codes = pd.Series(np.where(text.is_empty(), np.nan, text.codes))
    first = codes.groupby(clip.codes).transform("first").to_numpy()
    differs = ~text.is_empty() & (text.codes != first)

    def fault(at: int) -> str:
        return f"{quoted(clip[at])} has both {quoted(text.values[int(first[at])])} and {quoted(text[at])}"

    if chosen:
        cleaner.refuse(role, differs, lambda at: f"{fault(at)}. Give a clip one value, or leave this column unread.")
    elif differs.any():
        cleaner.warn(f"{quoted(cleaner.found[role])} was not read: {fault(int(differs.argmax()))}.")
    return not differs.any()


def split_clips(judgements: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The clip table that judgements imply, and the judgements without its columns."""
    columns = [role for role in CLIP_LEVEL_ROLES if role in judgements]
    if not columns:
        return judgements[["clip"]].drop_duplicates().reset_index(drop=True), judgements
    clips = judgements.groupby("clip", sort=False)[columns].first().reset_index()
    return clips.rename(columns={"intended": "emotion"}), judgements.drop(columns=columns)
