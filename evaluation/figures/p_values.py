"""The p-value of a figure that is also a test."""

from math import isnan

from evaluation.figures.parts import Cell, number
from evaluation.figures.results import Results


def p_cell(results: Results, statistic: str, source: str, detail: str, condition: str = "") -> Cell:
    p = float(results.report.figure(statistic, source, condition or results.condition, detail)["p"])
    return Cell("", "no test") if isnan(p) else number(p, lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}")
