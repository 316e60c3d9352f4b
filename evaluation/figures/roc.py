"""ROC: does a source know when it is right, and do its shares set each label apart from the rest?"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from evaluation.figures import charts, pairs
from evaluation.figures.leaderboard import by_condition, fitted_axis, source_cell, source_points, unscored
from evaluation.figures.parts import Cell, Column, Content, Figure, Spec, Table, auc_text, count, decimals, number
from evaluation.figures.results import Results, source_title
from evaluation.figures.theme import classifier_colour
from evaluation.stats.report import ALL
from evaluation.stats.sources import CLASSIFIER, PANEL

TABULATED_POINTS = 10
MOST_CONDITION_CHARTS, MOST_LABEL_CHARTS = 4, 12
CONFIDENCE_AXES = ("Wrong answers kept (FPR)", "Right answers kept (TPR)")
LABEL_AXES = ("Other labels' clips kept (FPR)", "This label's clips kept (TPR)")
LABEL_AUC = "one_against_rest_auc"


class Line(NamedTuple):
    points: pd.DataFrame
    colour: str
    auc: float


def content(results: Results) -> Content:
    board = results.table("leaderboard")
    if board["accuracy"].isna().all():
        return Content(gaps=unscored(results))
    ranked = board[board["kind"].isin([CLASSIFIER, PANEL])].sort_values("auc", ascending=False, kind="stable")
    sources = list(ranked["source"])
    if not sources:
        return Content(gaps=unscored(results)[1:])
    drawn = [source for source in sources if results.estimate("auc", source).defined]
    figures = [*_confidence_curves(results, sources, "roc", "Confidence ROC"), _areas(results, sources)]
    figures += _differences(results, drawn)
    if drawn and results.condition == ALL and len(results.conditions) > 1:
        if len(results.conditions) <= MOST_CONDITION_CHARTS:
            for place, condition in enumerate(results.conditions, 1):
                within = replace(results, condition=condition)
                figures += _confidence_curves(within, sources, f"roc-{place}", f"Confidence ROC: {condition}")
        figures.append(by_condition(results, "auc", drawn))
    return Content(figures=[*figures, *_one_against_rest(results, sources)])


def _confidence_curves(results: Results, sources: list[str], slug: str, title: str) -> list[Figure]:
    table = results.table("roc")
    lines = {
        source_title(source): Line(table[table["source"] == source], results.colour(source), auc.value)
        for source in sources
        if (auc := results.estimate("auc", source)).defined
    }
    if not lines:
        return []
    how_to_read = (
        "The nearer a curve runs to the top left, the better confidence tells right answers from wrong ones. "
        "The diagonal is chance."
    )
    data = _some_points(lines, {"threshold": "Confidence from", "fpr": "FPR", "tpr": "TPR"})
    spec = _chart(results, lines, CONFIDENCE_AXES)
    return [Figure(slug, title, how_to_read, data, spec, table_shown=False, half_width=True)]


def _chart(results: Results, lines: Mapping[str, Line], axes: tuple[str, str]) -> Spec:
    points = [
        {"name": name, "step": step, "fpr": round(fpr, 4), "tpr": round(tpr, 4), "auc": auc_text(line.auc)}
        for name, line in lines.items()
        for step, (fpr, tpr) in enumerate(line.points[["fpr", "tpr"]].to_numpy().tolist())
    ]
    colours = {name: line.colour for name, line in lines.items()}
    return results.chart(charts.roc_curves(points, colours, [source_title(PANEL)], axes), aspect=0.8)


def _some_points(lines: Mapping[str, Line], columns: Mapping[str, str]) -> Table:
    rows = [
        [Cell(name, colour=line.colour), *(number(value, lambda exact: decimals(exact, 4)) for value in point)]
        for name, line in lines.items()
        for points in [line.points[list(columns)].dropna().to_numpy().tolist()]
        for point in points[:: len(points) // TABULATED_POINTS + 1]
    ]
    return Table([Column("Curve"), *(Column(title, numeric=True) for title in columns.values())], rows)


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


def _differences(results: Results, sources: list[str]) -> list[Figure]:
    as_published = not results.table("auc_comparisons")["paired"].all()
    clips, correction = (
        ("each on its own clips", "p is not corrected for the number of pairs.")
        if as_published
        else ("on the clips that both answered", pairs.HOLM)
    )
    how_to_read = f"The row's AUC less the column's, {clips}. D is that difference in standard errors; {correction}"
    title = "Which differences in AUC hold"
    return pairs.matrix(results, "auc", sources, title=title, how_to_read=how_to_read, as_text=auc_text)


def _one_against_rest(results: Results, sources: list[str]) -> list[Figure]:
    table = results.table("one_against_rest_roc")
    curves = dict(iter(table.groupby(["source", "label"])))
    sources = [source for source in sources if source in set(table["source"])]
    labels = [label for label in results.report.settings.labels if label in set(table["label"])]
    if not sources:
        return []

    def line(source: str, label: str, colour: str) -> Line:
        return Line(curves[source, label], colour, results.estimate(LABEL_AUC, source, detail=label).value)

    if len(sources) == 1:
        lines = {label: line(sources[0], label, classifier_colour(slot)) for slot, label in enumerate(labels)}
        panels = {source_title(sources[0]): lines}
    else:
        panels = {
            label: {source_title(s): line(s, label, results.colour(s)) for s in sources if (s, label) in curves}
            for label in labels
        }
    areas = Figure(
        "one-against-rest",
        "One label against the rest: AUC",
        "The chance that a label's share is larger on a clip with that reference label than on another clip, "
        "with its 95% interval. Only sources with a share for each label are listed.",
        Table(
            [Column("Source"), *(Column(label, numeric=True) for label in labels)],
            [
                [source_cell(results, s), *(results.estimate(LABEL_AUC, s, detail=of).cell(auc_text) for of in labels)]
                for s in sources
            ],
        ),
    )
    drawn = [
        Figure(
            f"one-against-rest-{place}",
            f"One-against-rest ROC: {name}",
            "The nearer to the top left, the better a label's share tells its clips from all the others.",
            _some_points(lines, {"fpr": "FPR", "tpr": "TPR"}),
            _chart(results, lines, LABEL_AXES),
            table_shown=False,
            half_width=True,
        )
        for place, (name, lines) in enumerate(panels.items(), 1)
    ]
    return [*(drawn if len(labels) <= MOST_LABEL_CHARTS else []), areas]
