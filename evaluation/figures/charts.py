"""Vega-Lite specs. Users' text goes into data and domains only, never into a field name or an expression."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Any

from evaluation.figures.parts import Spec
from evaluation.figures.theme import FAINT, GRID, INK, MUTED, PAPER

Rows = Sequence[Mapping[str, Any]]
INTERVAL = "95% interval"
SHAPES = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "triangle-right")


def value_axis(title: str, number_format: str, low: float = 0, high: float = 1) -> Spec:
    return {
        "type": "quantitative",
        "scale": {"domain": [low, high], "nice": False, "zero": False},
        "axis": {"title": title, "format": number_format},
    }


def dots_and_whiskers(
    rows: Rows, axis: Spec, *, line_at: Mapping[str, Any] | None = None, step: int = 32, bar: str = INTERVAL
) -> Spec:
    """A row for each `name`, in its `colour` and `shape`, with its value written in the margin."""
    marked = {"color": {"field": "colour", "type": "nominal", "scale": None}, "tooltip": _tooltip(bar, "name")}
    shape = {"shape": {"field": "shape", "type": "nominal", "scale": None}}
    beside = {"type": "text", "x": "width", "dx": 12, "align": "left", "fontWeight": 600, "aria": False}
    y = {"y": _names(rows, grid=True)}
    layers = [
        _whiskers(axis, y | marked),
        _dots(axis, y | marked | shape, size=130),
        {"mark": beside, "encoding": y | {"text": {"field": "text"}}},
    ]
    lines = _line_to_beat(line_at, axis) if line_at else []
    return {"data": {"values": rows}, "height": {"step": step}, "layer": [*lines, *layers]}


def kappa_axis(points: list[Spec]) -> Spec:
    """From 0, or from the tenth below the lowest whisker where that is negative."""
    return value_axis("Fleiss' kappa", ".1f", min(floor(min(point["low"] for point in points) * 10) / 10, 0))


def grouped_dots(
    rows: Rows, axis: Spec, groups: Mapping[str, str], *, own_colours: bool = False, bar: str = INTERVAL
) -> Spec:
    """For each `name`, a dot and whisker for each `group`. Groups differ in shape, and in colour or in fill."""
    domain = list(groups)
    by_group = {"field": "group", "type": "nominal"}
    colour = (
        {"field": "colour", "type": "nominal", "scale": None}
        if own_colours
        else by_group | {"scale": {"domain": domain, "range": list(groups.values())}}
    )
    placed = {
        "y": _names(rows, paddingInner=0.38, paddingOuter=0.19),
        "yOffset": by_group | {"scale": {"domain": domain}},
        "color": colour,
        "tooltip": _tooltip(bar, "name", "group"),
    }
    filled_then_hollow = {"expr": f"datum.index % 2 ? 'transparent' : '{FAINT}'"}
    legend = {"legend": {"symbolFillColor": filled_then_hollow, "symbolStrokeColor": FAINT}} if own_colours else {}
    marked = {
        "shape": by_group | {"scale": {"domain": domain, "range": SHAPES}} | legend,
        "fillOpacity": by_group | {"scale": {"domain": domain, "range": [1, 0] if own_colours else [1]}},
        "stroke": colour,
    }
    backing = _dots(axis, placed | {"color": {"value": PAPER}}, size=70)  # hides the whisker in a hollow dot
    stripes = {
        "data": {"values": [{"name": name} for name in _order(rows)[::2]]},
        "mark": {"type": "bar", "color": GRID, "opacity": 0.35, "height": 19 * len(groups), "aria": False},
        "encoding": {"y": placed["y"], "x": {"value": 0}, "x2": {"value": "width"}},
    }
    return {
        "data": {"values": rows},
        "height": 20 * max(len(groups), 2) * len(_order(rows)),
        "layer": [stripes, _whiskers(axis, placed), backing, _dots(axis, placed | marked, size=90)],
    }


def grouped_bars(rows: Rows, title: str, groups: Mapping[str, str]) -> Spec:
    by_group = {"field": "group", "type": "nominal"}
    colours = {"scale": {"domain": list(groups), "range": list(groups.values())}}
    return {
        "data": {"values": rows},
        "height": (14 + 14 * len(groups)) * len(_order(rows)),
        "encoding": {
            "y": _names(rows),
            "yOffset": by_group | {"scale": {"domain": list(groups)}},
            "x": {"field": "value", "type": "quantitative", "axis": {"title": title, "labels": False, "grid": False}},
        },
        "layer": [
            {
                "mark": {"type": "bar", "cornerRadiusEnd": 3},
                "encoding": {"color": by_group | colours | ({} if len(groups) > 1 else {"legend": None})},
            },
            {
                "mark": {"type": "text", "align": "left", "dx": 6, "aria": False},
                "encoding": {"text": {"field": "value", "format": ",d"}},
            },
        ],
    }


def roc_curves(points: Rows, colours: Mapping[str, str], dashed: Sequence[str], titles: tuple[str, str]) -> Spec:
    """Points have `name`, `step`, `fpr`, `tpr` and `auc`. A click on the legend picks a curve out."""
    x, y = (value_axis(title, ".1f") for title in titles)
    place = {"x": {"field": "fpr", **x}, "y": {"field": "tpr", **y}}
    by_name, names = {"field": "name", "type": "nominal"}, list(colours)
    chance = {
        "data": {"values": [{"fpr": 0, "tpr": 0}, {"fpr": 1, "tpr": 1}]},
        "mark": {"type": "line", "color": FAINT, "strokeWidth": 1, "strokeDash": [2, 4], "aria": False},
        "encoding": place,
    }
    dashes = [[6, 3] if name in dashed else [1, 0] for name in names]
    curves = {
        "params": [{"name": "picked", "select": {"type": "point", "fields": ["name"]}, "bind": "legend"}],
        "mark": {"type": "line", "strokeWidth": 2, "strokeJoin": "round"},
        "encoding": place
        | {
            "order": {"field": "step", "type": "quantitative"},
            "color": by_name
            | {
                "scale": {"domain": names, "range": list(colours.values())},
                "legend": {"orient": "bottom", "symbolType": "stroke", "symbolStrokeWidth": 3},
            },
            "strokeDash": by_name | {"scale": {"domain": names, "range": dashes}, "legend": None},
            "opacity": {"condition": {"param": "picked", "value": 1}, "value": 0.15},
            "tooltip": [{"field": "name", "title": "Curve"}, {"field": "auc", "title": "AUC"}],
        },
    }
    return {"data": {"values": points}, "width": 480, "height": 420, "layer": [chance, curves]}


def _order(rows: Rows) -> list[str]:
    return list(dict.fromkeys(row["name"] for row in rows))


def _names(rows: Rows, *, grid: bool = False, **scale: float) -> Spec:
    axis = {"title": None, "grid": grid, "gridDash": [1, 3]}
    return {"field": "name", "type": "nominal", "scale": {"domain": _order(rows), **scale}, "axis": axis}


def _tooltip(bar: str, *names: str) -> list[Spec]:
    titles = {"name": "For", "group": "Group", "text": "Value", "interval": bar}
    return [{"field": field, "title": titles[field]} for field in (*names, "text", "interval")]


def _whiskers(axis: Spec, encoding: Spec) -> Spec:
    return {
        "mark": {"type": "rule", "strokeWidth": 3, "strokeCap": "round", "opacity": 0.5, "aria": False},
        "encoding": encoding | {"x": {"field": "low", **axis}, "x2": {"field": "high"}},
    }


def _dots(axis: Spec, encoding: Spec, *, size: int) -> Spec:
    return {
        "mark": {"type": "point", "filled": True, "size": size, "opacity": 1, "stroke": PAPER, "strokeWidth": 1.5},
        "encoding": encoding | {"x": {"field": "value", **axis}},
    }


def _line_to_beat(row: Mapping[str, Any], axis: Spec) -> list[Spec]:
    shared = {"data": {"values": [row]}, "encoding": {"x": {"field": "value", **axis}}}
    caption = {"type": "text", "y": 0, "dy": -8, "color": MUTED, "fontSize": 11, "text": row["name"], "aria": False}
    rule = {"type": "rule", "color": INK, "opacity": 0.55, "strokeDash": [4, 4], "aria": False}
    return [shared | {"mark": rule}, shared | {"mark": caption}]
