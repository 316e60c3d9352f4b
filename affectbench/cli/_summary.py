"""A report as text for a terminal."""

from collections.abc import Iterator, Sequence
from math import isnan

import click
import pandas as pd

from affectbench.cli._terminal import printable
from evaluation.stats import Report
from evaluation.stats.report import ALL

UNDEFINED = "–"
PERCENT, DECIMAL = ".2%", "z.3f"
PROPORTIONS = ("raw_agreement", "panel_size_accuracy")
AGREEMENT = {
    "raw_agreement": "Raw agreement",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
}


def summary(report: Report) -> str:
    settings = report.settings
    counts = [f"{count:,} {name[:-1] if count == 1 else name}" for name, count in report.counts.items() if count]
    lines = [
        ", ".join(counts),
        f"Scored labels: {printable(', '.join(settings.labels)) or 'none'}",
        f"Reference: {settings.reference}. Method: {settings.method}. In brackets: 95% intervals.",
    ]
    for condition, rows in report.tables["leaderboard"].groupby("condition", sort=False):
        lines += _leaderboard(report, str(condition), rows)
    figures = report.figures
    for group in ("coders", "classifiers"):
        own = figures[(figures["source"] == group) & figures["statistic"].isin(AGREEMENT)]
        names = own["statistic"].map(AGREEMENT).where(own["detail"] == "", "  kappa: " + own["detail"])
        lines += _by_condition(f"Agreement among {group}", report, own, names)
    sizes = figures[figures["statistic"] == "panel_size_accuracy"].dropna(subset="value")
    lines += _by_condition("Accuracy of a panel, by its number of coders", report, sizes, sizes["detail"])
    similar = figures[figures["statistic"] == "confusion_similarity"].dropna(subset="value")
    lines += _by_condition("Similarity to the coders' errors (r)", report, similar, similar["source"])
    means = {f"{scale}_mean": scale for scale in settings.scales}
    rated = figures[figures["statistic"].isin(means) & (figures["detail"] == "")]
    lines += _by_condition("Mean ratings", report, rated, rated["statistic"].map(means))
    lines += _consensus(report)
    return "\n".join([*lines, ""])


def _leaderboard(report: Report, condition: str, table: pd.DataFrame) -> Iterator[str]:
    yield from _heading("Leaderboard" if condition == ALL else f"Leaderboard: {condition}")
    rows = [
        [
            str(row["rank"] or ""),
            row["source"],
            _with_interval(row["accuracy"], row["accuracy_low"], row["accuracy_high"], PERCENT),
            _number(row["balanced_accuracy"], PERCENT),
            _number(row["macro_f1"], DECIMAL),
            _with_interval(row["auc"], row["auc_low"], row["auc_high"], DECIMAL),
            _number(row["coverage"], PERCENT),
            " to ".join(map(str, sorted({row["best_rank"], row["worst_rank"]}))) if row["best_rank"] else "",
        ]
        for row in table.to_dict("records")
    ]
    titles = ["#", "Source", "Accuracy", "Balanced", "Macro F1", "AUC", "Coverage", "Possible ranks"]
    yield from _aligned([titles, *rows], left=1)
    for source, lacks in table[["source", "lacks"]].dropna().itertuples(index=False):
        yield printable(f"{source} lacks {lacks}, and is wrong on every such clip.")
    figures = report.figures
    shown = figures[(figures["condition"] == condition) & figures["statistic"].isin(["accuracy", "auc"])]
    yield from _reasons(shown, shown["source"])
    yield from _comparisons(report, condition)


def _comparisons(report: Report, condition: str) -> Iterator[str]:
    for name, title in (("accuracy", "accuracy"), ("auc", "AUC")):
        pairs = report.tables[f"{name}_comparisons"]
        p = pairs.loc[pairs["condition"] == condition, "p"].dropna()
        if len(p):
            yield f"Pairs of sources that differ in {title} at p < .05: {(p < 0.05).sum():,} of {len(p):,}."


def _by_condition(title: str, report: Report, figures: pd.DataFrame, names: pd.Series) -> Iterator[str]:
    """A row for each name, and a column for each condition."""
    if figures.empty:
        return
    rows: dict[str, dict[str, str]] = {}
    for name, row in zip(names, figures.to_dict("records"), strict=True):
        style = PERCENT if row["statistic"] in PROPORTIONS else DECIMAL
        rows.setdefault(name, {})[row["condition"]] = _with_interval(row["value"], row["low"], row["high"], style)
    body = [[name, *(cells.get(condition, "") for condition in report.conditions)] for name, cells in rows.items()]
    yield from _heading(title)
    yield from _aligned([["", *report.conditions], *body], left=0)
    yield from _reasons(figures, names.str.removeprefix("  kappa: "))


def _consensus(report: Report) -> Iterator[str]:
    labels = report.tables["labels"]
    rules = [rule for rule in ("majority", "weighted", "dawid_skene") if labels[f"{rule}_share"].count()]
    if not rules:
        return
    yield from _heading("Clips by consensus label")
    chosen = [column.removeprefix("votes:") for column in labels.columns if column.startswith("votes:")]
    rows = [[label, *(f"{(labels[rule] == label).sum():,}" for rule in rules)] for label in chosen]
    ties = ["(tied)", *(f"{labels[f'{rule}_tie'].sum():,}" for rule in rules)]
    yield from _aligned([["", *rules], *rows, ties], left=0)


def _reasons(figures: pd.DataFrame, names: pd.Series) -> Iterator[str]:
    undefined = figures["value"].isna()
    for reason, concerned in names[undefined].groupby(figures["note"][undefined], sort=False):
        yield printable(f"{UNDEFINED} {', '.join(concerned.unique())}: {reason}")


def _heading(text: str) -> list[str]:
    return ["", click.style(printable(text), bold=True)]


def _aligned(rows: Sequence[Sequence[str]], left: int) -> Iterator[str]:
    """The column numbered `left` is aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[i]) if i == left else cell.rjust(widths[i]) for i, cell in enumerate(row))
        yield printable("  ".join(cells).rstrip())


def _number(value: float, style: str) -> str:
    return UNDEFINED if isnan(value) else format(value, style)


def _with_interval(value: float, low: float, high: float, style: str) -> str:
    bounds = ", ".join(format(bound, style).rstrip("%") for bound in (low, high))
    return _number(value, style) + ("" if isnan(low) else f" [{bounds}]")
