"""The leaderboard: who is right how often."""

from dataclasses import replace
from math import ceil, floor

import pandas as pd

from evaluation.figures import agreement, charts, gaps, pairs, robustness
from evaluation.figures.labels import rules_in_use
from evaluation.figures.parts import (
    Cell,
    Column,
    Content,
    Figure,
    Gap,
    Spec,
    Table,
    Tile,
    auc_text,
    count,
    decimals,
    percent,
)
from evaluation.figures.results import Results, source_title
from evaluation.figures.theme import MUTED
from evaluation.stats.report import ALL
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, CLASSIFIER, PANEL
from foundation.words import counted

HUMANS = (PANEL, AVERAGE_CODER)
RANKS = ("rank", "best_rank", "worst_rank")
REFERENCES = {
    "intended": "the intended label",
    "majority": "the coders' majority label",
    "weighted": "the coders' confidence-weighted label",
    "dawid-skene": "the coders' Dawid-Skene label",
}


def content(results: Results) -> Content:
    board = results.table("leaderboard")
    if results.report.counts["classifiers"] < 2:
        board = board[board["kind"] != AVERAGE_CLASSIFIER]
    sources = list(board["source"])
    if not any(results.estimate("accuracy", source).defined for source in sources):
        return Content(agreement.kappa_tiles(results), gaps=unscored(results))
    figures = [_ranking(results, board)]
    if results.condition == ALL and len(results.conditions) > 1:
        figures.append(by_condition(results, "accuracy", sources))
    figures += _differences(results, sources)
    figures += robustness.figures(results)
    return Content([*_tiles(results, board), *agreement.kappa_tiles(results)], figures, _missing_sides(results))


def unscored(results: Results) -> list[Gap]:
    """Why no source has an accuracy."""
    missing = _missing_sides(results)
    report = results.report
    if (
        report.settings.reference == "weighted"
        and report.counts["judgements"]
        and "weighted" not in rules_in_use(results)
    ):
        return [gaps.NO_CONFIDENCE, *missing]
    return missing if len(missing) == 2 else [gaps.NO_REFERENCE, *missing]


def source_cell(results: Results, source: str) -> Cell:
    return Cell(source_title(source), colour=results.colour(source), badge="human" if source in HUMANS else "")


def source_points(results: Results, statistic: str, sources: list[str], condition: str = "") -> list[Spec]:
    as_text = percent if statistic == "accuracy" else auc_text
    estimates = {source: results.estimate(statistic, source, condition=condition) for source in sources}
    return [
        estimate.point(
            as_text,
            name=source_title(source),
            colour=results.colour(source),
            shape="diamond" if source in HUMANS else "circle",
            group=condition,
        )
        for source, estimate in estimates.items()
        if estimate.defined
    ]


def fitted_axis(title: str, number_format: str, points: list[Spec]) -> Spec:
    """From the tenth below the lowest whisker to the tenth above the highest."""
    low, high = min(point["low"] for point in points), max(point["high"] for point in points)
    start, end = floor(low * 10) / 10, ceil(high * 10) / 10
    if start == end:  # a lone value without an interval
        start, end = max(start - 0.1, 0), min(end + 0.1, 1)
    return charts.value_axis(title, number_format, start, end)


def _missing_sides(results: Results) -> list[Gap]:
    sides = {"judgements": gaps.NO_JUDGEMENTS, "classifiers": gaps.NO_CLASSIFIERS}
    return [gap for side, gap in sides.items() if not results.report.counts[side]]


def _tiles(results: Results, board: pd.DataFrame) -> list[Tile]:
    tiles = []
    best = list(board.loc[board["rank"].eq(1).fillna(False), "source"])
    if best:
        accuracy = results.estimate("accuracy", best[0]).cell(percent, interval=False)
        caption = best[0] if len(best) == 1 else f"{len(best)} are tied"
        if rivals := (board["best_rank"].eq(1) & board["rank"].gt(1)).sum():
            caption += f", not clearly ahead of {counted(rivals, 'other')}"
        tiles.append(Tile("Best classifier", accuracy, caption))
    for source, caption in ((AVERAGE_CODER, "one person alone"), (PANEL, "the coders' majority")):
        if source in board["source"].array:
            tiles.append(
                Tile(source_title(source), results.estimate("accuracy", source).cell(percent, interval=False), caption)
            )
    return tiles


