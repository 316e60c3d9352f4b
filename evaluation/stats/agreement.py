"""Agreement on labels, among coders and among classifiers: Fleiss' kappa, Krippendorff's alpha and Gwet's AC1.

Kappa is in the form for unequal numbers of ratings of Fleiss, Levin and Paik (2003).
"""

import numpy as np

from evaluation.stats import two_way
from evaluation.stats.arrays import MISSING, Codes, Floats, crosstab, ratio
from evaluation.stats.context import Context
from evaluation.stats.findings import Estimate, Findings

RAW, ALPHA, AC1, KAPPA, FIRST_LABEL = range(5)
UNANIMOUS = "Everyone chose one label, so chance explains it all."


def analyse(context: Context, findings: Findings) -> None:
    data = context.data
    if data.coders:
        judged = data.judgements
        _among("coders", "judgements", (judged.clip, judged.coder, judged.label), context, findings)
        if len(data.coders) == two_way.FEWEST_CODERS - 1 and not context.published:
            findings.notes.append("With two coders, the intervals of agreement and ratings hold for these two only.")
    if len(data.classifiers) > 1:
        clip, classifier = np.nonzero(data.outputs.label != MISSING)
        _among("classifiers", "outputs", (clip, classifier, data.outputs.label[clip, classifier]), context, findings)


def _among(group: str, noun: str, ratings: tuple[Codes, Codes, Codes], context: Context, findings: Findings) -> None:
    data, (clip, rater, label) = context.data, ratings
    counts = crosstab(clip, label, (len(data.clips), len(data.labels)))
    comparable = counts.sum(axis=1) >= 2
    findings.leave_out(
        f"clips_with_under_two_{noun}",
        np.count_nonzero(~comparable),
        f"Clips left out of the {group}' agreement, having fewer than two {noun}",
    )
    shown = data.labels_to_show(counts.sum(axis=0))
    one_hot = np.eye(len(data.labels))[:, shown]
    sampled = group == "coders" and not context.published  # classifiers are studied for their own sake
    for condition, clips in data.conditions.items():
        rows = slice(*np.searchsorted(clip, [clips.start, clips.stop]))
        sample = two_way.Sample(clip[rows], rater[rows], label[rows], one_hot)
        found = two_way.estimate(sample, data.subject, _terms, _figures, coders_sampled=sampled)
        rated = counts[clips][comparable[clips]][:, shown]
        agreed, used = (rated >= 2).any(axis=0), rated.any(axis=0)
        figures = [
            ("raw_agreement", "", found.bounded(RAW, floor=0), agreed.any(), ""),
            ("fleiss_kappa", "", found.bounded(KAPPA, tested=True), agreed.any(), UNANIMOUS),
            ("krippendorff_alpha", "", found.bounded(ALPHA), agreed.any(), UNANIMOUS),
            ("gwet_ac1", "", found.bounded(AC1), agreed.any(), "There is only one label to choose."),
        ]
        for place, code in enumerate(shown):
            kappa = found.bounded(FIRST_LABEL + place, tested=True)
            why = UNANIMOUS if used[place] else "Nobody chose this label here."
            figures.append(("fleiss_kappa", data.labels[code], kappa, agreed[place], why))
        for statistic, detail, estimate, ever_agreed, why in figures:
            # Where no two ratings ever agreed, the replicates barely move, and would give a falsely narrow interval.
            kept = estimate if ever_agreed else Estimate(estimate.value)
            reason = why if len(rated) else f"No clip here has two or more {noun}."
            findings.add(statistic, condition, group, kept, n=len(rated), why=reason, detail=detail)


def _terms(counts: Floats) -> Floats:
    """From counts of clips by labels. A lone rating counts only towards AC1's chance agreement, as Gwet has it."""
    ratings = counts @ np.ones((counts.shape[1], 1))
    shares, paired = counts / np.maximum(ratings, 1), ratings >= 2
    discord = shares * (ratings - counts)
    disagreement = discord @ np.ones((counts.shape[1], 1)) / np.maximum(ratings - 1, 1)
    return np.hstack([paired, ratings > 0, disagreement, disagreement * ratings, counts * paired, discord, shares])


def _figures(sums: Floats) -> Floats:
    """The columns from `RAW` to `KAPPA`, then each label's kappa."""
    clips, rated, disagreement, mismatches = np.hsplit(sums[:, :4], 4)
    counts, discord, shares = np.hsplit(sums[:, 4:], 3)
    across = np.ones((counts.shape[1], 1))
    ratings = counts @ across
    share, mean_share = ratio(counts, ratings), ratio(shares, rated)
    spread = share * (1 - share)
    raw = ratio(disagreement, clips)
    alpha = ratio((ratings - 1) * mismatches, ratings**2 * (spread @ across))
    ac1 = ratio(raw, 1 - ratio((mean_share * (1 - mean_share)) @ across, len(across) - 1))
    by_chance = (ratings - clips) * spread
    return 1 - np.hstack([raw, alpha, ac1, ratio(discord @ across, by_chance @ across), ratio(discord, by_chance)])
