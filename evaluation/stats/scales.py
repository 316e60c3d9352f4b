"""Each rating scale: its mean by condition, the differences between conditions, and how far coders agree on it."""

from itertools import combinations

import numpy as np
import pandas as pd

from evaluation.stats import two_way
from evaluation.stats.arrays import Floats, ratio
from evaluation.stats.context import Context
from evaluation.stats.findings import Estimate, Findings
from evaluation.stats.icc import intraclass_correlations
from evaluation.stats.significance import holm
from evaluation.stats.two_way import Sample, Uncertain

SOURCE = "coders"
MOST_CONDITIONS_COMPARED = 6
ROUNDING = 1e-12  # a sum of squares this small beside its terms is 0
DESCRIPTIVE = "This figure is given without an interval."
TOO_FEW = "There are too few ratings here, or they are all the same."


def analyse(context: Context, findings: Findings) -> None:
    data = context.data
    conditions = list(data.conditions)[1:]
    for scale, ratings in data.judgements.ratings.items():
        given = ~np.isnan(ratings)
        if not given.any():
            continue
        findings.leave_out(f"judgements_without_{scale}_rating", (~given).sum(), f"Judgements with no {scale} rating")
        rated = _Scale(scale, context, findings)
        for condition in data.conditions:
            rated.describe(condition)
            rated.agreement(condition)
        if len(conditions) <= MOST_CONDITIONS_COMPARED:
            rated.compare(list(combinations(conditions, 2)))


