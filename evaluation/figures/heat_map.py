"""A grid of shares, shaded from the paper's colour to the accent, so that it also reads in the dark and in grey."""

from collections.abc import Sequence

from evaluation.figures.charts import Rows
from evaluation.figures.parts import Spec
from evaluation.figures.theme import ACCENT, INK, PAPER

MOST_COLUMNS = 24
DARK_FROM = 0.7


def heat_map(cells: Rows, rows: Sequence[str], columns: Sequence[str], titles: tuple[str, str]) -> Spec:
    """Cells have `row`, `column`, `value` from 0 to 1, `text`, `detail` and perhaps `link`. `titles` are y and x."""
    linked = any(cell.get("link") for cell in cells)
    shared = {
        "y": {
            "field": "row",
            "type": "nominal",
            "scale": {"domain": list(rows), "paddingInner": 0.06},
            "axis": {"title": None if titles[0] == "Source" else titles[0], "labelPadding": 8},
        },
        "x": {
            "field": "column",
            "type": "nominal",
            "scale": {"domain": list(columns), "paddingInner": 0.05},
            "axis": {"title": titles[1], "labelAngle": -40, "labelColor": INK, "labelLimit": 110, "labelPadding": 4},
        },
        "tooltip": [
            {"field": "row", "title": titles[0]},
            {"field": "column", "title": titles[1]},
            {"field": "detail", "title": "Value"},
        ],
        **({"href": {"field": "link"}} if linked else {}),
    }
    shade = {"field": "value", "type": "quantitative", "scale": {"domain": [0, 1], "range": [0.04, 1]}, "legend": None}
    ink = {"condition": {"test": f"datum.value >= {DARK_FROM}", "value": PAPER}, "value": INK}
    return {
        "data": {"values": cells},
        "width": min(160 + 52 * len(columns), 900),
        "height": 32 * len(rows),
        "encoding": shared,
        "layer": [
            {"mark": {"type": "rect", "color": ACCENT, "cornerRadius": 3}, "encoding": {"fillOpacity": shade}},
            {"mark": {"type": "text", "aria": False}, "encoding": {"text": {"field": "text"}, "color": ink}},
        ],
    }
