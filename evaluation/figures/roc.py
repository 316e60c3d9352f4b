"""Confidence ROC: does a source know when it is right?"""

import pandas as pd

from evaluation.figures import charts
from evaluation.figures.leaderboard import auc_text, fitted_axis, source_cell, source_points, unscored
from evaluation.figures.parts import Cell, Column, Content, Figure, Table, count, decimals
from evaluation.figures.results import Results, source_title
from evaluation.stats.sources import CLASSIFIER, PANEL

TABULATED_POINTS = 10


def content(results: Results) -> Content:
    board = results.table("leaderboard")
    if board["accuracy"].isna().all():
        return Content(gaps=unscored(results))
    ranked = board[board["kind"].isin([CLASSIFIER, PANEL])].sort_values("auc", ascending=False, kind="stable")
    sources = list(ranked["source"])
    if not sources:
        return Content(gaps=unscored(results)[1:])
    drawn = [source for source in sources if results.estimate("auc", source).defined]
    return Content(figures=[*([_curves(results, drawn)] if drawn else []), _areas(results, sources)])


def _curves(results: Results, sources: list[str]) -> Figure:
    table = results.table("roc")
    curves = {source: table[table["source"] == source] for source in sources}
    points = [
        {"name": source_title(source), "step": step, "fpr": round(fpr, 4), "tpr": round(tpr, 4), "auc": area}
        for source, curve in curves.items()
        for area in [auc_text(results.estimate("auc", source).value)]
        for step, (fpr, tpr) in enumerate(curve[["fpr", "tpr"]].to_numpy().tolist())
    ]
    colours = {source_title(source): results.colour(source) for source in sources}
    rows = [[source_cell(results, source), *cells] for source, curve in curves.items() for cells in _some_points(curve)]
    return Figure(
        "roc",
        "Confidence ROC",
        "The nearer a curve runs to the top left, the better confidence tells right answers from wrong ones. "
        "The diagonal is chance.",
        Table([Column("Source"), *(Column(title, numeric=True) for title in ("Confidence from", "FPR", "TPR"))], rows),
        results.chart(charts.roc_curves(points, colours, dashed=[source_title(PANEL)]), aspect=0.8),
        table_shown=False,
        half_width=True,
    )


def _some_points(curve: pd.DataFrame) -> list[list[Cell]]:
    points = curve[["threshold", "fpr", "tpr"]].dropna().to_numpy().tolist()
    return [[Cell(decimals(value, 4)) for value in point] for point in points[:: len(points) // TABULATED_POINTS + 1]]


def _areas(results: Results, sources: list[str]) -> Figure:
    points = source_points(results, "auc", sources)
    estimates = {source: results.estimate("auc", source) for source in sources}
    rows = [[source_cell(results, source), auc.cell(auc_text), count(auc.n)] for source, auc in estimates.items()]
    return Figure(
        "auc",
        "Area under the curve",
        "The chance that a right answer has more confidence than a wrong one, with its 95% interval. 0.5 is chance.",
        Table([Column("Source"), Column("AUC", numeric=True), Column("Answers", numeric=True)], rows),
        results.chart(charts.dots_and_whiskers(points, fitted_axis("AUC", ".2f", points), step=48)) if points else None,
        table_shown=len(points) < len(sources),
        half_width=True,
    )
