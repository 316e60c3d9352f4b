"""Each rating scale by condition, with intervals, and the tests between conditions."""

from evaluation.figures import charts
from evaluation.figures.p_values import p_cell
from evaluation.figures.parts import Cell, Column, Figure, Table, Tile, count, decimals
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, INK
from evaluation.stats.report import ALL
from evaluation.stats.scales import SOURCE
from evaluation.stats.two_way import FEWEST_CODERS
from foundation.words import counted


def tiles(results: Results, scales: list[str]) -> list[Tile]:
    means = {scale: results.estimate(f"{scale}_mean", SOURCE) for scale in scales}
    return [
        Tile(scale.capitalize(), mean.cell(decimals, interval=False), f"mean of {counted(mean.n, 'rating')}")
        for scale, mean in means.items()
    ]


def figures(results: Results, scales: list[str]) -> list[Figure]:
    by_condition = [_by_condition(results, place, scale, len(scales) > 1) for place, scale in enumerate(scales, 1)]
    return [*by_condition, *_differences(results, scales)]


def _basis(results: Results) -> str:
    if results.report.settings.method == "published":
        return "Every rating counts as independent, which overstates the certainty."
    if results.report.counts["coders"] < FEWEST_CODERS:
        return "The coders are too few to count as a sample, so this holds for them only."
    return "Subjects and coders both count as samples."


def _by_condition(results: Results, place: int, scale: str, half_width: bool) -> Figure:
    rows, points = [], []
    for condition in results.report.conditions:
        mean, sd = (results.estimate(f"{scale}_{name}", SOURCE, condition=condition) for name in ("mean", "sd"))
        name, colour = ("All clips", INK) if condition == ALL else (condition, ACCENT)
        rows.append([Cell(name), count(mean.n), mean.cell(decimals), sd.cell(decimals, interval=False)])
        if mean.defined:
            points.append(mean.point(decimals, name=name, colour=colour, shape="circle"))
    axis = {"type": "quantitative", "scale": {"zero": False}, "axis": {"title": f"Mean {scale}"}}
    return Figure(
        f"scale-{place}-by-condition",
        f"{scale.capitalize()} by condition" if results.conditions else scale.capitalize(),
        f"Means with 95% intervals. {_basis(results)}",
        Table([Column("Condition"), *(Column(title, numeric=True) for title in ("Ratings", "Mean", "SD"))], rows),
        results.chart(charts.dots_and_whiskers(points, axis)),
        half_width=half_width,
    )


def _differences(results: Results, scales: list[str]) -> list[Figure]:
    rows = []
    for scale in scales:
        for first, second in [key[2:] for key in results.estimates if key[:2] == (f"{scale}_t", SOURCE)]:
            difference, d, t = (
                results.estimate(f"{scale}_{name}", SOURCE, condition=first, detail=second)
                for name in ("difference", "d", "t")
            )
            p = p_cell(results, f"{scale}_t", SOURCE, second, first)
            figures = [difference.cell(decimals), d.cell(decimals), t.cell(decimals, interval=False), p]
            rows.append([Cell(scale.capitalize()), Cell(f"{first} − {second}"), *figures])
    reading = _basis(results)
    if results.report.settings.method != "published":
        reading += " So p, Holm-corrected within a scale, does not come from the pooled t, which ignores that."
    numbers = [Column(title, numeric=True) for title in ("Difference", "Cohen's d", "Pooled t", "p")]
    table = Table([Column("Scale"), Column("Conditions"), *numbers], rows)
    return [Figure("scale-differences", "Differences between conditions", reading, table)] if rows else []
