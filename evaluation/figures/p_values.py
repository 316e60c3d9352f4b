"""The p-value of a figure that is also a test."""

from math import isnan

from evaluation.figures.parts import Cell, decimals, number
from evaluation.figures.results import Results

SMALLEST_P = 0.001


def p_text(p: float) -> str:
    return f"< {SMALLEST_P}" if p < SMALLEST_P else decimals(p, 3)


def p_cell(results: Results, statistic: str, source: str, detail: str, condition: str = "") -> Cell:
    p = float(results.report.figure(statistic, source, condition or results.condition, detail)["p"])
    return Cell("", "no test") if isnan(p) else number(p, p_text)
