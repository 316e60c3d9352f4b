"""One classifier's frame scores over one clip, with a playhead that the page moves."""

from collections.abc import Mapping, Sequence

import numpy as np

from evaluation.figures import charts, theme
from evaluation.figures.parts import Cell, Column, Figure, Spec, Table, decimals, number

SPANS = 150  # a longer series keeps each label's lowest and highest score in each span
ROWS_SHOWN = 25


def timeline(
    slug: str,
    classifier: str,
    frames: np.ndarray,
    columns: Mapping[str, int],
    *,
    labels: Sequence[str],
    duration: float | None,
    simulated: bool,
    every_row: bool = False,
) -> Figure:
    """`frames` are as `read_frames` gives them, and `columns` says which of their scores to draw, under what name."""
    timed = bool(np.isfinite(frames["time"]).all())
    remarks = []
    if timed:
        frames = frames[frames["time"].argsort(kind="stable")]
        times = frames["time"]
        if duration and times[-1] > duration * 1.05 + 0.1:
            remarks.append("Its times run past the video's end, so they may not match what you see.")
    elif duration:
        times = np.arange(len(frames)) * duration / len(frames)
        remarks.append("Frames have no times in a known unit, so they are spread evenly.")
    else:
        times = np.arange(1.0, len(frames) + 1)
    if faceless := np.count_nonzero(~frames["face"]):
        remarks.append(f"Gaps: no face in {faceless:,} of {len(frames):,} frames.")
    if len(frames) > 2 * SPANS:
        remarks.append("Thinned, keeping the peaks.")
    scores = {name: np.where(frames["face"], frames["scores"][:, at], np.nan) for name, at in columns.items()}
    unit = "Seconds" if timed or duration else "Frame"
    shown = (
        np.linspace(0, len(times) - 1, len(times) if every_row else min(len(times), ROWS_SHOWN)).astype(int).tolist()
    )
    if len(shown) < len(times):
        remarks.append("The table is a sample; the CSV has all.")
    rows = [
        [
            number(times[row].item(), lambda time: f"{round(time, 3):g}"),
            *(_cell(values[row]) for values in scores.values()),
        ]
        for row in shown
    ]
    order = list(dict.fromkeys([*labels, *scores]))
    colours = {name: theme.PALETTE[order.index(name) % len(theme.PALETTE)] for name in scores}
    return Figure(
        slug,
        classifier,
        " ".join(["Scores by frame.", *remarks]),
        Table([Column(title, numeric=True) for title in (unit, *scores)], rows),
        theme.themed(_lines(times, scores, colours, unit, max(duration or 0, times[-1].item())), simulated=simulated),
        table_shown=False,
        private=True,
    )


def thinned(values: np.ndarray) -> np.ndarray:
    """The positions to draw: both ends, and in each span the extremes and a gap if it has one."""
    if len(values) <= 2 * SPANS:
        return np.arange(len(values))
    kept = [0, len(values) - 1]
    for span in np.array_split(np.arange(len(values)), SPANS):
        missing = np.isnan(values[span])
        present = span[~missing]
        kept += span[missing][:1].tolist()
        if len(present):
            kept += [present[values[present].argmin()], present[values[present].argmax()]]
    return np.unique(kept)


def _cell(score: np.floating) -> Cell:
    return Cell("", "no score") if np.isnan(score) else number(float(str(score)), decimals)  # without float32's tail


def _lines(
    times: np.ndarray, scores: Mapping[str, np.ndarray], colours: Mapping[str, str], unit: str, end: float
) -> Spec:
    points = [
        {
            "time": times[at].item(),
            "label": name,
            "score": None if np.isnan(values[at]) else round(values[at].item(), 4),
        }
        for name, values in scores.items()
        for at in thinned(values)
    ]
    x = charts.value_axis(unit, "~f", min(times[0].item(), 0), end or 1)
    y = charts.value_axis("Score", ".1f")
    y["axis"] |= {"values": [0, 0.5, 1]}
    scale = {"domain": list(colours), "range": list(colours.values())}
    lines = {
        "data": {"values": points},
        # A round cap shows a lone frame between two gaps as a dot.
        "mark": {"type": "line", "strokeWidth": 2, "strokeCap": "round", "invalid": "break-paths-show-domains"},
        "encoding": {
            "x": {"field": "time", **x},
            "y": {"field": "score", **y},
            "color": {"field": "label", "type": "nominal", "scale": scale},
        },
    }
    playhead = {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "color": theme.INK, "opacity": {"expr": "playhead < 0 ? 0 : 0.8"}, "aria": False},
        "encoding": {"x": {"datum": {"expr": "max(playhead, 0)"}, **x}},
    }
    return {"height": 110, "params": [{"name": "playhead", "value": -1}], "layer": [lines, playhead]}
