"""The look that all charts share. Specs are light; `usermeta` tells the browser what to swap in the dark."""

from evaluation.figures.parts import Spec

INK, MUTED, FAINT, GRID, PAPER, ACCENT = "#181c25", "#586070", "#8b93a1", "#e6e8ed", "#ffffff", "#2557d6"
WARNING = "#7d4e00"
# Okabe and Ito's colour-blind-safe set, then three from Paul Tol's muted one.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255")
IN_THE_DARK = {
    INK: "#e7e9ee",
    MUTED: "#a2aab9",
    GRID: "#2c313c",
    PAPER: "#191c23",
    ACCENT: "#8db0ff",
    WARNING: "#f0c36d",
    "#0072b2": "#2b86d1",
    "#56b4e9": "#8fd3f7",
    "#332288": "#8f7ff0",
    "#882255": "#c2477f",
}
CONFIG = {
    "font": "Inter, Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": GRID,
        "labelColor": MUTED,
        "labelFontSize": 12,
        "labelPadding": 8,
        "labelFlush": False,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": 500,
        "titlePadding": 10,
    },
    "axisYDiscrete": {"labelColor": INK, "labelFontSize": 13, "labelLimit": 220, "labelPadding": 12},
    "axisQuantitative": {"tickCount": 6},
    "legend": {
        "orient": "top",
        "title": None,
        "labelColor": INK,
        "labelFontSize": 12,
        "labelLimit": 200,
        "columns": 3,
        "symbolOpacity": 1,
        "columnPadding": 16,
        "rowPadding": 5,
    },
    "text": {"color": INK, "fontSize": 12},
    "title": {"color": WARNING, "fontSize": 11, "fontWeight": 600, "anchor": "end", "orient": "bottom"},
}
ON_A_PHONE = {
    "axisYDiscrete": {"labelFontSize": 11, "labelLimit": 104, "labelPadding": 6},
    "axisQuantitative": {"tickCount": 3, "labelSeparation": 6},
    "legend": {"columns": 2, "labelLimit": 104, "labelFontSize": 11, "columnPadding": 8},
    "text": {"fontSize": 11},
}


def classifier_colour(slot: int) -> str:
    return PALETTE[slot % len(PALETTE)]


def themed(spec: Spec, *, simulated: bool, aspect: float | None = None) -> Spec:
    """A complete chart. With an `aspect`, the browser keeps its height at that share of its width."""
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "width": 640,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "background": PAPER,
        "padding": 2,
        "config": CONFIG,
        "usermeta": {"dark": IN_THE_DARK, "narrow": ON_A_PHONE, "aspect": aspect},
        **({"title": "Simulated data"} if simulated else {}),
        **spec,
    }