def _ranking(results: Results, board: pd.DataFrame) -> Figure:
    points = source_points(results, "accuracy", list(board["source"]))
    coder = next((point for point in points if point["name"] == source_title(AVERAGE_CODER)), None)
    rows = [
        [
            replace(source_cell(results, source), detail="" if pd.isna(lacks) else f"lacks {lacks}"),
            _rank(*ranks, alone=results.report.counts["classifiers"] == 1),
            *(results.estimate(statistic, source).cell(percent) for statistic in ("accuracy", "balanced_accuracy")),
            results.estimate("macro_f1", source).cell(auc_text),
            results.estimate("auc", source).cell(auc_text)
            if kind in (CLASSIFIER, PANEL)
            else Cell("", "averages have none"),
            results.estimate("coverage", source).cell(percent),
            count(clips),
        ]
        for source, kind, clips, lacks, *ranks in board[["source", "kind", "clips", "lacks", *RANKS]].to_numpy(
            dtype=object
        )
    ]
    titles = ("Rank", "Accuracy", "Balanced accuracy", "Macro F1", "AUC", "Coverage", "Clips")
    columns = [Column(title, numeric=True) for title in titles]
    return Figure(
        "accuracy",
        "Accuracy",
        f"How often each source gives {REFERENCES[results.report.settings.reference]}, with 95% intervals. "
        "With each rank are the ranks that the data cannot tell from it. Coverage is the share of clips answered."
        + (" A classifier that lacks a label is wrong on every clip of it." if board["lacks"].count() else ""),
        Table([Column("Source"), *columns], rows),
        results.chart(charts.dots_and_whiskers(points, fitted_axis("Accuracy", ".0%", points), line_at=coder)),
    )


def _rank(rank: int, best: int, worst: int, *, alone: bool) -> Cell:
    if pd.isna(rank):
        return Cell("")
    if pd.isna(best) or alone:
        return count(rank)
    span = f"{best} to {worst}" if best < worst else "clear"
    return Cell(str(rank), span, value=rank, more={"best": best, "worst": worst})


def _differences(results: Results, sources: list[str]) -> list[Figure]:
    return pairs.matrix(
        results,
        "accuracy",
        [source for source in sources if source != AVERAGE_CLASSIFIER],
        title="Which differences in accuracy hold",
        how_to_read="The row's accuracy less the column's, in percentage points, on the clips that both were scored "
        f"on. D is that difference in standard errors; {pairs.HOLM}",
        as_text=lambda difference: decimals(100 * difference, 1),
    )


def by_condition(results: Results, statistic: str, sources: list[str]) -> Figure:
    """For `accuracy` or `auc`."""
    conditions = results.conditions
    title, number_format, as_text = ("AUC", ".2f", auc_text) if statistic == "auc" else ("Accuracy", ".0%", percent)
    points = [
        point
        for source in sources
        for condition in conditions
        for point in source_points(results, statistic, [source], condition)
    ]
    spec = None
    if points and len(conditions) <= len(charts.SHAPES):
        axis = fitted_axis(title, number_format, points)
        spec = results.chart(charts.grouped_dots(points, axis, dict.fromkeys(conditions, MUTED), own_colours=True))
    rows = [
        [
            source_cell(results, source),
            *(results.estimate(statistic, source, condition=c).cell(as_text) for c in conditions),
        ]
        for source in sources
    ]
    return Figure(
        f"{statistic}-by-condition",
        f"{title} by condition",
        "The same figure within each condition, with 95% intervals. A wide gap means that the condition matters.",
        Table([Column("Source"), *(Column(condition, numeric=True) for condition in conditions)], rows),
        spec,
        table_shown=spec is None,
    )
