"""The confidence ROC: does a source's confidence separate its right answers from its wrong ones?"""

import numpy as np

from evaluation.stats import comparisons, intervals
from evaluation.stats.arrays import Floats
from evaluation.stats.context import NOTHING_TO_SCORE, Context
from evaluation.stats.curves import MOST_POINTS_RESAMPLED, Curve
from evaluation.stats.findings import Estimate, Findings, typed_table
from evaluation.stats.sources import CLASSIFIER, PANEL, Answers, Source

DRAWN_STEPS = 200
ROC_COLUMNS = {"condition": "str", "source": "str", "fpr": "float64", "tpr": "float64", "threshold": "float64"}


def analyse(context: Context, findings: Findings) -> None:
    # Resampling single points would count a clip once for each coder who was left out.
    resampled = context.published and context.reference.whole_consensus is None
    points: list[tuple[object, ...]] = []
    pairs: list[comparisons.Row] = []
    for condition, clips in context.data.conditions.items():
        curves = {}
        for source in context.sources:
            if source.kind not in (CLASSIFIER, PANEL):
                why = "An average has no ROC: its members' confidences are not on one scale."
                findings.add("auc", condition, source.name, Estimate(), n=0, why=why)
                continue
            answers = source.answers.within(clips)
            curve, estimate = confidence_curve(context, condition, source, answers), Estimate()
            if not np.isnan(curve.auc):
                bounds = _published_interval(curve) if resampled else curve.interval(context.data.subject)
                estimate, curves[source.name] = Estimate(*map(float, (curve.auc, *bounds))), curve
                points += [(condition, source.name, *point) for point in curve.drawn(DRAWN_STEPS).tolist()]
            n = curve.right.sum() + curve.wrong.sum()
            findings.add("auc", condition, source.name, estimate, n=n, why=_why_undefined(answers, curve))
        pairs += comparisons.of_aucs(context, condition, curves, resampled=resampled)
    findings.tables["roc"] = typed_table(points, ROC_COLUMNS)
    comparisons.record("auc", pairs, findings)
    if len(context.data.classifiers) > comparisons.MOST_CLASSIFIERS:
        findings.notes.append(f"Pairs are compared for up to {comparisons.MOST_CLASSIFIERS} classifiers, so not here.")


def confidence_curve(context: Context, condition: str, source: Source, answers: Answers) -> Curve:
    stream = f"{context.settings.seed}/{condition}/{source.name}"
    if context.published and source.kind == PANEL:
        votes = context.votes[answers.clip]
        row, label = np.nonzero(votes)
        share = votes[row, label] / votes.sum(axis=1)[row]
        return Curve.of(answers.clip[row], label == answers.reference[row], answers.weight[row], share, stream)
    kept = answers.take(~np.isnan(answers.confidence) & (context.published | ~answers.blank))
    return Curve.of(kept.clip, kept.right, kept.weight, kept.confidence, stream)


def _why_undefined(answers: Answers, curve: Curve) -> str:
    if not len(answers.clip):
        return NOTHING_TO_SCORE
    if not len(curve.clip):
        return "The source gave no confidence here."
    return (
        f"Every answer with a confidence is {'right' if curve.right.any() else 'wrong'}: there is nothing to separate."
    )


def _published_interval(curve: Curve) -> tuple[Floats, Floats]:
    if len(curve.clip) > MOST_POINTS_RESAMPLED:
        return intervals.normal_interval(curve.auc, curve.resampling_variance)
    low, high = map(np.asarray, np.quantile(curve.resampled, [1 - intervals.UPPER_QUANTILE, intervals.UPPER_QUANTILE]))
    return (low, high) if low < high else (low * np.nan, high * np.nan)
