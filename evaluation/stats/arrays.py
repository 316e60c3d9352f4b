"""Small array tools that every family of statistics uses."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MISSING = -1


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """The quotient, and NaN where the denominator is 0."""
    return np.divide(numerator, np.where(np.asarray(denominator) == 0, np.nan, denominator))


def crosstab(rows: Codes, columns: Codes, shape: tuple[int, int], weights: NDArray[Any] | None = None) -> Floats:
    """How often each pair of codes occurs, or the sum of its weights."""
    cells = np.bincount(rows * shape[1] + columns, weights, minlength=shape[0] * shape[1])
    return cells.reshape(shape).astype(np.float64, copy=False)


def renumber(codes: Codes) -> tuple[Codes, int]:
    """The codes numbered from 0 without gaps, in the same order, and how many different ones there are."""
    present = np.bincount(codes) > 0
    return (np.cumsum(present) - 1)[codes], int(present.sum())
