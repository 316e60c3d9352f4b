"""The confidence ROC: does a source's confidence separate its right answers from its wrong ones?"""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluation.stats import intervals
from evaluation.stats.arrays import Codes, Floats, ratio
from evaluation.stats.context import NOTHING_TO_SCORE, Context
from evaluation.stats.findings import Estimate, Findings, typed_table
from evaluation.stats.sources import CLASSIFIER, PANEL, Answers, Source

REPLICATES = 2000
# Past this many points the replicates are normal, and their variance is computed instead of drawn.
MOST_POINTS_RESAMPLED = 5000
DRAWN_STEPS = 200
ROC_COLUMNS = {"condition": "str", "source": "str", "fpr": "float64", "tpr": "float64", "threshold": "float64"}


@dataclass(frozen=True)
class Curve:
    """One entry a point. `right` and `wrong` are weights, one of them 0. A higher confidence always predicts right."""

    clip: Codes
    right: Floats
    wrong: Floats
    rank: Codes
    thresholds: Floats

    @cached_property
    def by_rank(self) -> tuple[Floats, Floats]:
        return _sums(self.rank, self.right), _sums(self.rank, self.wrong)

    @cached_property
    def placements(self) -> tuple[Floats, Floats]:
        """For each rank, the wrong answers below it and the right answers above it, with ties as halves."""
        right, wrong = self.by_rank
        return _below(wrong), right.sum() - _below(right)

    @cached_property
    def auc(self) -> Floats:
        return ratio(self.by_rank[0] @ self.placements[0], self.right.sum() * self.wrong.sum())


def _sums(codes: Codes, weights: Floats) -> Floats:
    return np.bincount(codes, weights).astype(np.float64, copy=False)


def _below(counts: Floats) -> Floats:
    return counts.cumsum(axis=-1) - counts / 2


def analyse(context: Context, findings: Findings) -> None:
    points: list[tuple[object, ...]] = []
    for condition, source, answers in context.answers_by_condition():
        if source.kind not in (CLASSIFIER, PANEL):
            why = "An average has no ROC: its members' confidences are not on one scale."
            findings.add("auc", condition, source.name, Estimate(), n=0, why=why)
            continue
        curve, estimate = _curve(context, source, answers), Estimate()
        if not np.isnan(curve.auc):
            estimate = Estimate(*map(float, (curve.auc, *_interval(context, curve, f"{condition}/{source.name}"))))
            points += [(condition, source.name, *point) for point in _drawn(curve).tolist()]
        n = curve.right.sum() + curve.wrong.sum()
        findings.add("auc", condition, source.name, estimate, n=n, why=_why_undefined(answers, curve))
    findings.tables["roc"] = typed_table(points, ROC_COLUMNS)


def _curve(context: Context, source: Source, answers: Answers) -> Curve:
    if context.published and source.kind == PANEL:
        votes = context.votes[answers.clip]
        row, label = np.nonzero(votes)
        clip, right, weight = answers.clip[row], label == answers.reference[row], answers.weight[row]
        confidence = votes[row, label] / votes.sum(axis=1)[row]
    else:
        kept = answers.take(~np.isnan(answers.confidence) & (context.published | ~answers.blank))
        clip, right, weight, confidence = kept.clip, kept.right, kept.weight, kept.confidence
    thresholds, rank = np.unique(confidence, return_inverse=True)
    return Curve(clip, weight * right, weight * ~right, rank, thresholds)


def _why_undefined(answers: Answers, curve: Curve) -> str:
    if not len(answers.clip):
        return NOTHING_TO_SCORE
    if not len(curve.clip):
        return "The source gave no confidence here."
    return (
        f"Every answer with a confidence is {'right' if curve.right.any() else 'wrong'}: there is nothing to separate."
    )


