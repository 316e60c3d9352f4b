"""Each pair of sources, compared in accuracy and in AUC on the clips that both answered."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations
from math import isnan
from typing import NamedTuple, cast

import numpy as np

from evaluation.stats import intervals
from evaluation.stats.arrays import Codes, Flags, Floats, ratio, renumber
from evaluation.stats.context import Context
from evaluation.stats.curves import MOST_POINTS_RESAMPLED, Curve
from evaluation.stats.findings import Estimate, Findings, typed_table
from evaluation.stats.intervals import NEGLIGIBLE_VARIANCE, Spread, Units
from evaluation.stats.significance import Tested, holm, t_test
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, Answers

MOST_CLASSIFIERS = 30
COLUMNS = {
    **dict.fromkeys(("condition", "first", "second"), "str"),
    "clips": "int64",
    **dict.fromkeys(("difference", "low", "high", "d", "p_uncorrected", "p"), "float64"),
    "paired": "bool",
}
NO_DIFFERENCE = "The clips that both sources answered do not give each of them this figure."
NO_TEST = "There is too little data or variation for a standard error."

Row = tuple[str, str, str, int, float, float, float, float, float, float, bool]


class _Jackknifed(NamedTuple):
    """A source's figure, its value without each unit, and the units' numbers of clips."""

    value: Floats
    without: Floats
    sizes: Floats


def of_accuracies(context: Context) -> Iterator[Row]:
    for condition, clips in context.data.conditions.items():
        sources = [source for source in context.sources if source.kind != AVERAGE_CLASSIFIER]
        yield from _accuracy_table(
            context, condition, {source.name: source.answers.within(clips) for source in sources}
        )


def _accuracy_table(context: Context, condition: str, sources: Mapping[str, Answers]) -> list[Row]:
    def on(name: str, shared: Flags) -> Answers:
        kept = shared[sources[name].clip]
        return sources[name] if kept.all() else sources[name].take(kept)

    def jackknifed(name: str, shared: Flags) -> _Jackknifed:
        answers = on(name, shared)
        units = intervals.sampling_units(context.data.subject, answers.clip)
        value, without = accuracy_replicates(units.sums(answers.weight * answers.right), units.sums(answers.weight))
        return _Jackknifed(value, without, _clips_in(units, answers.clip))

    answered = _answered(context, {name: answers.clip for name, answers in sources.items()})
    figure = _remembered(jackknifed, answered)

    def test(first: str, second: str, shared: Flags) -> Tested:
        one, other = figure(first, shared), figure(second, shared)
        spread = intervals.plain_jackknife(one.without - other.without, one.sizes)
        if AVERAGE_CODER in (first, second):
            spread = _with_coders(spread, on(AVERAGE_CODER, shared))
        return _paired_test(one, other, spread)

    return _table(condition, answered, test, paired=True)


def accuracy_replicates(hits: Floats, answers: Floats) -> tuple[Floats, Floats]:
    """The accuracy, and the accuracy without each unit, from counts with units on the first axis."""
    all_hits, all_answers = hits.sum(axis=0), answers.sum(axis=0)
    return ratio(all_hits, all_answers), ratio(all_hits - hits, all_answers - answers)


def _with_coders(spread: Spread, answers: Answers) -> Spread:
    """Coders are a sample too. What they do to a consensus, they do to both sides, so only their own scores count."""
    coders = Units(*renumber(answers.author))
    sizes = coders.sums()
    value, without = accuracy_replicates(coders.sums(answers.weight * answers.right), sizes)
    among_coders = intervals.plain_jackknife(without, sizes)
    if not among_coders.variance > NEGLIGIBLE_VARIANCE:
        return spread
    return intervals.crossed(spread, among_coders, shared=value * (1 - value) / sizes.sum())


def of_aucs(context: Context, condition: str, curves: Mapping[str, Curve], *, resampled: bool) -> list[Row]:
    """`resampled` asks for the published test: of whole curves, unpaired, against the normal, and uncorrected."""
    answered = _answered(context, {name: curve.clip for name, curve in curves.items()})

    def published(first: str, second: str, _: Flags) -> Tested:
        one, other = curves[first], curves[second]
        if max(len(one.clip), len(other.clip)) <= MOST_POINTS_RESAMPLED:
            variance = np.asarray((one.resampled - other.resampled).var(ddof=1))
        else:
            variance = one.resampling_variance + other.resampling_variance
        return t_test(one.auc - other.auc, Spread(variance, np.array(np.inf)))

    def jackknifed(name: str, shared: Flags) -> _Jackknifed:
        curve = curves[name].on(shared)
        units = intervals.sampling_units(context.data.subject, curve.clip)
        return _Jackknifed(curve.auc, curve.leave_each_out(units), _clips_in(units, curve.clip))

    figure = _remembered(jackknifed, answered)

    def default(first: str, second: str, shared: Flags) -> Tested:
        one, other = figure(first, shared), figure(second, shared)
        return _paired_test(one, other, intervals.plain_jackknife(one.without - other.without, one.sizes))

    return _table(condition, answered, published if resampled else default, paired=not resampled)


def _paired_test(one: _Jackknifed, other: _Jackknifed, spread: Spread) -> Tested:
    tested = t_test(one.value - other.value, spread)
    if np.isnan(tested.p) and spread.variance <= NEGLIGIBLE_VARIANCE:
        # Every unit shows the same gap, which chance does only if all their signs fall alike.
        return tested._replace(p=np.array(0.5 ** (len(one.sizes) - 1)))
    return tested


def _clips_in(units: Units, clip: Codes) -> Floats:
    return units.sums((np.diff(clip, prepend=-1) > 0).astype(np.float64))


def _answered(context: Context, clips: Mapping[str, Codes]) -> dict[str, Flags]:
    if len(context.data.classifiers) > MOST_CLASSIFIERS:
        return {}
    return {name: np.bincount(codes, minlength=len(context.data.clips)) > 0 for name, codes in clips.items()}


def _remembered(
    compute: Callable[[str, Flags], _Jackknifed], answered: Mapping[str, Flags]
) -> Callable[[str, Flags], _Jackknifed]:
    """Most pairs share all of a source's clips, and then its figure is computed once."""
    whole: dict[str, _Jackknifed] = {}

    def figure(name: str, shared: Flags) -> _Jackknifed:
        if not np.array_equal(shared, answered[name]):
            return compute(name, shared)
        if name not in whole:
            whole[name] = compute(name, shared)
        return whole[name]

    return figure


