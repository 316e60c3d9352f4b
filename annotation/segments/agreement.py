"""How far two segmenters agree. Each layer is a sequence of (begin, end) in seconds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Times = Sequence[tuple[float, float]]
LEAST_OVERLAP = 0.5


@dataclass(frozen=True)
class Agreement:
    """A figure that is undefined, such as a boundary difference with nothing matched, is None."""

    matched: int
    only_first: int
    only_second: int
    matched_share: float | None  # of all segments in both layers
    temporal_overlap: float | None  # the time that both marked, over the time that either did
    begin_difference_s: float | None  # the mean absolute difference in matched pairs
    end_difference_s: float | None


def stretches(times: Times) -> list[list[int]]:
    """The indices of segments, grouped where they overlap directly or through others, in time order."""
    groups: list[list[int]] = []
    reach = -np.inf
    for index in sorted(range(len(times)), key=times.__getitem__):
        begin, end = times[index]
        if begin >= reach:
            groups.append([])
        groups[-1].append(index)
        reach = max(reach, end)
    return groups


def covered_s(times: Times) -> float:
    return sum(max(times[index][1] for index in group) - times[group[0]][0] for group in stretches(times))


def overlaps(first: Times, second: Times) -> NDArray[np.float64]:
    """Intersection over union, for every pair."""
    a, b = np.array(first, float)[:, None], np.array(second, float)[None]
    inner = np.minimum(a[..., 1], b[..., 1]) - np.maximum(a[..., 0], b[..., 0])
    outer = np.maximum(a[..., 1], b[..., 1]) - np.minimum(a[..., 0], b[..., 0])
    return inner.clip(0) / outer


def matches(first: Times, second: Times) -> list[tuple[int, int]]:
    """As many one-to-one pairs as overlap by LEAST_OVERLAP, and of those pairings the one that overlaps most."""
    pairs = []
    # Where two match, their middle halves overlap. Grouping by those keeps each problem small, even with no gaps.
    middles = [(begin + (end - begin) / 4, end - (end - begin) / 4) for begin, end in [*first, *second]]
    for group in stretches(middles):
        ours = [index for index in group if index < len(first)]
        theirs = [index - len(first) for index in group if index >= len(first)]
        if not ours or not theirs:
            continue
        overlap = overlaps([first[index] for index in ours], [second[index] for index in theirs])
        enough = overlap >= LEAST_OVERLAP - 1e-9  # exactly half, but for rounding
        rows, columns = linear_sum_assignment(np.where(enough, len(group) + overlap, 0), maximize=True)
        pairs += [(ours[row], theirs[column]) for row, column in zip(rows, columns, strict=True) if enough[row, column]]
    return pairs


def agreement(first: Times, second: Times) -> Agreement:
    """
    >>> agreement([(0, 4), (10, 12)], [(1, 4)]).temporal_overlap
    0.5
    """
    # In a fixed order, so that a tie between pairings falls the same way whichever layer comes first.
    a, b = sorted([sorted(first), sorted(second)])
    pairs = matches(a, b)
    either = covered_s([*a, *b])
    begin, end = np.abs([np.subtract(a[i], b[j]) for i, j in pairs]).mean(axis=0).tolist() if pairs else (None, None)
    return Agreement(
        matched=len(pairs),
        only_first=len(first) - len(pairs),
        only_second=len(second) - len(pairs),
        matched_share=2 * len(pairs) / (len(a) + len(b)) if either else None,
        temporal_overlap=max(0, covered_s(a) + covered_s(b) - either) / either if either else None,
        begin_difference_s=begin,
        end_difference_s=end,
    )
