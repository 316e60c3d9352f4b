"""Which labels each source mistakes for which."""

import pandas as pd
from django.utils.text import slugify

from evaluation.figures import charts
from evaluation.figures.heat_map import MOST_COLUMNS, heat_map
from evaluation.figures.leaderboard import source_cell, unscored
from evaluation.figures.parts import Cell, Column, Content, Figure, Table, Tile, decimals, percent
from evaluation.figures.results import Results, source_title
from evaluation.reports.clip_lists import CELL
from evaluation.stats.pooling import UNDETERMINED
from evaluation.stats.sources import AVERAGE_CODER, CLASSIFIER, PANEL

PER_LABEL = {
    "tpr": ("Sensitivity (TPR)", "Of the clips that have the label, the percentage to which the source gave it."),
    "ppv": ("Precision (PPV)", "Of the times that the source gave the label, the percentage that were right."),
    "tnr": ("Specificity (TNR)", "Of the clips with another label, the percentage to which it did not give this one."),
    "f1": ("F1", "The harmonic mean of sensitivity and precision, as a percentage."),
}


def content(results: Results) -> Content:
    confusions = results.table("confusions")
    matrices = {str(source): cells for source, cells in confusions.groupby("source") if cells["count"].any()}
    if not matrices:
        return Content(gaps=unscored(results))
    board = results.table("leaderboard")
    humans_first = board.sort_values("kind", key=lambda kind: ~kind.isin([AVERAGE_CODER, PANEL]), kind="stable")
    sources = [source for source in humans_first["source"] if source in matrices]
    settings = results.report.settings
    used = confusions.loc[confusions["count"] > 0, "given"]
    given = [
        label
        for label in confusions["given"].unique()
        if label in {*settings.labels, settings.escape, UNDETERMINED, *used}
    ]
    figures = [_matrix(results, place, source, matrices[source], given) for place, source in enumerate(sources, 1)]
    figures += [_per_label(results, statistic, sources) for statistic in PER_LABEL]
    classifiers = list(board.loc[board["kind"] == CLASSIFIER, "source"])
    if classifiers and AVERAGE_CODER in matrices:
        figures.insert(0, _similarity(results, classifiers))
    return Content(_tiles(confusions, classifiers), figures)


def leaves_one_out(results: Results) -> bool:
    return results.report.settings.reference != "intended" and results.estimate("accuracy", AVERAGE_CODER).defined


def _tiles(confusions: pd.DataFrame, classifiers: list[str]) -> list[Tile]:
    tiles = []
    for title, sources in (("Coders", [AVERAGE_CODER]), ("Classifiers", classifiers)):
        counts = confusions[confusions["source"].isin(sources)].groupby(["reference", "given"])["count"].sum()
        shares = (counts / counts.groupby("reference").transform("sum")).rename("share").reset_index()
        errors = shares[(shares["reference"] != shares["given"]) & (shares["share"] > 0)]
        worst = errors[errors["share"] == errors["share"].max()].to_numpy(dtype=object).tolist()
        if worst:
            actual, given, share = worst[0]
            caption = f"of {actual} taken for {given}" + (f", tied with {len(worst) - 1} more" if worst[1:] else "")
            tiles.append(Tile(f"{title}' likeliest error", Cell(percent(share), value=share), caption))
    return tiles


def _matrix(results: Results, place: int, source: str, cells: pd.DataFrame, given: list[str]) -> Figure:
    counts = {(actual, label): n for actual, label, n in cells[["reference", "given", "count"]].to_numpy(dtype=object)}
    totals = cells.groupby("reference", sort=False)["count"].sum()
    points, rows = [], []
    for actual, total in totals[totals > 0].items():
        row = [Cell(str(actual))]
        for label in given:
            n = counts[actual, label]
            share = n / total
            link = results.link("clip-lists", list=CELL, source=source, actual=str(actual), given=label) if n else ""
            row.append(Cell(f"{n:,}", f"{share:.1%}", link=link, value=n, more={"share": share}))
            text = "" if not n else "<1" if share < 0.005 else f"{100 * share:.0f}"
            point = {"row": actual, "column": label, "value": share, "text": text, "link": link}
            points.append(point | {"detail": f"{n:,} of {total:,} ({percent(share)})"})
        rows.append(row)
    left_out = " Counts are of leave-one-coder-out references." if leaves_one_out(results) else ""
    spec = heat_map(points, [row[0].text for row in rows], given, ("Reference", "Answer"))
    return Figure(
        slugify(f"confusions {place} {source[:40]}"),
        f"{source_title(source)}: confusions",
        f"Percent of each row's answers. The diagonal is right.{left_out}"
        + (" A cell opens its clips." if results.linked else ""),
        Table([Column("Reference"), *(Column(label, numeric=True) for label in given)], rows),
        results.chart(spec) if len(given) <= MOST_COLUMNS else None,
        table_shown=len(given) > MOST_COLUMNS,
        half_width=len(given) <= MOST_COLUMNS // 2,
    )


def _per_label(results: Results, statistic: str, sources: list[str]) -> Figure:
    labels = results.report.settings.labels
    estimates = {(s, label): results.estimate(statistic, s, detail=label) for s in sources for label in labels}
    points = [
        {
            "row": source_title(source),
            "column": label,
            "value": estimate.value if estimate.defined else 0,
            "text": f"{100 * estimate.value:.0f}" if estimate.defined else "n/a",
            "detail": f"{percent(estimate.value)} ({estimate.interval(percent)})"
            if estimate.defined
            else estimate.note,
        }
        for (source, label), estimate in estimates.items()
    ]
    rows = [[source_cell(results, s), *(estimates[s, label].cell(percent) for label in labels)] for s in sources]
    spec = heat_map(points, [source_title(source) for source in sources], labels, ("Source", "Label"))
    return Figure(
        f"{statistic}-by-label",
        *PER_LABEL[statistic],
        Table([Column("Source"), *(Column(label, numeric=True) for label in labels)], rows),
        results.chart(spec) if len(labels) <= MOST_COLUMNS else None,
        table_shown=len(labels) > MOST_COLUMNS,
        half_width=len(labels) <= MOST_COLUMNS // 2,
    )


def _similarity(results: Results, classifiers: list[str]) -> Figure:
    estimates = {source: results.estimate("confusion_similarity", source) for source in classifiers}
    ranked = sorted((s for s in classifiers if estimates[s].defined), key=lambda source: -estimates[source].value)
    points = [estimates[s].point(decimals, name=s, colour=results.colour(s), shape="circle") for s in ranked]
    rows = [[source_cell(results, s), estimates[s].cell(decimals)] for s in dict.fromkeys([*ranked, *classifiers])]
    start = -1 if any(point["low"] < 0 for point in points) else 0
    axis = charts.value_axis("Pearson r with the coders' errors", ".1f", start, 1)
    return Figure(
        "confusion-similarity",
        "Similarity to the humans' errors",
        "At 1, a classifier confuses the same pairs of labels as the average coder; at 0, its errors are unrelated. "
        "Whiskers are 95% intervals.",
        Table([Column("Classifier"), Column("Pearson r", numeric=True)], rows),
        results.chart(charts.dots_and_whiskers(points, axis, step=26)) if points else None,
        table_shown=len(points) < len(classifiers),
    )