def _interval(context: Context, curve: Curve, name: str) -> tuple[Floats, Floats]:
    # Resampling single points would count a clip once for each coder who was left out.
    if not context.published or context.reference.whole_consensus is not None:
        replicates = _leave_each_out(curve, intervals.sampling_units(context.data.subject, curve.clip))
        return intervals.logit_interval(curve.auc, intervals.jackknife(curve.auc, replicates))
    if len(curve.clip) > MOST_POINTS_RESAMPLED:
        return intervals.normal_interval(curve.auc, _resampling_variance(curve))
    # A stream for each curve, so that adding a classifier changes no other's interval.
    random = np.random.default_rng([context.settings.seed, zlib.crc32(name.encode())])
    low, high = np.quantile(_resample(curve, random), [1 - intervals.UPPER_QUANTILE, intervals.UPPER_QUANTILE])
    return (low, high) if low < high else (low * np.nan, high * np.nan)


def _leave_each_out(curve: Curve, units: intervals.Units) -> Floats:
    """The AUC without each unit: all wins, less those that involve it, plus those within it, which went twice."""
    wrong_below, right_above = (placement[curve.rank] for placement in curve.placements)
    right, wrong = _sums(units.code, curve.right), _sums(units.code, curve.wrong)
    involved = _sums(units.code, curve.right * wrong_below + curve.wrong * right_above)

    cell = np.unique(units.code * len(curve.thresholds) + curve.rank, return_inverse=True)[1]
    in_earlier_units = wrong.cumsum() - wrong
    within = _sums(units.code, curve.right * (_below(_sums(cell, curve.wrong))[cell] - in_earlier_units[units.code]))
    return ratio(curve.right @ wrong_below - involved + within, (right.sum() - right) * (wrong.sum() - wrong))


def _resample(curve: Curve, random: np.random.Generator) -> Floats:
    """AUCs with the right and the wrong answers resampled separately."""
    right, wrong = curve.rank[curve.right > 0], np.sort(curve.rank[curve.wrong > 0])
    rows = np.arange(REPLICATES)[:, None]
    # Column j counts the draws among the j lowest wrong answers.
    drawn = random.integers(len(wrong), size=(REPLICATES, len(wrong))) + 1 + rows * (len(wrong) + 1)
    lowest = np.bincount(drawn.ravel(), minlength=REPLICATES * (len(wrong) + 1)).reshape(REPLICATES, -1).cumsum(axis=1)
    doubled_wins = lowest[:, wrong.searchsorted(right, "left")] + lowest[:, wrong.searchsorted(right, "right")]
    picks = random.integers(len(right), size=(REPLICATES, len(right)))
    return doubled_wins[rows, picks].sum(axis=1) / (2 * len(right) * len(wrong))


def _resampling_variance(curve: Curve) -> Floats:
    """The variance of `_resample` with endless replicates: that of a two-sample U-statistic."""
    (right, wrong), (wrong_below, right_above), auc = curve.by_rank, curve.placements, curve.auc
    rights, wrongs = right.sum(), wrong.sum()
    among_right = right @ (wrong_below / wrongs - auc) ** 2 / rights
    among_wrong = wrong @ (right_above / rights - auc) ** 2 / wrongs
    among_pairs = auc * (1 - auc) - right @ wrong / (4 * rights * wrongs)
    return ((wrongs - 1) * among_right + (rights - 1) * among_wrong + among_pairs) / (rights * wrongs)


def _drawn(curve: Curve) -> Floats:
    """Rows of FPR, TPR and threshold: the first and last point in each short stretch of the curve."""
    tpr, fpr = (np.append(0, counts[::-1].cumsum()) / counts.sum() for counts in curve.by_rank)
    crosses = np.diff(np.floor((fpr + tpr) * DRAWN_STEPS / 2)) > 0
    kept = np.append(True, crosses) | np.append(crosses, True)
    return np.stack([fpr, tpr, np.append(np.nan, curve.thresholds[::-1])], axis=1)[kept]
