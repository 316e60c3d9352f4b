"""Rating scales, decision times, clip durations and mixed emotions, for all coders and split by an attribute."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any
from urllib.parse import parse_qsl

import pandas as pd

from evaluation.figures import charts, gaps, scales
from evaluation.figures.parts import (
    Cell,
    Column,
    Content,
    Figure,
    Gap,
    Spec,
    Table,
    Tile,
    count,
    decimals,
    number,
    percent,
)
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, PALETTE
from evaluation.stats import ratings as measures
from evaluation.stats.report import ALL

NOTHING_RATED = Gap(
    "No ratings or times",
    "These judgements are labels alone. A round can also ask for confidence, genuineness or a second emotion, "
    "and it times every answer.",
    "Open a round",
    "rounds",
)
STATISTICS = {"mean": "Mean", "sd": "SD", "q1": "Lower quartile", "median": "Median", "q3": "Upper quartile"}
CHOSEN = "The label is the one that the coder chose."
QUARTILES = "Dots are medians and bars span the middle half"


@dataclass(frozen=True)
class SplitContent(Content):
    """The web page shows `on_page`, the figures of the chosen `split`. Files and shared reports show them all."""

    attributes: Sequence[str] = ()
    split: str = ""
    on_page: Sequence[Figure] = ()


@dataclass(frozen=True)
class Measure:
    """`centre` is what the chart's dots show: `mean` with one SD either way, `median` with quartiles, or `share`."""

    slug: str
    title: str
    reading: str
    axis: str
    centre: str
    counted: str = "Judgements"


MEASURES = {
    measures.FROM_START: Measure(
        "time-from-first-frame",
        "Decision time from the first frame",
        f"{QUARTILES}, by chosen label. Flagged trials are left out.",
        "Seconds",
        "median",
    ),
    measures.FROM_END: Measure(
        "time-from-clip-end",
        "Decision time from the clip's end",
        f"{QUARTILES}. This one is fair to long clips. Below 0, the clip was still playing.",
        "Seconds",
        "median",
    ),
    measures.DURATION: Measure(
        "duration", "Clip duration", f"{QUARTILES}, by majority label. Ties are left out.", "Seconds", "median", "Clips"
    ),
    measures.MIXED: Measure(
        "mixed", "Mixed emotions", "Judgements with more than one emotion, by the label chosen first.", "Share", "share"
    ),
}
MIXED_CLIPS = {
    measures.MIXED_FOR_ANY: "Mixed for at least one coder",
    measures.MIXED_FOR_MOST: "Mixed for most of their coders",
}


def content(results: Results) -> Content:
    if not results.report.counts["judgements"]:
        return Content(gaps=[gaps.NO_JUDGEMENTS])
    stored = [name for name in (measures.TABLE, measures.PRIVATE_TABLE) if name in results.stored.table_names]
    table = pd.concat(results.stored.table(name).assign(private=name != measures.TABLE) for name in stored)
    here = table[table["condition"] == results.condition]
    if here.empty:
        return Content(gaps=[NOTHING_RATED])
    scale_names = list(table.loc[table["measure"] == measures.RATING, "scale"].unique())
    attributes = sorted(set(here["attribute"]) - {""})
    figures = {"": [*scales.figures(results, scale_names), *_of_attribute(results, table, "", scale_names)]}
    for place, attribute in enumerate(attributes, start=1):
        figures[attribute] = [
            replace(figure, slug=f"{figure.slug}-split-{place}", title=f"{figure.title}, split by {attribute}")
            for figure in _of_attribute(results, table, attribute, scale_names)
        ]
    split = dict(parse_qsl(results.query)).get("split", "")
    split = split if split in figures else ""
    tiles = [*scales.tiles(results, scale_names), *_tiles(here[here["attribute"] == ""])]
    return SplitContent(tiles, [*chain(*figures.values())], attributes=attributes, split=split, on_page=figures[split])


def _tiles(rows: pd.DataFrame) -> list[Tile]:
    overall = rows[rows["label"] == ""].set_index("measure")
    tiles = []
    if measures.FROM_START in overall.index:
        median = number(overall["median"][measures.FROM_START], lambda seconds: f"{seconds:.2f} s")
        tiles.append(Tile("Decision time", median, "median, from the first frame"))
    if measures.MIXED in overall.index:
        tiles.append(Tile("Mixed emotions", number(overall["mean"][measures.MIXED], percent), "of judgements"))
    return tiles


