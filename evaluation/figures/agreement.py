"""Agreement among coders, and among classifiers."""

from math import floor

from evaluation.figures import charts, gaps
from evaluation.figures.parts import Cell, Column, Content, Figure, Table, Tile, counted, decimals, percent
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, INK

GROUPS = {"coders": INK, "classifiers": ACCENT}
KAPPA = "fleiss_kappa"
OVERALL = "All labels"


def content(results: Results) -> Content:
    counts, groups = results.report.counts, _groups(results)
    missing = [] if counts["judgements"] else [gaps.NO_JUDGEMENTS]
    if counts["classifiers"] < 2:
        missing.append(gaps.ONE_CLASSIFIER if counts["classifiers"] else gaps.NO_CLASSIFIERS)
    if not groups:
        return Content(gaps=missing)
    raw = [
        Tile(
            "Raw agreement",
            estimate.cell(percent, interval=False),
            f"of pairs of {group}, on {counted(estimate.n, 'clip')}",
        )
        for group in groups
        for estimate in [results.estimate("raw_agreement", group)]
    ]
    return Content([*kappa_tiles(results), *raw], [_by_label(results, groups)], missing)


def kappa_tiles(results: Results) -> list[Tile]:
    return [
        Tile(
            "Fleiss' kappa",
            results.estimate(KAPPA, group).cell(decimals, interval=False),
            f"among {group}",
        )
        for group in _groups(results)
    ]


def _groups(results: Results) -> list[str]:
    return [group for group in GROUPS if (KAPPA, group, results.condition, "") in results.estimates]


def _by_label(results: Results, groups: list[str]) -> Figure:
    labels = dict.fromkeys(detail for statistic, _, _, detail in results.estimates if statistic == KAPPA)
    points, rows = [], []
    for label in labels:
        cells = [Cell(label or OVERALL)]
        for group in groups:
            if (KAPPA, group, results.condition, label) not in results.estimates:
                cells.append(Cell("", "never given"))
                continue
            kappa = results.estimate(KAPPA, group, detail=label)
            cells.append(kappa.cell(decimals))
            if kappa.defined:
                points.append(kappa.point(decimals, name=label or OVERALL, group=group.capitalize()))
        rows.append(cells)
    spec = None
    if points:
        axis = charts.value_axis("Fleiss' kappa", ".1f", min(floor(min(p["low"] for p in points) * 10) / 10, 0))
        spec = results.chart(charts.grouped_dots(points, axis, {g.capitalize(): GROUPS[g] for g in groups}))
    return Figure(
        "kappa",
        "Fleiss' kappa by label",
        "Agreement beyond chance, with 95% intervals: 0 is chance and 1 is perfect. It ignores who is right.",
        Table([Column("Label"), *(Column(group.capitalize(), numeric=True) for group in groups)], rows),
        spec,
    )
