"""A ROC curve as weighted points, its area, and how that area varies from sample to sample."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evaluation.stats import intervals
from evaluation.stats.arrays import Codes, Flags, Floats, ratio

REPLICATES = 2000
# Past this many points the replicates are normal, and their variance is computed instead of drawn.
MOST_POINTS_RESAMPLED = 5000
# Replicates are drawn in batches that fit the processor's cache.
BATCH = 100


@dataclass(frozen=True)
class Curve:
    """One entry a point. `right` and `wrong` are weights, one of them 0. A higher score always predicts right.

    stream: seeds its resampling. Each curve has its own, so that adding a classifier changes no other's figures.
    """

    clip: Codes
    right: Floats
    wrong: Floats
    rank: Codes
    thresholds: Floats
    stream: str = ""

    @classmethod
    def of(cls, clip: Codes, right: Flags, weight: Floats, score: Floats, stream: str = "") -> Self:
        thresholds, rank = np.unique(score, return_inverse=True)
        return cls(clip, weight * right, weight * ~right, rank, thresholds, stream)

    def on(self, clips: Flags) -> Self:
        """The points of the flagged clips."""
        kept = clips[self.clip]
        if kept.all():
            return self
        return replace(self, clip=self.clip[kept], right=self.right[kept], wrong=self.wrong[kept], rank=self.rank[kept])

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
        return ratio((self.by_rank[0] * self.placements[0]).sum(), self.right.sum() * self.wrong.sum())

    def leave_each_out(self, units: intervals.Units) -> Floats:
        """The AUC without each unit: all wins, less those that involve it, plus those within it, which went twice."""
        wrong_below, right_above = (placement[self.rank] for placement in self.placements)
        right, wrong = units.sums(self.right), units.sums(self.wrong)
        rights, wrongs, wins = right.sum(), wrong.sum(), self.right * wrong_below
        involved = units.sums(wins + self.wrong * right_above)

        cell = np.unique(units.code * len(self.thresholds) + self.rank, return_inverse=True)[1]
        in_earlier_units = wrong.cumsum() - wrong
        within = units.sums(self.right * (_below(_sums(cell, self.wrong))[cell] - in_earlier_units[units.code]))
        return ratio(wins.sum() - involved + within, (rights - right) * (wrongs - wrong))

    def interval(self, subject: Codes) -> tuple[Floats, Floats]:
        units = intervals.sampling_units(subject, self.clip)
        spread = intervals.jackknife(self.auc, self.leave_each_out(units), units.sums(self.right + self.wrong))
        return intervals.logit_interval(self.auc, spread)

    @cached_property
    def resampled(self) -> Floats:
        """AUCs with the right and the wrong answers resampled separately."""
        random = np.random.default_rng(zlib.crc32(self.stream.encode()))
        right, wrong = np.sort(self.rank[self.right > 0]), np.sort(self.rank[self.wrong > 0])
        below, up_to = wrong.searchsorted(right, "left"), wrong.searchsorted(right, "right")
        doubled_wins = []
        for _ in range(REPLICATES // BATCH):
            # Row j counts the draws among the j lowest wrong answers.
            lowest = np.zeros((len(wrong) + 1, BATCH), np.intp)
            np.cumsum(_times_drawn(len(wrong), random), axis=0, out=lowest[1:])
            doubled_wins.append(np.einsum("ij,ij->j", _times_drawn(len(right), random), lowest[below] + lowest[up_to]))
        return np.concatenate(doubled_wins) / (2 * len(right) * len(wrong))

    @property
    def resampling_variance(self) -> Floats:
        """The variance of `resampled` with endless replicates: that of a two-sample U-statistic."""
        (right, wrong), (wrong_below, right_above), auc = self.by_rank, self.placements, self.auc
        rights, wrongs = right.sum(), wrong.sum()
        among_right = right @ (wrong_below / wrongs - auc) ** 2 / rights
        among_wrong = wrong @ (right_above / rights - auc) ** 2 / wrongs
        among_pairs = auc * (1 - auc) - right @ wrong / (4 * rights * wrongs)
        return ((wrongs - 1) * among_right + (rights - 1) * among_wrong + among_pairs) / (rights * wrongs)

    def drawn(self, steps: int) -> Floats:
        """Rows of FPR, TPR and threshold: the first and last point in each of `steps` stretches of the curve."""
        tpr, fpr = (np.append(0, counts[::-1].cumsum()) / counts.sum() for counts in self.by_rank)
        crosses = np.diff(np.floor((fpr + tpr) * steps / 2)) > 0
        kept = np.append(True, crosses) | np.append(crosses, True)
        return np.stack([fpr, tpr, np.append(np.nan, self.thresholds[::-1])], axis=1)[kept]


def _sums(codes: Codes, weights: Floats) -> Floats:
    return np.bincount(codes, weights).astype(np.float64, copy=False)


def _below(counts: Floats) -> Floats:
    return counts.cumsum(axis=-1) - counts / 2


def _times_drawn(answers: int, random: np.random.Generator) -> NDArray[np.intp]:
    """How often each answer (a row) comes up in each of a batch of resamples."""
    cells = random.integers(answers, size=(answers, BATCH))
    cells *= BATCH
    cells += np.arange(BATCH)
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
