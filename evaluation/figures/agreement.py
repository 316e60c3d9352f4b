"""Agreement among coders, and among classifiers."""

from evaluation.figures import charts, coder_pairs, gaps, mapping, panel_size
from evaluation.figures.p_values import p_cell
from evaluation.figures.parts import Cell, Column, Content, Figure, Table, Tile, decimals, percent
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, INK
from foundation.words import counted

GROUPS = {"coders": INK, "classifiers": ACCENT}
KAPPA = "fleiss_kappa"
OVERALL = "All labels"
COEFFICIENTS = {
    "raw_agreement": Cell("Raw agreement"),
    KAPPA: Cell("Fleiss' kappa"),
    "krippendorff_alpha": Cell("Krippendorff's alpha", "nominal"),
    "gwet_ac1": Cell("Gwet's AC1"),
    "mean_cohen_kappa": Cell("Cohen's kappa", "mean over pairs"),
}
SCALE_COEFFICIENTS = {
    "krippendorff_alpha_ordinal": Cell("Krippendorff's alpha", "ordinal"),
    "krippendorff_alpha_interval": Cell("Krippendorff's alpha", "interval"),
    "icc_1_1": Cell("ICC(1,1)", "one-way"),
    "icc_2_1": Cell("ICC(2,1)", "absolute"),
    "icc_3_1": Cell("ICC(3,1)", "consistency"),
    "icc_2_k": Cell("ICC(2,k)", "mean of coders"),
}


def content(results: Results) -> Content:
    counts, groups = results.report.counts, _groups(results)
    missing = [] if counts["judgements"] else [gaps.NO_JUDGEMENTS]
    if counts["classifiers"] < 2:
        missing.append(gaps.ONE_CLASSIFIER if counts["classifiers"] else gaps.NO_CLASSIFIERS)
    if not groups:
        return Content(gaps=missing)
    panels = panel_size.content(results) if counts["judgements"] else Content()
    raw = [
        Tile(
            "Raw agreement",
            estimate.cell(percent, interval=False),
            f"of pairs of {group}, on {counted(estimate.n, 'clip')}",
        )
        for group in groups
        for estimate in [results.estimate("raw_agreement", group)]
    ]
    figures = [
        _by_label(results, groups),
        _coefficients(results, groups),
        *_on_scales(results),
        *panels.figures,
        *coder_pairs.figures(results),
    ]
    return Content(
        [*kappa_tiles(results), *raw, *panels.tiles],
        figures + mapping.before_and_after(results),
        [*missing, *panels.gaps],
    )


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
                cells += [Cell("", "never given"), Cell("")]
                continue
            kappa = results.estimate(KAPPA, group, detail=label)
            cells += [kappa.cell(decimals), p_cell(results, KAPPA, group, label)]
            if kappa.defined:
                points.append(kappa.point(decimals, name=label or OVERALL, group=group.capitalize()))
        rows.append(cells)
    titles = [title for group in groups for title in (group.capitalize(), f"p, {group}")]
    spec = None
    if points:
        axis = charts.kappa_axis(points)
        spec = results.chart(charts.grouped_dots(points, axis, {g.capitalize(): GROUPS[g] for g in groups}))
    return Figure(
        "kappa",
        "Fleiss' kappa by label",
        "Agreement beyond chance, with 95% intervals: 0 is chance and 1 is perfect. It ignores who is right. "
        "Each p tests that kappa against chance.",
        Table([Column("Label"), *(Column(title, numeric=True) for title in titles)], rows),
        spec,
    )


def _coefficients(results: Results, groups: list[str]) -> Figure:
    rows = [
        [name, *(_coefficient(results, statistic, group) for group in groups)]
        for statistic, name in COEFFICIENTS.items()
        if statistic != "mean_cohen_kappa" or "coders" in groups
    ]
    return Figure(
        "coefficients",
        "Agreement on labels",
        "The coefficients differ in what they count as chance: AC1 stays high when one label dominates. "
        "Fleiss' kappa is in Fleiss, Levin and Paik's form for unequal numbers of ratings.",
        Table([Column("Coefficient"), *(Column(group.capitalize(), numeric=True) for group in groups)], rows),
    )


def _coefficient(results: Results, statistic: str, group: str, scale: str = "") -> Cell:
    if (statistic, group, results.condition, scale) not in results.estimates:
        return Cell("")
    interval = not statistic.startswith(("icc", "mean"))
    as_text = percent if statistic == "raw_agreement" else decimals
    return results.estimate(statistic, group, detail=scale).cell(as_text, interval=interval)


def _scales(results: Results) -> list[str]:
    return [key[3] for key in results.estimates if key[:3] == ("icc_1_1", "coders", results.condition)]


def _on_scales(results: Results) -> list[Figure]:
    scales = _scales(results)
    rows = [
        [name, *(_coefficient(results, statistic, "coders", scale) for scale in scales)]
        for statistic, name in SCALE_COEFFICIENTS.items()
    ]
    figure = Figure(
        "scale-agreement",
        "Agreement on rating scales",
        "0 is chance and 1 is perfect. The last three use the clips that every coder rated.",
        Table([Column("Coefficient"), *(Column(scale.capitalize(), numeric=True) for scale in scales)], rows),
    )
    return [figure] if scales else []
