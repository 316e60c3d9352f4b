"""Whether a classifier makes the humans' mistakes: Pearson's r between the errors in their confusion matrices."""

import numpy as np

from evaluation.stats import intervals
from evaluation.stats.arrays import Codes, Floats, crosstab, ratio, renumber
from evaluation.stats.context import Context
from evaluation.stats.findings import Estimate, Findings
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, CLASSIFIER, Answers

FEWEST_CELLS = 3
# Beyond this, units are left out a group at a time, which bounds the matrices held in memory.
MOST_GROUPS = 200
WHY = "Both this source and the coders need three or more possible errors, not all equally frequent."


def analyse(context: Context, findings: Findings) -> None:
    data = context.data
    machines = [source for source in context.sources if source.kind in (CLASSIFIER, AVERAGE_CLASSIFIER)]
    coders = next((source for source in context.sources if source.kind == AVERAGE_CODER), None)
    if coders is None or not machines:
        return
    for condition, clips in data.conditions.items():
        humans = coders.answers.within(clips)
        units = intervals.sampling_units(data.subject, humans.clip)
        group, groups = np.full(len(data.clips), MOST_GROUPS), min(units.size, MOST_GROUPS)
        group[humans.clip] = units.code % MOST_GROUPS
        human_errors, judged = _errors(humans, group, groups, data.scored), renumber(humans.clip)[1]
        for source in machines:
            errors = _errors(source.answers.within(clips), group, groups, data.scored)
            estimate = _estimate(_correlation(errors, human_errors))
            findings.add("confusion_similarity", condition, source.name, estimate, n=judged, why=WHY)


def _errors(answers: Answers, group: Codes, groups: int, scored: int) -> Floats:
    """The row-normalised cells off the diagonal: of all judged clips, then without each group of them."""
    cell = answers.reference * (scored + 1) + np.minimum(answers.given, scored)
    row = np.minimum(group[answers.clip], groups)  # the last row gathers the clips that nobody judged
    counts = crosstab(row, cell, (groups + 1, scored * (scored + 1)), answers.weight)[:groups]
    total = counts.sum(axis=0, keepdims=True)
    matrices = np.vstack([total, total - counts]).reshape(groups + 1, scored, scored + 1)
    shares = ratio(matrices, matrices.sum(axis=2, keepdims=True))
    return shares[:, :, :scored][:, ~np.eye(scored, dtype=bool)]


def _correlation(first: Floats, second: Floats) -> Floats:
    """Row by row, over the cells that are defined."""
    defined = ~np.isnan(first + second)
    cells = defined.sum(axis=1, keepdims=True)

    def centred(values: Floats) -> Floats:
        mean = ratio(np.where(defined, values, 0).sum(axis=1, keepdims=True), cells)
        return np.where(defined, values - mean, 0)

    x, y = centred(first), centred(second)
    xx, yy = (x * x).sum(axis=1), (y * y).sum(axis=1)
    varied = (np.minimum(xx, yy) > intervals.NEGLIGIBLE_VARIANCE) & (cells[:, 0] >= FEWEST_CELLS)
    return np.clip(ratio((x * y).sum(axis=1), np.sqrt(xx * yy) * varied), -1, 1)


def _estimate(correlations: Floats) -> Estimate:
    """The logit of (r + 1) / 2 is Fisher's z, doubled."""
    halved = (correlations[:, None] + 1) / 2
    low, high = intervals.logit_interval(halved[0], intervals.jackknife(halved[0], halved[1:]))
    value = float(correlations[0])
    return Estimate(value, float(np.minimum(2 * low[0] - 1, value)), float(np.maximum(2 * high[0] - 1, value)))
