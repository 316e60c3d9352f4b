"""95% intervals. Every function works on many figures at once, along the last axis."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri, stdtrit

from evaluation.stats.arrays import Codes, Floats, ratio, renumber

UPPER_QUANTILE = 0.975
Z = float(ndtri(UPPER_QUANTILE))
FEWEST_SUBJECTS = 5
# Replicates that differ by no more than rounding error show no variation.
NEGLIGIBLE_VARIANCE = 1e-20


class Units(NamedTuple):
    """What the jackknife leaves out in turn: each answer's unit, and how many units there are."""

    code: Codes
    size: int

    def sums(self, weights: Floats | None = None) -> Floats:
        return np.bincount(self.code, weights, minlength=self.size).astype(np.float64, copy=False)


def sampling_units(subject: Codes, clip: Codes) -> Units:
    """The subjects of these clips, or the clips themselves where there are too few subjects."""
    subjects = Units(*renumber(subject[clip]))
    return subjects if subjects.size >= FEWEST_SUBJECTS else Units(*renumber(clip))


class Spread(NamedTuple):
    """A variance, NaN where it cannot be estimated, and its degrees of freedom."""

    variance: Floats
    freedom: Floats | int


def effective_freedom(sizes: Floats) -> Floats:
    """One less than Kish's effective number of units (the first axis).

    A few large subjects decide most of a variance, so uneven subjects are worth fewer than their number.
    """
    return np.fmax(ratio(sizes.sum(axis=0) ** 2, (sizes**2).sum(axis=0)) - 1, 1)


def plain_jackknife(replicates: Floats, sizes: Floats) -> Spread:
    """The spread of figures on their own scale, such as differences."""
    return Spread(replicates.var(axis=0) * (len(replicates) - 1), effective_freedom(sizes))


def jackknife(value: Floats, replicates: Floats, sizes: Floats | None = None) -> Spread:
    """The spread of proportions' logits, from their values with each unit left out (units by figures).

    `sizes` says how many answers each unit holds. Without it they count as equal.
    """
    units = len(replicates)
    if units < 2:
        return Spread(np.full_like(value, np.nan), 1)
    with np.errstate(invalid="ignore"):
        variance = logit(replicates).var(axis=0)
    # A replicate of 0 or 1 has no logit, so there the delta method carries the plain variance over.
    if not np.isfinite(variance).all():
        carried = ratio(replicates.var(axis=0), (value * (1 - value)) ** 2)
        variance = np.where(np.isfinite(variance), variance, carried)
    return Spread(variance * (units - 1), units - 1 if sizes is None else effective_freedom(sizes))


def crossed(first: Spread, second: Spread, shared: Floats) -> Spread:
    """The spread when two things were sampled, such as subjects and coders.

    Each jackknife holds the noise of single answers, `shared`, which must count once. The degrees of freedom
    are Satterthwaite's.
    """
    one, other = first.variance, np.nan_to_num(second.variance)
    variance = np.maximum(one + other - np.nan_to_num(shared), np.maximum(one, other))
    return Spread(variance, ratio((one + other) ** 2, one**2 / first.freedom + other**2 / second.freedom))


def logit_interval(value: Floats, spread: Spread) -> tuple[Floats, Floats]:
    """NaN where the units show no variation: an interval of no width would claim certainty."""
    error = np.sqrt(np.where(spread.variance > NEGLIGIBLE_VARIANCE, spread.variance, np.nan))
    margin = stdtrit(spread.freedom, UPPER_QUANTILE) * error
    return expit(logit(value) - margin), expit(logit(value) + margin)


def wilson(value: Floats, trials: Floats) -> tuple[Floats, Floats]:
    pull = ratio(Z**2, trials)
    centre = (value + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - margin, 0, value), np.clip(centre + margin, value, 1)


def proportion_interval(value: Floats, spread: Spread, trials: Floats, clips: Floats) -> tuple[Floats, Floats]:
    """The logit interval, never narrower than Wilson's for so many trials. NaN trials set no such floor."""
    low, high = logit_interval(value, spread)
    # Where Wilson's interval stands alone, nothing shows that answers on one clip are independent.
    floor = wilson(value, np.where(np.isnan(low), clips, trials))
    return np.fmin(low, floor[0]), np.fmax(high, floor[1])


def normal_interval(value: Floats, variance: Floats) -> tuple[Floats, Floats]:
    margin = Z * np.sqrt(np.where(variance > NEGLIGIBLE_VARIANCE, variance, np.nan))
    return np.maximum(value - margin, 0), np.minimum(value + margin, 1)
