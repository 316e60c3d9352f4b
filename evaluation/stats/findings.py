"""What a family of statistics adds to a report while it is being made."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan, nan
from typing import Any, NamedTuple, SupportsInt

import pandas as pd

FIGURE_COLUMNS = {
    **dict.fromkeys(("statistic", "condition", "source", "detail"), "str"),
    **dict.fromkeys(("value", "low", "high", "p"), "float64"),
    "n": "int64",
    "note": "str",
}
NO_INTERVAL = "There is too little data or variation for an interval."


class Estimate(NamedTuple):
    value: float = nan
    low: float = nan
    high: float = nan
    p: float = nan


@dataclass
class Findings:
    figures: list[tuple[Any, ...]] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(
        self,
        statistic: str,
        condition: str,
        source: str,
        estimate: Estimate,
        *,
        n: float,
        why: str,
        detail: str = "",
        no_interval: str = NO_INTERVAL,
    ) -> None:
        """Record a figure. `why` is the reason to give if it is undefined: no figure is ever a bare NaN."""
        note = why if isnan(estimate.value) else no_interval if isnan(estimate.low) else ""
        self.figures.append((statistic, condition, source, detail, *estimate, round(n), note))

    def leave_out(self, key: str, count: SupportsInt, what: str) -> None:
        if count:
            self.left_out[key] = int(count)
            self.notes.append(f"{what}: {int(count):,}.")


def typed_table(rows: Iterable[Sequence[Any]], columns: Mapping[str, str]) -> pd.DataFrame:
    """A table that has its columns and types even with no rows."""
    return pd.DataFrame(list(rows), columns=list(columns)).astype(columns)
