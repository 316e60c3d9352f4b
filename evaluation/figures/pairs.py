"""The matrix of pairwise comparisons, for accuracy or for AUC."""

from collections.abc import Sequence
from itertools import combinations
from math import isnan
from typing import NamedTuple

from evaluation.figures.charts import Rows
from evaluation.figures.p_values import p_text
from evaluation.figures.parts import Cell, Column, Figure, Spec, Table, count, decimals, number, undefined
from evaluation.figures.results import Estimate, Format, Results, source_title
from evaluation.figures.theme import ACCENT, FAINT, INK, MUTED
from evaluation.stats.comparisons import NO_DIFFERENCE, NO_TEST
from evaluation.stats.significance import LEVEL

NARROWEST_LABELLED_CELL = 56
SHADES = {f"Differ (p < {LEVEL})": ACCENT, "Cannot be told apart": FAINT}
HOLM = "p is corrected for all the pairs here (Holm)."


class Pair(NamedTuple):
    first: str
    second: str
    clips: int
    difference: float
    low: float
    high: float
    d: float
    p: float

    def swapped(self) -> "Pair":
        return Pair(self.second, self.first, self.clips, -self.difference, -self.high, -self.low, -self.d, self.p)


def matrix(
    results: Results, statistic: str, sources: Sequence[str], *, title: str, how_to_read: str, as_text: Format
) -> list[Figure]:
    """Each of `sources` against those after it. No figure where nothing was compared."""
    rows = results.table(f"{statistic}_comparisons")[list(Pair._fields)].to_numpy(dtype=object).tolist()
    known = {pair[:2]: pair for row in rows for pair in (Pair(*row), Pair(*row).swapped())}
    pairs = [known[names] for names in combinations(sources, 2) if names in known]
    if not pairs:
        return []
    tested = [_point(pair, as_text) for pair in pairs if not isnan(pair.p)]
    columns = [Column("Source"), Column("Against")]
    columns += [Column(name, numeric=True) for name in ("Difference", "D", "p", "Clips")]
    table = Table(columns, [_row(results, pair, as_text) for pair in pairs])
    spec = results.chart(_chart(tested, [source_title(source) for source in sources])) if tested else None
    return [Figure(f"{statistic}-pairs", title, how_to_read, table, spec, table_shown=len(tested) < len(pairs))]


def _row(results: Results, pair: Pair, as_text: Format) -> list[Cell]:
    return [
        Cell(source_title(pair.first), colour=results.colour(pair.first)),
        Cell(source_title(pair.second), colour=results.colour(pair.second)),
        Estimate(pair.difference, pair.low, pair.high, note=NO_DIFFERENCE).cell(as_text),
        undefined(NO_TEST) if isnan(pair.d) else number(pair.d),
        undefined(NO_TEST) if isnan(pair.p) else number(pair.p, p_text),
        count(pair.clips),
    ]


def _point(pair: Pair, as_text: Format) -> Spec:
    differ, alike = SHADES
    d, p = "undefined" if isnan(pair.d) else decimals(pair.d), p_text(pair.p)
    return {
        "row": source_title(pair.first),
        "column": source_title(pair.second),
        "verdict": differ if pair.p < LEVEL else alike,
        "difference": as_text(pair.difference),
        "interval": Estimate(pair.difference, pair.low, pair.high).interval(as_text),
        "d": d,
        "p": p,
        "test": [f"D {d}", f"p {p}"],
    }


def _chart(points: Rows, names: list[str]) -> Spec:
    size = len(names) - 1
    # In a narrow cell the shade stands alone, and the numbers are in the tooltip and the table.
    text = {"type": "text", "aria": False, "opacity": {"expr": f"width >= {size * NARROWEST_LABELLED_CELL} ? 1 : 0"}}
    by_verdict = {"field": "verdict", "type": "nominal"}
    titles = {"row": "Source", "column": "Against", "difference": "Difference", "interval": "95% interval", "d": "D"}
    across = {"title": None, "orient": "top", "labelAngle": -55, "labelColor": INK, "labelLimit": 130}
    return {
        "data": {"values": points},
        "width": min(260 + 80 * size, 1100),
        "height": 54 * size,
        "encoding": {
            "y": {"field": "row", "type": "nominal", "scale": _band(names[:-1]), "axis": {"title": None}},
            "x": {"field": "column", "type": "nominal", "scale": _band(names[1:]), "axis": across},
            "tooltip": [{"field": field, "title": title} for field, title in (titles | {"p": "p"}).items()],
        },
        "layer": [
            {
                "mark": {"type": "rect", "cornerRadius": 4},
                "encoding": {
                    "color": by_verdict
                    | {
                        "scale": {"domain": list(SHADES), "range": list(SHADES.values())},
                        "legend": {"orient": "bottom", "direction": "vertical", "columns": 1, "labelLimit": 160},
                    },
                    "fillOpacity": by_verdict | {"scale": {"domain": list(SHADES), "range": [0.28, 0.12]}},
                },
            },
            {"mark": text | {"dy": -13, "fontWeight": 600}, "encoding": {"text": {"field": "difference"}}},
            {
                "mark": text | {"dy": 2, "fontSize": 11, "lineHeight": 13, "color": MUTED},
                "encoding": {"text": {"field": "test"}},
            },
        ],
    }


def _band(names: list[str]) -> Spec:
    return {"domain": names, "paddingInner": 0.06}
