"""Coders in a few groups by each of their attributes."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from evaluation.stats.arrays import Codes
from evaluation.stats.findings import Findings

MOST_ATTRIBUTES = 8
MOST_LEVELS = 6
BANDS = 4
OTHERS, NOT_GIVEN = "All others", "Not given"


class Split(NamedTuple):
    """`level` is each coder's position in `levels`."""

    attribute: str
    levels: list[str]
    level: Codes


def splits_of(table: pd.DataFrame | None, coders: list[str], findings: Findings) -> list[Split]:
    """Each attribute that tells these coders apart, unless it is free text or an identifier."""
    if table is None or "coder" not in table:
        return []
    attributes = table.astype("str").drop_duplicates("coder").set_index("coder").reindex(coders)
    splits = []
    for name in sorted(attributes, key=str):
        levels = _levels(attributes[name].str.strip().replace("", None))
        level, used = pd.factorize(
            levels.add_categories([] if NOT_GIVEN in levels.categories else [NOT_GIVEN]).fillna(NOT_GIVEN), sort=True
        )
        if len(used) > 1:
            splits.append(Split(str(name), list(used), level))
    findings.leave_out(
        "attributes_not_split",
        max(len(splits) - MOST_ATTRIBUTES, 0),
        f"Coder attributes that ratings are not split by, beyond the first {MOST_ATTRIBUTES} in alphabetical order",
    )
    return splits[:MOST_ATTRIBUTES]


def _levels(answers: pd.Series) -> pd.Categorical:
    numbers = pd.to_numeric(answers, errors="coerce").astype("float64").replace([np.inf, -np.inf], np.nan)
    if numbers.nunique() > MOST_LEVELS and numbers.count() >= 0.9 * answers.count():
        return _bands(numbers)
    # “Female” and “female” are one answer, spelled as most coders spelled it.
    spellings = answers.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    usual = {spelling.casefold(): spelling for spelling in spellings[::-1]}
    answers = answers.map({spelling: usual[spelling.casefold()] for spelling in spellings})
    sizes = answers.value_counts().sort_index()
    if len(sizes) <= MOST_LEVELS:
        return pd.Categorical(answers, categories=sizes.index)
    kept = sorted({*sizes[sizes > 1].nlargest(MOST_LEVELS - 1).index} - {OTHERS})
    return pd.Categorical(answers.where(answers.isin(kept) | answers.isna(), OTHERS), categories=[*kept, OTHERS])


def _bands(numbers: pd.Series) -> pd.Categorical:
    """Bands of about equally many coders, each named by its range."""
    inner = np.unique(numbers.quantile(np.arange(1, BANDS) / BANDS, interpolation="lower"))
    band = pd.cut(numbers, [-np.inf, *inner, np.inf], labels=False)
    ranges = numbers.groupby(band).agg(["min", "max"])
    names = {
        code: f"{low:.15g}" + (f" to {high:.15g}" if high > low else "") for code, low, high in ranges.itertuples()
    }
    return pd.Categorical(band.map(names), categories=list(dict.fromkeys(names.values())))