class _Scale:
    def __init__(self, name: str, context: Context, findings: Findings) -> None:
        self.name, self.context, self.findings = name, context, findings
        judged = context.data.judgements
        given = ~np.isnan(judged.ratings[name])
        self.clip, self.coder = judged.clip[given], judged.coder[given]
        self.kind, self.values = pd.factorize(judged.ratings[name][given], sort=True)
        # Sums of squares are taken about a middle value, so that they keep their precision.
        self.centre = float(self.values[len(self.values) // 2])
        self.powers = np.vander(self.values - self.centre, 3, increasing=True).astype(np.float64)

    def describe(self, condition: str) -> None:
        sample = self._sample(condition, self.powers)
        found = self._estimate(sample, _unchanged, self._mean_and_sd)
        n, sd = len(sample.clip), float(found.value[1])
        if self.context.published:
            found = Uncertain(found.value, ratio(np.full(2, sd or np.nan), n**0.5), np.full(2, n - 1.0))
        self._add(f"{self.name}_mean", condition, found.plain(0), n)
        self._add(f"{self.name}_sd", condition, Estimate(sd), n, no_interval=DESCRIPTIVE)

    def agreement(self, condition: str) -> None:
        sample = self._sample(condition, self.powers)
        sizes = np.bincount(sample.clip)
        uses = np.bincount(sample.kind[sizes[sample.clip] >= 2], minlength=len(self.values))
        # Ordinal alpha is interval alpha on mid-ranks.
        ranks = (uses.cumsum() - uses / 2) / max(int(uses.sum()), 1) - 0.5
        ranked = self._sample(condition, np.column_stack([self.powers, ranks, ranks**2]))
        found = self._estimate(ranked, _alpha_terms, _alphas)
        for place, level in enumerate(("interval", "ordinal")):
            alpha = found.bounded(place) if np.count_nonzero(uses) > 1 else Estimate()
            self._add(f"krippendorff_alpha_{level}", condition, alpha, int((sizes >= 2).sum()), self.name)
        for name, icc in intraclass_correlations(sample.clip, sample.coder, self.powers[sample.kind, 1]).items():
            self._add(name, condition, Estimate(icc.value), icc.clips, self.name, why=icc.why, no_interval=DESCRIPTIVE)

    def compare(self, pairs: list[tuple[str, str]]) -> None:
        found = [self._difference(*pair) for pair in pairs]
        p = np.array([difference.p for difference, *_ in found])
        if not self.context.published:
            p = holm(p)
        for (first, second), (difference, t, d, n), corrected in zip(pairs, found, p.tolist(), strict=True):
            self._add(f"{self.name}_difference", first, difference._replace(p=corrected), n, second)
            self._add(f"{self.name}_t", first, Estimate(t, p=corrected), n, second, no_interval=DESCRIPTIVE)
            self._add(f"{self.name}_d", first, d, n, second)

    def _difference(self, first: str, second: str) -> tuple[Estimate, float, Estimate, int]:
        """The difference of the means, pooled t, Cohen's d, and the number of ratings."""
        one, other = self._sample(first, self.powers), self._sample(second, self.powers)
        both = Sample(
            np.append(one.clip, other.clip),
            np.append(one.coder, other.coder),
            np.append(one.kind, other.kind + len(self.values)),
            np.kron(np.eye(2), self.powers).astype(np.float64),
        )
        found, n = self._estimate(both, _unchanged, _contrasts), len(both.clip)
        _, d, t, sd = found.value
        if self.context.published:
            scaled = np.sqrt(ratio(n, len(one.clip) * len(other.clip)))
            errors = np.array([sd * scaled, np.sqrt(scaled**2 + d**2 / (2 * max(n, 1))), np.nan, np.nan])
            found = Uncertain(found.value, errors, np.full(4, n - 2.0))
        return found.plain(0, tested=True), float(t), found.plain(1), n

    def _sample(self, condition: str, features: Floats) -> Sample:
        clips = self.context.data.conditions[condition]
        rows = slice(*np.searchsorted(self.clip, [clips.start, clips.stop]))
        return Sample(self.clip[rows], self.coder[rows], self.kind[rows], features)

    def _estimate(self, sample: Sample, terms: two_way.Rowwise, figures: two_way.Rowwise) -> Uncertain:
        subject, sampled = self.context.data.subject, not self.context.published
        return two_way.estimate(sample, subject, terms, figures, coders_sampled=sampled)

    def _mean_and_sd(self, sums: Floats) -> Floats:
        count, mean, squares = _moments(sums)
        return np.column_stack([self.centre + mean, np.sqrt(ratio(squares, np.maximum(count - 1, 0)))])

    def _add(self, statistic: str, condition: str, estimate: Estimate, n: int, detail: str = "", **notes: str) -> None:
        self.findings.add(statistic, condition, SOURCE, estimate, n=n, detail=detail, **({"why": TOO_FEW} | notes))


def _unchanged(sums: Floats) -> Floats:
    return sums


def _moments(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """From sums of 1, x and x²: the count, the mean and the sum of squares about it."""
    count, total, squares = sums.T
    mean = ratio(total, count)
    about_mean = squares - total * mean
    return count, mean, np.where(about_mean < ROUNDING * squares, 0, about_mean)


def _contrasts(sums: Floats) -> Floats:
    """The difference of two means, Cohen's d, pooled t and the pooled SD."""
    (n1, mean1, squares1), (n2, mean2, squares2) = _moments(sums[:, :3]), _moments(sums[:, 3:])
    sd = np.sqrt(ratio(squares1 + squares2, np.maximum(n1 + n2 - 2, 0)))
    sd[sd == 0] = np.nan
    d = (mean1 - mean2) / sd
    return np.column_stack([mean1 - mean2, d, d * np.sqrt(ratio(n1 * n2, n1 + n2)), sd])


def _alpha_terms(sums: Floats) -> Floats:
    """Columns are sums of 1, then of x and x² for values and for ranks. Clips with one rating count for nothing."""
    count = sums[:, :1]
    within = (count * sums[:, 2::2] - sums[:, 1::2] ** 2) / np.maximum(count - 1, 1)
    return np.hstack([sums, within]) * (count >= 2)


def _alphas(sums: Floats) -> Floats:
    count, totals, squares, within = sums[:, :1], sums[:, 1:5:2], sums[:, 2:5:2], sums[:, 5:]
    overall = count * squares - totals**2
    return 1 - ratio((count - 1) * within, np.where(overall < ROUNDING * count * squares, 0, overall))