def _of_attribute(results: Results, table: pd.DataFrame, attribute: str, scale_names: list[str]) -> list[Figure]:
    table = table[table["attribute"] == attribute]
    here = table[table["condition"] == results.condition]
    by_label = here.assign(name=here["label"].replace("", "All labels"))
    parts: list[tuple[Measure, str, pd.DataFrame]] = []
    for place, scale in enumerate(scale_names, start=1):
        title, reading = scale.capitalize(), "Dots are means and bars reach one SD either way."
        measure = Measure(f"scale-{place}-by-label", f"{title} by label", f"{reading} {CHOSEN}", title, "mean")
        if results.conditions and attribute:
            rows = table[(table["scale"] == scale) & (table["label"] == "")]
            by_condition = Measure(f"scale-{place}-by-condition", f"{title} by condition", reading, title, "mean")
            parts.insert(
                place - 1, (by_condition, "Condition", rows.assign(name=rows["condition"].replace(ALL, "All clips")))
            )
        parts.append((measure, "Label", by_label[by_label["scale"] == scale]))
    parts += [(measure, "Label", by_label[by_label["measure"] == name]) for name, measure in MEASURES.items()]
    clips = here[here["measure"].isin(list(MIXED_CLIPS))]
    reading = "Clips in which coders saw more than one emotion."
    mixed_clips = Measure("mixed-clips", "Clips with mixed emotions", reading, "Share", "share", "Clips")
    parts.append((mixed_clips, "Clips that are", clips.assign(name=clips["measure"].map(MIXED_CLIPS))))
    return [_figure(results, *part) for part in parts if len(part[2])]


def _figure(results: Results, measure: Measure, heading: str, table: pd.DataFrame) -> Figure:
    records: list[dict[Any, Any]] = table.to_dict("records")
    names = [*dict.fromkeys(row["name"] for row in records)]
    attribute, levels = records[0]["attribute"], [*dict.fromkeys(row["level"] for row in records)]
    records.sort(key=lambda row: names.index(row["name"]))
    shown, as_text = ({"mean": "Share"}, percent) if measure.centre == "share" else (STATISTICS, decimals)
    rows = [
        [
            Cell(row["name"]),
            *([Cell(row["level"])] if attribute else []),
            count(row["n"]),
            *(Cell("", "one value") if pd.isna(row[name]) else number(row[name], as_text) for name in shown),
        ]
        for row in records
    ]
    columns = [Column(heading), *([Column(attribute.capitalize())] if attribute else [])]
    columns += [Column(title, numeric=True) for title in (measure.counted, *shown.values())]
    private = bool(records[0]["private"])
    return Figure(
        measure.slug,
        measure.title,
        measure.reading + (" Shared reports leave this out: a group has under three coders." if private else ""),
        Table(columns, rows),
        results.chart(_chart(measure, records, levels)),
        table_shown=False,
        half_width=True,
        private=private,
    )


def _chart(measure: Measure, records: list[dict[Any, Any]], levels: list[str]) -> Spec:
    points = [_point(measure.centre, row) for row in records]
    axis = {
        "type": "quantitative",
        "scale": {"zero": measure.centre != "mean"},
        "axis": {"title": measure.axis, "format": ".0%" if measure.centre == "share" else "~f"},
    }
    bar = {"mean": "Mean ± SD", "median": "Quartiles", "share": "Out of"}[measure.centre]
    if levels == [""]:
        return charts.dots_and_whiskers(points, axis, bar=bar)
    return charts.grouped_dots(points, axis, dict(zip(levels, PALETTE, strict=False)), bar=bar)


def _point(centre: str, row: dict[Any, Any]) -> dict[str, Any]:
    value = row["median" if centre == "median" else "mean"]
    reach = row["sd"] if centre == "mean" and row["n"] > 1 else 0
    low, high = (row["q1"], row["q3"]) if centre == "median" else (value - reach, value + reach)
    text, interval = decimals(value), f"{decimals(low)} to {decimals(high)}"
    if centre == "share":
        text, interval = percent(value), f"{row['n']:,}"
    marks = {"name": row["name"], "group": row["level"], "colour": ACCENT, "shape": "circle"}
    return marks | {"value": value, "low": low, "high": high, "text": text, "interval": interval}
