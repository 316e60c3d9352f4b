"""A stored report as one page sees it: under one condition, with the study's colours."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any
from urllib.parse import parse_qsl, urlencode

import pandas as pd

from evaluation.figures import theme
from evaluation.figures.parts import Cell, Spec, undefined
from evaluation.reports.stored import StoredReport
from evaluation.stats import Report
from evaluation.stats.report import ALL
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, PANEL

POOLED_COLOURS = {PANEL: theme.INK, AVERAGE_CODER: theme.INK, AVERAGE_CLASSIFIER: theme.FAINT}
OF_ONE_LIST = ("list", "source", "actual", "given", "show", "page")
NOT_COMPUTED = "There is nothing to compute it from."

Format = Callable[[float], str]


@dataclass(frozen=True)
class Estimate:
    value: float = float("nan")
    low: float = float("nan")
    high: float = float("nan")
    n: int = 0
    note: str = NOT_COMPUTED

    @property
    def defined(self) -> bool:
        return not isnan(self.value)

    def interval(self, as_text: Format) -> str:
        return "no interval" if isnan(self.low) else f"{as_text(self.low)} to {as_text(self.high)}"

    def cell(self, as_text: Format, *, interval: bool = True) -> Cell:
        if not self.defined:
            return undefined(self.note)
        bounds = (self.low, self.high) if interval and not isnan(self.low) else None
        return Cell(as_text(self.value), self.interval(as_text) if interval else "", value=self.value, bounds=bounds)

    def point(self, as_text: Format, **names: str) -> dict[str, Any]:
        """A row of a chart's data."""
        bounds = (
            {"low": self.low, "high": self.high} if not isnan(self.low) else {"low": self.value, "high": self.value}
        )
        return {**names, "value": self.value, **bounds, "text": as_text(self.value), "interval": self.interval(as_text)}


@dataclass(frozen=True)
class Results:
    stored: StoredReport
    condition: str = ALL
    simulated: bool = False
    classifier_slots: Mapping[str, int] | None = None
    query: str = ""  # of the page's address
    linked: bool = False  # only the web app's own pages can lead to others

    @property
    def report(self) -> Report:
        return self.stored.summary

    @property
    def conditions(self) -> list[str]:
        return self.report.conditions[1:]

    @cached_property
    def estimates(self) -> dict[tuple[str, ...], Estimate]:
        columns = ["statistic", "source", "condition", "detail", "value", "low", "high", "n", "note"]
        rows = self.report.figures[columns].to_numpy(dtype=object).tolist()
        return {tuple(row[:4]): Estimate(*row[4:]) for row in rows}

    def estimate(self, statistic: str, source: str, *, condition: str = "", detail: str = "") -> Estimate:
        return self.estimates.get((statistic, source, condition or self.condition, detail), Estimate())

    def table(self, name: str) -> pd.DataFrame:
        table = self.stored.table(name)
        return table[table["condition"] == self.condition]

    def link(self, page: str, **chosen: str) -> str:
        """From one result page to another of the same report and condition."""
        kept = [pair for pair in parse_qsl(self.query) if pair[0] not in OF_ONE_LIST]
        return f"../{page}/?{urlencode([*kept, *chosen.items()])}" if self.linked else ""

    def colour(self, source: str) -> str:
        slot = (self.classifier_slots or {}).get(source)
        return POOLED_COLOURS.get(source, theme.FAINT if slot is None else theme.classifier_colour(slot))

    def chart(self, spec: Spec, aspect: float | None = None) -> Spec:
        return theme.themed(spec, simulated=self.simulated, aspect=aspect)


def source_title(source: str) -> str:
    return source.capitalize() if source in POOLED_COLOURS else source
