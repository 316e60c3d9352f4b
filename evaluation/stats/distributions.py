"""Scores against all of a clip's votes, which need no winner. Each judged clip counts once."""

import numpy as np
from scipy.special import entr

from evaluation.stats import intervals
from evaluation.stats.arrays import MISSING, Codes, Floats, ratio, renumber
from evaluation.stats.consensus import first_of_coder
from evaluation.stats.context import Context
from evaluation.stats.encoding import Encoded
from evaluation.stats.findings import Estimate, Findings
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, classifier_names

NOT_JUDGED = "No clip here has been judged."
NO_SHARES = "It needs a share for each label, which only scores per label give, on a clip that has been judged."
NO_SECOND_CODER = "No clip here has been judged by two or more coders."


def analyse(context: Context, findings: Findings) -> None:
    data = context.data
    if not data.coders:
        return
    votes = ratio(context.votes, context.votes.sum(axis=1, keepdims=True))
    given = data.classifier_answers
    agreement = np.take_along_axis(votes, given, axis=1)
    names = classifier_names(data)
    for code, name in enumerate(names):
        _add(context, findings, "expected_agreement", name, agreement[:, code], NOT_JUDGED)
        _add(context, findings, "js_divergence", name, _divergence(data, code, votes), NO_SHARES)
    if len(names) > 1:
        _add(context, findings, "expected_agreement", AVERAGE_CLASSIFIER, agreement.mean(axis=1), NOT_JUDGED)
    _add_coders(context, findings)


def _divergence(data: Encoded, classifier: int, votes: Floats) -> Floats:
    """Jensen-Shannon's, in bits. A clip without an answer gets the worst, 1, so that skipping never helps."""
    given = data.outputs.shares[:, classifier]
    if np.isnan(given).all():
        return np.full(len(votes), np.nan)
    shares = np.zeros_like(votes)
    shares[:, : data.scored] = ratio(given, given.sum(axis=1, keepdims=True))
    bits = (entr((shares + votes) / 2) - (entr(shares) + entr(votes)) / 2).sum(axis=1) / np.log(2)
    unanswered = np.isin(data.outputs.label[:, classifier], [MISSING, data.undetermined]) & np.isnan(given[:, 0])
    return np.where(unanswered & ~np.isnan(votes[:, 0]), 1, np.clip(bits, 0, 1))


def _add(context: Context, findings: Findings, statistic: str, source: str, scores: Floats, why: str) -> None:
    for condition, clips in context.data.conditions.items():
        clip = _scored(scores, clips)
        estimate = _estimate(*_mean(context.data, scores, clip))
        findings.add(statistic, condition, source, estimate, n=len(clip), why=why)


def _add_coders(context: Context, findings: Findings) -> None:
    """Each judgement is scored on the votes of its clip's other coders."""
    data, judgements = context.data, context.data.judgements
    clip, first = judgements.clip, first_of_coder(judgements)
    visit, repeat = np.cumsum(first) - 1, np.cumsum(first | (np.diff(judgements.label, prepend=MISSING) != 0)) - 1
    size = context.votes.sum(axis=1)
    alike = context.votes[clip, judgements.label] - np.bincount(repeat)[repeat]
    agreement = ratio(alike, size[clip] - np.bincount(visit)[visit])
    scores = ratio(np.bincount(clip, agreement, len(size)), size)
    # A coder takes both sides of each of their pairs with them, hence the 2.
    influence = np.nan_to_num(2 * (agreement - scores[clip]) / size[clip])
    for condition, clips in data.conditions.items():
        scored, rows = _scored(scores, clips), slice(*np.searchsorted(clip, [clips.start, clips.stop]))
        value, spread = _mean(data, scores, scored)
        coders = renumber(judgements.coder[rows])[1]
        if len(scored) and coders > 1:
            by_coder = np.bincount(judgements.coder[rows], influence[rows]) / len(scored)
            variance = ratio((by_coder**2).sum() * coders / (coders - 1), (value * (1 - value)) ** 2)
            spread = intervals.crossed(spread, intervals.Spread(variance, coders - 1), shared=np.zeros(1))
        estimate = _estimate(value, spread)
        findings.add("expected_agreement", condition, AVERAGE_CODER, estimate, n=len(scored), why=NO_SECOND_CODER)


def _scored(scores: Floats, clips: slice) -> Codes:
    return clips.start + np.flatnonzero(~np.isnan(scores[clips]))


def _mean(data: Encoded, scores: Floats, clip: Codes) -> tuple[Floats, intervals.Spread]:
    units = intervals.sampling_units(data.subject, clip)
    sums, sizes = np.bincount(units.code, scores[clip])[:, None], np.bincount(units.code)[:, None]
    value = ratio(sums.sum(axis=0), len(clip))
    return value, intervals.jackknife(value, np.clip(ratio(sums.sum() - sums, len(clip) - sizes), 0, 1))


def _estimate(value: Floats, spread: intervals.Spread) -> Estimate:
    return Estimate(*np.concatenate([value, *intervals.logit_interval(value, spread)]).tolist())
