"""Coder against coder. It names coders, so it is private."""

from typing import Any

import pandas as pd

from evaluation.figures.parts import Cell, Column, Figure, Spec, Table, count, decimals, number, percent, undefined
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, INK, PAPER
from evaluation.stats.agreement import UNANIMOUS
from evaluation.stats.coder_pairs import FEWEST_SHARED_CLIPS, MOST_PAIRS_KEPT, TABLE

MOST_CODERS_DRAWN = 30
MOST_CODERS_ANNOTATED = 16
PAIRS_LISTED = 20


def figures(results: Results) -> list[Figure]:
    if TABLE not in results.stored.table_names or (pairs := results.table(TABLE)).empty:
        return []
    coders = sorted({*pairs["first"], *pairs["second"]})
    drawn = len(pairs) < MOST_PAIRS_KEPT and 2 < len(coders) <= MOST_CODERS_DRAWN and pairs["kappa"].notna().any()
    reading = f"Cohen's kappa for pairs who share {FEWEST_SHARED_CLIPS} clips or more. "
    if drawn:
        reading += "A faint row and column mark a coder who sees things differently."
    elif len(pairs) > PAIRS_LISTED:
        reading += f"These {PAIRS_LISTED} pairs agree least."
    rows = [
        [Cell(first), Cell(second), count(clips), number(raw, percent), _kappa(kappa)]
        for _, first, second, clips, raw, kappa in (pairs if drawn else pairs.head(PAIRS_LISTED)).to_numpy().tolist()
    ]
    numbers = [Column(title, numeric=True) for title in ("Shared clips", "Raw agreement", "Cohen's kappa")]
    return [
        Figure(
            "coder-pairs",
            "Coder against coder",
            reading.strip(),
            Table([Column("Coder"), Column("Other coder"), *numbers], rows),
            results.chart(_matrix(pairs.dropna(subset="kappa"), coders)) if drawn else None,
            table_shown=not drawn,
            private=True,
        )
    ]


def _kappa(value: float) -> Cell:
    return undefined(UNANIMOUS) if pd.isna(value) else number(value)


def _matrix(pairs: pd.DataFrame, coders: list[str]) -> Spec:
    cells: list[dict[str, Any]] = [
        {"row": row, "column": column, "kappa": kappa, "text": decimals(kappa), "clips": clips}
        for first, second, kappa, clips in pairs[["first", "second", "kappa", "clips"]].to_numpy().tolist()
        for row, column in ((first, second), (second, first))
    ]
    names = {"type": "nominal", "scale": {"domain": coders}}
    low = pairs["kappa"].min()
    high = max(pairs["kappa"].max(), low + 0.2)  # so that trifling differences do not look large
    shade = {"field": "kappa", "type": "quantitative", "scale": {"domain": [low, high], "range": [0.04, 0.6]}}
    titles = {"row": "Coder", "column": "Other coder", "text": "Cohen's kappa", "clips": "Shared clips"}
    layers: list[Spec] = [
        {
            "mark": {"type": "rect", "color": ACCENT, "stroke": PAPER, "strokeWidth": 2, "cornerRadius": 3},
            "encoding": {
                "fillOpacity": shade | {"legend": None},
                "tooltip": [{"field": field, "title": title} for field, title in titles.items()],
            },
        }
    ]
    if len(coders) <= MOST_CODERS_ANNOTATED:
        if_there_is_room = {"expr": f"width > {28 * len(coders)} ? 1 : 0"}
        text = {"type": "text", "color": INK, "fontSize": 11, "opacity": if_there_is_room, "aria": False}
        layers.append({"mark": text, "encoding": {"text": {"field": "text"}}})
    return {
        "data": {"values": cells},
        "height": 26 * len(coders),
        "encoding": {
            "x": {"field": "column", **names, "axis": {"title": None, "labelAngle": -45, "labelOverlap": True}},
            "y": {"field": "row", **names, "axis": {"title": None}},
        },
        "layer": layers,
    }
