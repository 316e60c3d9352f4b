"""The accuracy and AUC of panels of every size, against the intended labels.

All that a panel's figures need is a small histogram: how many of its answers had each number of votes, and how
many of those were right. Histograms add up over clips, so those of the conditions give that of all clips.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from evaluation.stats.arrays import Floats, ratio
from evaluation.stats.context import Context
from evaluation.stats.findings import Estimate, Findings, typed_table
from evaluation.stats.panel_design import Design, Masks, design_of
from evaluation.stats.report import ALL
from evaluation.stats.sources import PANEL

TABLE = "panel_size"
COLUMNS = {
    "condition": "str",
    **dict.fromkeys(("size", "panels", "clips"), "int64"),
    **dict.fromkeys(("exact", "crossed"), "bool"),
    **dict.fromkeys(("accuracy", "accuracy_sd", "auc", "auc_sd"), "float64"),
}
CELLS_AT_ONCE = 500_000
NO_INTERVAL = "This is a mean over panels. Their SD is in the table `panel_size`."
NO_AUC = "No panel of this size has both right and wrong answers: there is nothing to separate."

# For each number of votes cast on a clip: right answers and all answers, by panel and by votes for the answer.
Histogram = dict[int, Floats]


@dataclass
class _Tally:
    """Of the panels of one size. `every_label` has a point for each label voted for, as the published ROC does."""

    winners: Histogram = field(default_factory=dict)
    every_label: Histogram = field(default_factory=dict)


def analyse(context: Context, findings: Findings) -> None:
    rows = []
    for condition, design, tallies in _tallied(context) if context.reference.name == "intended" else ():
        clips = len(design.intended)
        for size, tally in tallies.items():
            accuracies = _accuracy(tally.winners)
            accuracy, auc = _spread(accuracies), _spread(_auc(tally.every_label or tally.winners))
            rows.append((condition, size, len(accuracies), clips, design.exact, bool(design.coders), *accuracy, *auc))
            for name, (mean, _) in (("panel_size_accuracy", accuracy), ("panel_size_auc", auc)):
                notes = {"why": NO_AUC, "no_interval": NO_INTERVAL}
                findings.add(name, condition, PANEL, Estimate(mean), n=clips, detail=str(size), **notes)
    findings.tables[TABLE] = typed_table(rows, COLUMNS)


def _tallied(context: Context) -> Iterator[tuple[str, Design, dict[int, _Tally]]]:
    data, seed = context.data, context.settings.seed
    designs = {name: design_of(data, clips, np.random.default_rng(seed)) for name, clips in data.conditions.items()}
    whole = designs.pop(ALL)
    if whole is None:
        return
    parts = {name: design for name, design in designs.items() if design}
    adds_up = whole.exact and all(part.coders == whole.coders for part in parts.values())
    adds_up &= sum(len(part.intended) for part in parts.values()) == len(whole.intended)
    overall = {size: _Tally() for size in range(1, whole.seats + 1)} if adds_up else _tally(whole, context)
    for name, part in parts.items():
        tallies = _tally(part, context)
        for size, tally in tallies.items() if adds_up else ():
            _add(overall[size].winners, tally.winners)
            _add(overall[size].every_label, tally.every_label)
        yield name, part, tallies
    yield ALL, whole, overall


def _add(total: Histogram, part: Histogram) -> None:
    for cast, counts in part.items():
        total[cast] = total[cast] + counts if cast in total else counts


def _tally(design: Design, context: Context) -> dict[int, _Tally]:
    panels = design.panels(np.random.default_rng([context.settings.seed, 1]))
    tallies = {size: _Tally() for size in panels}
    own = design.intended, np.arange(len(design.intended))
    right, wrong, seated = design.chose[own], design.chose.copy(), np.bitwise_or.reduce(design.chose)
    wrong[own] = 0
    absent = seated ^ seated.dtype.type(2**design.seats - 1)
    rivals = np.sort(wrong[: context.data.scored], axis=0)[::-1]

    # Clips are taken in groups with the same number of labels, so that no work goes on labels nobody chose.
    groups = 2 * np.count_nonzero(rivals, axis=0) + (absent > 0)
    for group in np.unique(groups):
        here = groups == group
        labels = np.vstack([right[here], rivals[: group // 2, here]])
        for size, masks in panels.items():
            _add(tallies[size].winners, _histogram(labels, absent[here], masks, size))
    if context.published:
        for voters, credit in ((right[None], 1), (wrong, 0)):
            for complete in (absent == 0, absent > 0):
                label, clip = np.nonzero((voters > 0) & complete)
                for size, masks in panels.items() if len(clip) else ():
                    points = _histogram(voters[label, clip][None], absent[clip], masks, size)
                    for counts in points.values():
                        counts[0] *= credit
                    _add(tallies[size].every_label, points)
    return tallies


def _histogram(labels: Masks, absent: Masks, panels: Masks, size: int) -> Histogram:
    """`labels` is labels by clips, the right one first. A tie among t labels that includes it earns 1/t."""
    ties, gaps = len(labels) + 1, min(int(np.bitwise_count(absent).max()), size) + 1
    bins = gaps * (size + 1) * ties
    counts = np.zeros(len(panels) * bins, dtype=np.intp)
    offsets = np.arange(len(panels)) * bins
    step = max(CELLS_AT_ONCE // len(panels), 1)
    for start in range(0, len(absent), step):
        votes = np.bitwise_count(labels[:, start : start + step, None] & panels)
        top = votes.max(axis=0)
        cell = top * np.min_scalar_type(bins).type(ties)
        if len(labels) > 1:
            leading = (votes == top).view(np.uint8)
            cell += leading.sum(axis=0, dtype=np.uint8) * leading[0]
        else:
            cell += 1
        if gaps > 1:
            cell += np.bitwise_count(absent[start : start + step, None] & panels) * cell.dtype.type(bins // gaps)
        counts += np.bincount((cell + offsets).ravel(), minlength=len(counts))
    weights = np.array([np.append(0, 1 / np.arange(1, ties)), np.ones(ties)])
    summed = (weights @ counts.reshape(-1, ties).T).reshape(2, len(panels), gaps, size + 1)
    return {size - gap: summed[:, :, gap, : size - gap + 1] for gap in range(gaps)}


def _accuracy(histogram: Histogram) -> Floats:
    """A clip with no vote for a scored label is wrong. One that nobody on the panel judged is not counted."""
    judged = [counts for cast, counts in histogram.items() if cast]
    return ratio(sum(part[0, :, 1:].sum(axis=1) for part in judged), sum(part[1].sum(axis=1) for part in judged))


def _auc(histogram: Histogram) -> Floats:
    shares = np.concatenate([np.arange(1, cast + 1) / max(cast, 1) for cast in histogram])
    right, answers = np.concatenate([counts[:, :, 1:] for counts in histogram.values()], axis=2)
    wrong, beats = answers - right, (np.sign(shares[:, None] - shares) + 1) / 2
    return ratio(((right @ beats) * wrong).sum(axis=1), right.sum(axis=1) * wrong.sum(axis=1))


def _spread(values: Floats) -> tuple[float, float]:
    """The mean and SD over the panels that have a value."""
    values = values[~np.isnan(values)]
    return (float(values.mean()), float(values.std())) if len(values) else (np.nan, np.nan)
