"""Intraclass correlations, named as by Shrout and Fleiss (1979)."""

from typing import NamedTuple

import numpy as np

from evaluation.stats.arrays import Codes, Floats, ratio, renumber

TWO_WAY = ("icc_2_1", "icc_3_1", "icc_2_k")
NO_VARIATION = "This needs two clips, two coders on a clip, and ratings that vary."
NOT_CROSSED = "This needs every coder to have rated the same clips, and most clips here lack a coder."


class Correlation(NamedTuple):
    value: float
    clips: int
    why: str = NO_VARIATION


def intraclass_correlations(clip: Codes, coder: Codes, rating: Floats) -> dict[str, Correlation]:
    """Ratings are sorted by clip, then coder. A coder's several ratings of one clip count as their mean.

    The one-way form takes any design. The others take the clips that every coder rated, if those are the majority.
    """
    (clip, clips), (coder, coders) = renumber(clip), renumber(coder)
    first = np.diff(clip * coders + coder, prepend=-1) > 0
    visit = np.cumsum(first) - 1
    clip, rating = clip[first], np.bincount(visit, rating) / np.bincount(visit)
    if clips < 2 or len(clip) == clips or np.ptp(rating) == 0:
        return dict.fromkeys(("icc_1_1", *TWO_WAY), Correlation(np.nan, clips))
    complete = np.bincount(clip) == coders
    crossed = dict.fromkeys(TWO_WAY, Correlation(np.nan, 0, NOT_CROSSED))
    if complete.sum() > clips / 2:
        values = _two_way(rating[complete[clip]].reshape(-1, coders)).tolist()
        crossed = {name: Correlation(value, int(complete.sum())) for name, value in zip(TWO_WAY, values, strict=True)}
    return {"icc_1_1": Correlation(_one_way(clip, rating), clips), **crossed}


def _one_way(clip: Codes, rating: Floats) -> float:
    sizes = np.bincount(clip)
    means, total, clips = np.bincount(clip, rating) / sizes, len(rating), len(sizes)
    between = sizes @ (means - rating.mean()) ** 2 / (clips - 1)
    within = ((rating - means[clip]) ** 2).sum() / (total - clips)
    typical_size = (total - sizes @ sizes / total) / (clips - 1)
    return float(ratio(between - within, between + (typical_size - 1) * within))


def _two_way(ratings: Floats) -> Floats:
    n, k = ratings.shape
    of_clips, of_coders = ratings.mean(axis=1, keepdims=True), ratings.mean(axis=0)
    clips, coders = k * of_clips.var(ddof=1), n * of_coders.var(ddof=1)
    error = ((ratings - of_clips - of_coders + ratings.mean()) ** 2).sum() / ((n - 1) * (k - 1))
    consistency, bias = clips + (k - 1) * error, (coders - error) / n
    totals = np.array([consistency + k * bias, consistency, clips + bias])
    return ratio(clips - error, np.where(totals > 1e-12 * ratings.var(), totals, 0))
