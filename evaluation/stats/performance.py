"""Accuracy, coverage and the other figures that follow from a confusion matrix."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from evaluation.stats import comparisons, intervals
from evaluation.stats.arrays import Flags, Floats, crosstab, ratio, renumber
from evaluation.stats.coder_influence import inflation
from evaluation.stats.context import NOTHING_TO_SCORE, Context
from evaluation.stats.findings import Estimate, Findings, typed_table
from evaluation.stats.intervals import Units
from evaluation.stats.sources import AVERAGE_CODER, Answers, Source, classifier_sources

OVERALL = ("accuracy", "coverage", "balanced_accuracy", "macro_f1")
PER_LABEL = {
    "tpr": "No clip here has this reference label.",
    "ppv": "The source never gave this label here.",
    "tnr": "Every clip here has this reference label.",
    "f1": "No clip here has this reference label, and the source never gave it.",
}
PLAIN_PROPORTIONS = ("accuracy", "coverage", "tpr", "ppv", "tnr")
CONFUSION_COLUMNS = {"condition": "str", "source": "str", "reference": "str", "given": "str", "count": "int64"}


def analyse(context: Context, findings: Findings) -> None:
    labels = context.settings.labels
    keys = [*product(OVERALL, [""]), *product(PER_LABEL, labels)]
    plain = np.array([statistic in PLAIN_PROPORTIONS for statistic, _ in keys])
    for condition, source, answers in context.answers_by_condition():
        estimates = _estimate(context, source, answers, plain)
        for (statistic, label), (estimate, n) in zip(keys, estimates, strict=True):
            why = PER_LABEL[statistic] if label and len(answers.clip) else NOTHING_TO_SCORE
            findings.add(statistic, condition, source.name, estimate, n=n, why=why, detail=label)
    if context.reference.whole_consensus is not None:
        classifiers = classifier_sources(context.data, context.reference.whole_consensus)
        for condition, source, answers in context.answers_by_condition(classifiers):
            accuracy, n = _estimate(context, source, answers, plain)[0]
            findings.add("consensus_accuracy", condition, source.name, accuracy, n=n, why=NOTHING_TO_SCORE)
    comparisons.record("accuracy", comparisons.of_accuracies(context), findings)
    findings.tables["confusions"] = typed_table(_confusions(context), CONFUSION_COLUMNS)


def _tally(answers: Answers, units: Units, scored: int) -> Floats:
    """For each unit, four counts by label: references, right answers, answers given, and references answered."""
    shape, weight, is_scored = (units.size, scored), answers.weight, answers.given < scored
    return np.stack(
        [
            crosstab(units.code, answers.reference, shape, weight),
            crosstab(units.code, answers.reference, shape, weight * answers.right),
            crosstab(units.code, answers.given * is_scored, shape, weight * is_scored),
            crosstab(units.code, answers.reference, shape, weight * ~answers.blank),
        ]
    )


def _figures(tally: Floats) -> Floats:
    """Rows by figures, in the order of OVERALL and PER_LABEL."""
    actual, hits, given, answered = tally

    def summed(counts: Floats) -> Floats:
        return counts.sum(axis=1, keepdims=True)

    total, present = summed(actual), actual > 0
    tpr, f1 = ratio(hits, actual), ratio(2 * hits, actual + given)
    values = [
        ratio(summed(hits), total),
        ratio(summed(answered), total),
        # Averaged over the labels that clips have, so that no source changes the set by what it answers.
        *(ratio(summed(np.where(present, by_label, 0)), present.sum(axis=1, keepdims=True)) for by_label in (tpr, f1)),
        tpr,
        ratio(hits, given),
        ratio(total - actual - given + hits, total - actual),
        f1,
    ]
    return np.hstack(values)


def _counts(tally: Floats) -> Floats:
    """How many answers each of `_figures` rests on."""
    actual, hits, given, _ = tally
    total = actual.sum(axis=1, keepdims=True)
    return np.hstack([*[total] * len(OVERALL), actual, given, total - actual, actual + given - hits])


def _jackknife(answers: Answers, units: Units, scored: int) -> tuple[Floats, Floats, intervals.Spread]:
    tally = _tally(answers, units, scored)
    total = tally.sum(axis=1, keepdims=True)
    value, counts = _figures(total)[0], _counts(tally)
    return value, counts.sum(axis=0), intervals.jackknife(value, _figures(total - tally), counts)


def _estimate(context: Context, source: Source, answers: Answers, plain: Flags) -> list[tuple[Estimate, float]]:
    data = context.data
    value, n, spread = _jackknife(answers, intervals.sampling_units(data.subject, answers.clip), data.scored)

    # An answer that is scored against several leave-one-out references is still one trial.
    clips = renumber(answers.clip)[1]
    authors = Units(*renumber(answers.author))
    distinct = len(answers.clip) if source.kind == AVERAGE_CODER else clips * authors.size
    share = ratio(np.where(plain, n, np.nan), n[0])
    trials = share * distinct

    if source.kind == AVERAGE_CODER and authors.size > 1:
        variance, freedom = _jackknife(answers, authors, data.scored)[2]
        factor = 1.0 if context.reference.whole_consensus is None else inflation(context, answers)
        among_coders, fewest = intervals.Spread(variance * factor, freedom), np.minimum(spread.freedom, freedom)
        spread = intervals.crossed(spread, among_coders, shared=ratio(factor, trials * value * (1 - value)))
        if context.reference.whole_consensus is not None:
            # Satterthwaite's figure is too generous here: few coders who happen to be alike would raise it.
            spread = spread._replace(freedom=fewest)
    low, high = intervals.proportion_interval(value, spread, trials, share * clips)
    if context.published:
        low[0], high[0] = intervals.normal_interval(value[0], ratio(value[0] * (1 - value[0]), trials[0] - 1))
    return [(Estimate(*figure), count) for *figure, count in np.stack([value, low, high, n], axis=1).tolist()]


def _confusions(context: Context) -> Iterator[tuple[str, str, str, str, float]]:
    labels, scored = context.data.labels, context.data.scored
    for condition, source, answers in context.answers_by_condition():
        counts = crosstab(answers.reference, answers.given, (scored, len(labels)), answers.weight)
        for (reference, given), count in zip(product(labels[:scored], labels), counts.ravel().tolist(), strict=True):
            yield condition, source.name, reference, given, count
