"""Fleiss' kappa and raw agreement, among coders and among classifiers.

Kappa is in the form for unequal numbers of ratings of Fleiss, Levin and Paik (2003).
"""

import numpy as np

from evaluation.stats import intervals
from evaluation.stats.arrays import MISSING, Codes, Floats, crosstab, ratio
from evaluation.stats.context import Context
from evaluation.stats.findings import Estimate, Findings


def analyse(context: Context, findings: Findings) -> None:
    data = context.data
    if data.coders:
        _among("coders", "judgements", context.votes, context, findings)
    if len(data.classifiers) > 1:
        clip, classifier = np.nonzero(data.outputs.label != MISSING)
        counts = crosstab(clip, data.outputs.label[clip, classifier], context.votes.shape)
        _among("classifiers", "outputs", counts, context, findings)


def _among(group: str, ratings: str, counts: Floats, context: Context, findings: Findings) -> None:
    data = context.data
    comparable = counts.sum(axis=1) >= 2
    findings.leave_out(
        f"clips_with_under_two_{ratings}",
        np.count_nonzero(~comparable),
        f"Clips left out of the {group}' agreement, having fewer than two {ratings}",
    )
    shown = data.labels_to_show(counts.sum(axis=0))
    for condition, clips in data.conditions.items():
        clip = np.flatnonzero(comparable[clips]) + clips.start
        rated = counts[clip][:, shown]
        raw, overall, *by_label = _estimate(rated, clip, data.subject)
        if len(clip):
            unused, unanimous = "Nobody chose this label here.", "Everyone chose one label, so chance explains it all."
        else:
            unused = unanimous = f"No clip here has two or more {ratings}."
        findings.add("raw_agreement", condition, group, raw, n=len(clip), why=unused)
        findings.add("fleiss_kappa", condition, group, overall, n=len(clip), why=unanimous)
        for code, kappa, used in zip(shown, by_label, rated.any(axis=0), strict=True):
            why = unanimous if used else unused
            findings.add("fleiss_kappa", condition, group, kappa, n=len(clip), why=why, detail=data.labels[code])


def _estimate(counts: Floats, clip: Codes, subject: Codes) -> list[Estimate]:
    """Raw agreement, overall kappa, then each label's kappa, from counts of clips by labels."""
    ratings = counts.sum(axis=1, keepdims=True)
    discord = counts * (ratings - counts) / ratings
    terms = np.hstack([np.ones_like(ratings), discord.sum(axis=1, keepdims=True) / (ratings - 1), counts, discord])
    units = intervals.sampling_units(subject, clip)
    tally = np.stack([np.bincount(units.code, term, minlength=units.size) for term in terms.T], axis=1)
    total = tally.sum(axis=0, keepdims=True)
    value, replicates = _figures(total)[0], _figures(total - tally)

    # Kappa runs from -1 to 1. Moved onto 0 to 1, its logit is Fisher's z.
    floor = np.append(0, np.full(len(value) - 1, -1))
    moved, moved_replicates = (np.clip((figures - floor) / (1 - floor), 0, 1) for figures in (value, replicates))
    bounds = intervals.logit_interval(moved, intervals.jackknife(moved, moved_replicates))
    # Where no two ratings ever agreed, the replicates barely move, and would give a falsely narrow interval.
    agreed = (counts >= 2).any(axis=0)
    shown = np.append([agreed.any()] * 2, agreed)
    low, high = (np.where(shown, floor + bound * (1 - floor), np.nan) for bound in bounds)
    return [Estimate(*figure) for figure in np.stack([value, low, high], axis=1).tolist()]


def _figures(sums: Floats) -> Floats:
    clips, disagreement = sums[:, :1], sums[:, 1:2]
    counts, discord = np.hsplit(sums[:, 2:], 2)
    ratings = counts.sum(axis=1, keepdims=True)
    share = ratio(counts, ratings)
    by_chance = (ratings - clips) * share * (1 - share)
    overall = ratio(discord.sum(axis=1, keepdims=True), by_chance.sum(axis=1, keepdims=True))
    return 1 - np.hstack([ratio(disagreement, clips), overall, ratio(discord, by_chance)])
