"""The coders' agreement before and after their "other" answers were mapped to labels."""

from evaluation.figures import charts
from evaluation.figures.parts import Cell, Column, Figure, Table, decimals, percent
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, FAINT
from evaluation.stats.other_answers import BEFORE

KAPPA = "fleiss_kappa"
STAGES = {"Before mapping": BEFORE, "After mapping": "{}"}


def before_and_after(results: Results) -> list[Figure]:
    """None where no answer was mapped."""
    wanted = (BEFORE.format(KAPPA), "coders", results.condition)
    labels = [key[3] for key in results.estimates if key[:3] == wanted]
    if not labels:
        return []
    points, rows = [], []
    for label in labels:
        name = label or "All labels"
        rows.append([Cell(name)])
        for stage, statistic in STAGES.items():
            key = (statistic.format(KAPPA), "coders", results.condition, label)
            kappa = results.estimates.get(key)
            rows[-1].append(kappa.cell(decimals) if kappa else Cell("", "never given"))
            if kappa and kappa.defined:
                points.append(kappa.point(decimals, name=name, group=stage))
    raw = [results.estimate(statistic.format("raw_agreement"), "coders") for statistic in STAGES.values()]
    rows.append([Cell("Raw agreement"), *(estimate.cell(percent) for estimate in raw)])
    spec = None
    if points:
        axis = charts.kappa_axis(points)
        spec = results.chart(charts.grouped_dots(points, axis, dict(zip(STAGES, (FAINT, ACCENT), strict=True))))
    return [
        Figure(
            "mapping",
            "Agreement before and after mapping",
            f"The coders' kappa with every “{results.report.settings.escape}” as it was given, and with its free text "
            "mapped to a label. All other figures use the mapped answers.",
            Table([Column("Label"), *(Column(stage, numeric=True) for stage in STAGES)], rows),
            spec,
            table_shown=False,
        )
    ]
