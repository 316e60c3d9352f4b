"""The panel-size curve, and its answer to “how many coders do I need?”."""

from typing import Any

import pandas as pd

from evaluation.figures import charts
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
    percent,
    undefined,
)
from evaluation.figures.results import Format, Results
from evaluation.figures.theme import ACCENT, INK, PAPER
from evaluation.stats.panel_size import NO_AUC, TABLE
from foundation.words import counted

CLOSE_ENOUGH = 0.02
TIES = "Unlike on the leaderboard, a tie earns part credit."
NO_INTENDED_LABELS = Gap(
    "No panel-size curve",
    "It scores panels against the clips' intended labels, so those must be the reference. "
    "Against their own consensus, larger panels would be right by definition.",
)
ONE_CODER = Gap("No panel-size curve", "It needs two or more coders on most clips.")


def content(results: Results) -> Content:
    curve = results.table(TABLE)
    if len(curve) < 2:
        return Content(gaps=[ONE_CODER if len(curve) else NO_INTENDED_LABELS])
    needed, sentence = advice(curve)
    enough = Cell(f"{needed} or more" if needed >= len(curve) else str(needed), value=needed)
    figures = [
        _figure(results, curve, "accuracy", "How many coders do I need?", f"{sentence} {TIES}", needed),
        _figure(results, curve, "auc", "AUC by panel size", _auc_reading(results), None),
    ]
    return Content([Tile("Coders needed", enough, "on each clip, going by accuracy")], figures)


def advice(curve: pd.DataFrame) -> tuple[int, str]:
    """The smallest panel that comes close to the most accurate one, and a sentence that says so."""
    if len(curve) == 2:
        return 3, "Try three a clip or more: two cannot show what a panel gains, as their every disagreement is a tie."
    accuracy = curve.set_index("size")["accuracy"]
    needed, best = int(accuracy.index[accuracy >= accuracy.max() - CLOSE_ENOUGH][0]), int(accuracy.argmax()) + 1
    reached = f"{accuracy[needed]:.1%}"
    if needed == len(curve):
        return needed, f"At least {needed} a clip: accuracy is still rising there, at {reached}, so more may help."
    if needed == best:
        return (
            needed,
            f"{counted(needed, 'coder')} a clip will do: no larger panel beats their {reached} accuracy.",
        )
    return needed, (
        f"{counted(needed, 'coder')} a clip will do: accuracy is then {reached}, "
        f"within {CLOSE_ENOUGH * 100:.0f} points of the {accuracy[best]:.1%} of {best} coders."
    )


def _auc_reading(results: Results) -> str:
    points = "every label voted for" if results.report.settings.method == "published" else "each clip's winning label"
    return f"How well the share of votes for {points} tells right from wrong. It is no guide to the number of coders."


def _figure(results: Results, curve: pd.DataFrame, name: str, title: str, reading: str, needed: int | None) -> Figure:
    measure, as_text, ticks = ("Accuracy", percent, ".0%") if name == "accuracy" else ("AUC", auc_text, ".2f")
    rows, points = [], []
    for size, panels, mean, sd in curve[["size", "panels", name, f"{name}_sd"]].itertuples(index=False):
        rows.append([count(size), *_mean_and_sd(mean, sd, as_text), count(panels)])
        if pd.notna(mean):
            band = {"low": max(mean - sd, 0), "high": min(mean + sd, 1)}
            points.append({"size": size, "value": mean, **band, "text": as_text(mean), "sd": as_text(sd)})
    first = curve.iloc[0]
    if first["exact"]:
        basis = f"all {counted(curve['panels'].sum(), 'panel')}"
    else:
        basis = "seeded samples of " + ("panels" if first["crossed"] else "each clip's judgements")
    columns = [Column("Coders"), *(Column(text, numeric=True) for text in (f"Mean {measure}", "SD", "Panels"))]
    return Figure(
        f"panel-size-{name}",
        title,
        f"{reading} Mean ± SD over {basis}, on {counted(first['clips'], 'clip')}.",
        Table(columns, rows),
        results.chart(_curve(points, len(curve), measure, ticks, needed)) if points else None,
        table_shown=not points,
        half_width=True,
    )


def _mean_and_sd(mean: float, sd: float, as_text: Format) -> list[Cell]:
    if pd.isna(mean):
        return [undefined(NO_AUC), Cell("")]
    return [Cell(as_text(value), value=value) for value in (mean, sd)]


def _curve(points: list[dict[str, Any]], sizes: int, measure: str, ticks: str, needed: int | None) -> Spec:
    x = charts.value_axis("Coders on the panel", "d", 0.5, sizes + 0.5)
    x["axis"] |= {"grid": False, "values": list(range(1, sizes + 1, 1 + sizes // 17)), "tickCount": sizes}
    y = {"type": "quantitative", "scale": {"zero": False}, "axis": {"title": measure, "format": ticks}}
    mean = {"y": {"field": "value", **y}}
    titles = {"size": "Coders", "text": measure, "sd": "SD"}
    layers: list[Spec] = [
        {
            "mark": {"type": "area", "color": ACCENT, "opacity": 0.15, "aria": False},
            "encoding": {"y": {"field": "low", **y}, "y2": {"field": "high"}},
        },
        {"mark": {"type": "line", "color": ACCENT, "strokeWidth": 2, "aria": False}, "encoding": mean},
        {
            "mark": {"type": "point", "filled": True, "color": ACCENT, "stroke": PAPER, "size": 60, "opacity": 1},
            "encoding": mean | {"tooltip": [{"field": field, "title": title} for field, title in titles.items()]},
        },
    ]
    if needed:
        here = {"data": {"values": [point for point in points if point["size"] == needed]}}
        ring = {"type": "point", "color": INK, "size": 190, "strokeWidth": 1.5, "opacity": 1, "aria": False}
        layers.append(here | {"mark": ring, "encoding": mean})
    return {"data": {"values": points}, "height": 260, "encoding": {"x": {"field": "size", **x}}, "layer": layers}
