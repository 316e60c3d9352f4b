"""Stretches of a recording in which a classifier sees the face away from neutral."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluation.stats.arrays import Floats

SMOOTHING_S = 0.4
LONGEST_GAP_S = 0.5
SHORTEST_S = 0.5


class Thresholds(NamedTuple):
    """A stretch must reach `enter` somewhere, and extends both ways for as long as it stays at `leave`."""

    enter: float
    leave: float


FROM_NEUTRAL = Thresholds(0.6, 0.4)
FROM_BASELINE = Thresholds(0.3, 0.15)


class Stretch(NamedTuple):
    begin_s: float
    end_s: float
    label: str  # the score that rose most above its baseline


def stretches(times: Floats, scores: Floats, names: Sequence[str], neutral: int | None, end_s: float) -> list[Stretch]:
    """`scores` are probabilities, frames by `names`, and NaN without a face. `times` ascend.

    The distance from neutral is one less the score in the column `neutral`. Without one, it is the largest
    difference of any score from its median over the recording.
    """
    steps = np.diff(np.unique(times))
    face = np.isfinite(scores).all(axis=1)
    if not (face.any() and len(steps)):
        return []
    step = float(np.median(steps))
    times, scores = times[face], scores[face].astype(float)
    rise = scores - np.median(scores, axis=0)
    if neutral is None:
        distance, thresholds = np.abs(rise).max(axis=1), FROM_BASELINE
    else:
        distance, thresholds = 1 - scores[:, neutral], FROM_NEUTRAL
        rise[:, neutral] = -np.inf
    following = np.append(times[1:], np.inf)
    ends = np.minimum(np.where(following - times > 1.5 * step, times + step, following), end_s)
    return [
        Stretch(float(times[first]), float(ends[last]), names[int(rise[first : last + 1].mean(axis=0).argmax())])
        for first, last in _joined(_runs(_smoothed(times, distance), ends < following, thresholds), times, ends)
        if ends[last] - times[first] >= SHORTEST_S
    ]


def _smoothed(times: Floats, values: Floats) -> Floats:
    """The mean over a centred window of time, so that the frame rate does not matter."""
    reach = SMOOTHING_S / 2 + 1e-6
    low, high = times.searchsorted(times - reach), times.searchsorted(times + reach, "right")
    sums = np.append(0, values.cumsum())
    return (sums[high] - sums[low]) / (high - low)


def _runs(distance: Floats, hole_after: np.ndarray, thresholds: Thresholds) -> list[tuple[int, int]]:
    """Each one's first and last frame."""
    above = distance >= thresholds.leave
    goes_on = above & np.append(above[1:], False) & ~hole_after
    firsts, lasts = np.flatnonzero(above & ~np.append(False, goes_on[:-1])), np.flatnonzero(above & ~goes_on)
    peaks = np.append(0, (distance >= thresholds.enter).cumsum())
    reached = peaks[lasts + 1] > peaks[firsts]
    return list(zip(firsts[reached].tolist(), lasts[reached].tolist(), strict=True))


def _joined(runs: list[tuple[int, int]], times: Floats, ends: Floats) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, last in runs:
        if joined and times[first] - ends[joined[-1][1]] <= LONGEST_GAP_S:
            first = joined.pop()[0]
        joined.append((first, last))
    return joined
