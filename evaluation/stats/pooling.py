"""From a classifier's frames to one answer a clip.

Each pooling gives every scored label a total over the clip's frames with a face. A label's share is its part of all
totals; the largest share is the answer and its confidence.

    odds   the sum of p / (1 - p), as in Dupré et al. (2020)
    mean   the sum of p
    peak   the largest p
    vote   the frames in which the label scores highest; labels that tie in a frame split its vote
"""

from typing import NamedTuple

import numpy as np

UNDETERMINED = "undetermined"
POOLINGS = ("odds", "mean", "peak", "vote")
PROBABILITY_CAP = 0.999999
TIE_TOLERANCE = 1e-12  # sums of the same numbers in another order differ by rounding; that must not break a tie
_PEAK = POOLINGS.index("peak")


class Decision(NamedTuple):
    winner: np.ndarray  # the label's position, or -1 for a tie or for no evidence at all
    confidence: np.ndarray  # the largest share, also in a tie; 0 without evidence
    shares: np.ndarray  # NaN without evidence


def add_frames(totals: np.ndarray, probabilities: np.ndarray, clips: np.ndarray) -> None:
    """Add frames with a face, shaped (frame, label), to `totals`, shaped (clip, pooling, label) and zero at first.

    `clips` gives each frame's position in `totals`. Frames may come in any order, over any number of calls.
    """
    if not len(clips):
        return
    p = probabilities.T
    firsts = np.zeros(1, int)
    if len(totals) > 1:
        order = clips.argsort(kind="stable")
        clips, p = clips[order], p.take(order, axis=1)
        firsts = np.flatnonzero(np.diff(clips, prepend=-1))
    capped = np.minimum(p, PROBABILITY_CAP)
    highest = (p == p.max(axis=0)) & (p > 0)
    shared = np.maximum(highest.sum(axis=0), 1)
    evidence = {"odds": capped / (1 - capped), "mean": p, "peak": p, "vote": highest / shared}
    present = totals[clips[firsts]]
    for at, pooling in enumerate(POOLINGS):
        gather = np.maximum if at == _PEAK else np.add
        gather(present[:, at], gather.reduceat(evidence[pooling], firsts, axis=1).T, out=present[:, at])
    totals[clips[firsts]] = present


def add_totals(totals: np.ndarray, later: np.ndarray, *, labels_only: bool) -> None:
    """Add the totals of a clip's later frames, shaped (pooling, label). With labels only, every pooling holds votes."""
    peak = np.maximum(totals[_PEAK], later[_PEAK])
    totals += later
    if not labels_only:
        totals[_PEAK] = peak


def decide(totals: np.ndarray) -> Decision:
    """The answers for totals whose last axis is the label.

    >>> decide(np.array([[1.0, 3.0], [2.0, 2.0], [0.0, 0.0]])).winner.tolist()
    [1, -1, -1]
    """
    overall = totals.sum(axis=-1, keepdims=True)
    shares = np.divide(totals, overall, out=np.full(totals.shape, np.nan), where=overall > 0)
    largest = shares.max(axis=-1, keepdims=True)
    leaders = shares >= largest * (1 - TIE_TOLERANCE)
    winner = np.where(leaders.sum(axis=-1) == 1, leaders.argmax(axis=-1), -1)
    return Decision(winner, np.nan_to_num(largest[..., 0]), shares)
