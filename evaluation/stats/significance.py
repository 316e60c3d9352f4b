"""Tests of differences, and their correction. Every function works on many differences at once."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from evaluation.stats.arrays import Floats
from evaluation.stats.intervals import NEGLIGIBLE_VARIANCE, UPPER_QUANTILE, Spread

LEVEL = 0.05


class Tested(NamedTuple):
    """A difference with its 95% interval, D (the difference in standard errors) and the two-sided p."""

    difference: Floats
    low: Floats
    high: Floats
    d: Floats
    p: Floats


def t_test(difference: Floats, spread: Spread) -> Tested:
    """Endless degrees of freedom give the normal test. With no variation, only a difference of 0 has a D and a p."""
    varies = spread.variance > NEGLIGIBLE_VARIANCE
    error = np.sqrt(np.where(varies, spread.variance, np.nan))
    d = np.where(~varies & (difference**2 <= NEGLIGIBLE_VARIANCE), 0, difference / error)
    margin = stdtrit(spread.freedom, UPPER_QUANTILE) * error
    low, high = np.maximum(difference - margin, -1), np.minimum(difference + margin, 1)
    return Tested(difference, low, high, d, 2 * stdtr(spread.freedom, -np.abs(d)))


def holm(p: Floats) -> Floats:
    """Holm's corrected p-values along the last axis. A NaN is no test, and does not count."""
    order = np.argsort(p, axis=-1)
    remaining = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, axis=-1) * remaining, axis=-1)
    return np.take_along_axis(np.minimum(stepped, 1), np.argsort(order, axis=-1), axis=-1)
