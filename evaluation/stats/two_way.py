"""The uncertainty of a figure made from judgements, when both the subjects and the coders are samples.

A figure is given as two functions. `terms` turns each clip's summed features into terms that add up over clips,
and `figures` turns their totals into values. Leaving out a subject or a coder is then a subtraction.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit, stdtr, stdtrit

from evaluation.stats.arrays import Codes, Floats, ratio, renumber
from evaluation.stats.findings import Estimate
from evaluation.stats.intervals import NEGLIGIBLE_VARIANCE, UPPER_QUANTILE, sampling_units

FEWEST_CODERS = 3
ROWS_AT_ONCE = 10_000

Rowwise = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Sample:
    """One entry a judgement, sorted by clip, then coder. Its `kind` is its row of `features`."""

    clip: Codes
    coder: Codes
    kind: Codes
    features: Floats


class Uncertain(NamedTuple):
    """Figures with their standard errors, NaN where the data show no variation, and degrees of freedom."""

    value: Floats
    error: Floats
    freedom: Floats

    def plain(self, place: int, *, tested: bool = False) -> Estimate:
        value, error, freedom = (float(part[place]) for part in self)
        margin = stdtrit(freedom, UPPER_QUANTILE) * error
        p = 2 * stdtr(freedom, -abs(value / error)) if tested else np.nan
        return Estimate(value, value - margin, value + margin, p)

    def bounded(self, place: int, floor: float = -1, *, tested: bool = False) -> Estimate:
        """For a figure from `floor` to 1, on the logit scale. From -1, that is Fisher's z, and 0 can be tested."""
        value, span = float(self.value[place]), 1 - floor
        moved = (value - floor) / span
        if not 0 < moved < 1:
            return Estimate(value)
        error = self.error / (span * moved * (1 - moved))
        on_logit = Uncertain(np.full_like(error, logit(moved)), error, self.freedom).plain(place, tested=tested)
        return Estimate(value, floor + span * expit(on_logit.low), floor + span * expit(on_logit.high), on_logit.p)


def estimate(sample: Sample, subject: Codes, terms: Rowwise, figures: Rowwise, *, coders_sampled: bool) -> Uncertain:
    """The jackknife variance over subjects, plus what the coders add beyond the noise that it already holds."""
    clip, clips = renumber(sample.clip)
    sums = _summing(clip, sample.kind, (clips, len(sample.features))) @ sample.features
    by_clip = terms(sums)
    total = by_clip.sum(axis=0, keepdims=True)
    value = figures(total)[0]
    units = sampling_units(subject, sample.clip[np.diff(clip, prepend=-1) > 0])
    if units.size < 2:
        return Uncertain(value, value * np.nan, np.ones_like(value))
    variance = _jackknife(figures(total - _summing(units.code, np.arange(clips), (units.size, clips)) @ by_clip))
    freedom = np.full_like(value, units.size - 1)

    coder, coders = renumber(sample.coder)
    if coders_sampled and coders >= FEWEST_CODERS:
        numbered = Sample(clip, coder, sample.kind, sample.features)
        over_coders, noise = _over_coders(numbered, coders, sums, terms, figures)
        added = np.maximum(over_coders - noise, 0)
        # Satterthwaite's, which is never below the smaller of the two.
        freedom = ratio((variance + added) ** 2, variance**2 / freedom + added * over_coders / (coders - 1))
        freedom = np.fmax(freedom, min(units.size, coders) - 1)
        variance = variance + added
    return Uncertain(value, np.sqrt(np.where(variance > NEGLIGIBLE_VARIANCE, variance, np.nan)), freedom)


def _summing(rows: Codes, columns: Codes, shape: tuple[int, int]) -> sparse.coo_array:
    return sparse.coo_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _jackknife(replicates: Floats) -> Floats:
    return np.asarray(replicates.var(axis=0) * (len(replicates) - 1))


def _over_coders(sample: Sample, coders: int, sums: Floats, terms: Rowwise, figures: Rowwise) -> tuple[Floats, Floats]:
    """The jackknife variance over coders, and what it would be if each clip's judgements were dealt out at random."""
    clip, removed, made_by = _removals(sample, coders)
    by_clip = terms(sums)
    total = by_clip.sum(axis=0, keepdims=True)
    value, times = figures(total), made_by.sum(axis=1)
    changes = np.zeros((coders, total.shape[1]))
    squares, clip_shifts = np.zeros(value.shape[1]), np.zeros((len(sums), value.shape[1]))
    for start in range(0, len(clip), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        here = clip[rows]
        # Rows are short, so arithmetic runs much faster down the columns.
        left = np.asfortranarray(sums.take(here, axis=0) - removed[rows] @ sample.features)
        change = np.subtract(terms(left), by_clip.take(here, axis=0), order="F")
        changes += made_by[rows].T @ change
        shift = figures(total + change) - value
        squares += times[rows] @ shift**2
        firsts = np.flatnonzero(np.diff(here, prepend=-1))
        clip_shifts[here[firsts]] += np.add.reduceat(shift * times[rows, None], firsts)
    noise = (squares - (clip_shifts**2).sum(axis=0) / coders) * (coders - 1) / coders
    return _jackknife(figures(total + changes)), noise


def _removals(sample: Sample, coders: int) -> tuple[Codes, sparse.csr_array, sparse.csr_array]:
    """The different things that leaving a coder out takes from a clip: the clip, which kinds, and for which coders."""
    first = np.diff(sample.clip * coders + sample.coder, prepend=-1) > 0
    visit, kinds = np.cumsum(first) - 1, len(sample.features)
    # Coders who gave a clip the same answer take the same from it, unless they judged it more than once.
    keys = np.where(np.bincount(visit) == 1, (sample.clip * kinds + sample.kind)[first], -1 - visit[first])
    removal, distinct = pd.factorize(keys)
    example = (np.diff(np.maximum.accumulate(removal), prepend=-1) > 0)[visit]
    removed = _summing(removal[visit[example]], sample.kind[example], (len(distinct), kinds))
    made_by = _summing(removal, sample.coder[first], (len(distinct), coders))
    return sample.clip[example & first], removed.tocsr(), made_by.tocsr()