def _table(
    condition: str, answered: Mapping[str, Flags], test: Callable[[str, str, Flags], Tested], *, paired: bool
) -> list[Row]:
    pairs: list[tuple[str, str, str, int]] = []
    results = []
    for first, second in combinations(answered, 2):
        shared = answered[first] & answered[second] if paired else answered[first] | answered[second]
        pairs.append((condition, first, second, int(shared.sum())))
        results.append(test(first, second, shared) if shared.any() else [np.nan] * len(Tested._fields))
    numbers = np.array(results, np.float64).reshape(-1, len(Tested._fields))
    p = holm(numbers[:, -1]) if paired else numbers[:, -1]
    rows = zip(pairs, np.column_stack([numbers, p]).tolist(), strict=True)
    return [cast("Row", (*pair, *row, paired)) for pair, row in rows]


def record(statistic: str, rows: Iterable[Row], findings: Findings) -> None:
    rows = list(rows)
    for condition, first, second, clips, difference, low, high, d, _, p, _ in rows:
        why = NO_DIFFERENCE if isnan(difference) else NO_TEST
        add = partial(findings.add, condition=condition, source=first, detail=second, n=clips, why=why)
        add(f"{statistic}_difference", estimate=Estimate(difference, low, high, p))
        add(f"{statistic}_d", estimate=Estimate(d, p=p), no_interval="D is a test statistic, and has no interval.")
    findings.tables[f"{statistic}_comparisons"] = typed_table(rows, COLUMNS)
