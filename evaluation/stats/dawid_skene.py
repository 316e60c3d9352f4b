"""Dawid and Skene's (1979) consensus, which learns each coder's error matrix and weighs their votes by it.

Expectation-maximisation starts from the shares of the votes, so nothing is random. It stops when the log-likelihood
gains less than `TOLERANCE` a judgement, or after `MOST_STEPS`.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from evaluation.stats.arrays import MISSING, Codes, Floats, renumber
from evaluation.stats.consensus import DECIMALS, first_of_coder, winners
from evaluation.stats.encoding import Encoded
from evaluation.stats.report import ALL

TOLERANCE = 1e-7
MOST_STEPS = 200
# Added to each cell of an error matrix, so that an error that a coder has not made yet is rare but not impossible.
PSEUDOCOUNT = 0.01
ROWS_IN_CACHE = 2_000


class DawidSkene:
    """`tally` is each label's probability, clips by labels: 0 throughout for a clip that nobody judged.

    The true label is one of those that coders used, the escape label included. A *habit* is a coder with a label
    that they gave: one column of their error matrix.
    """

    def __init__(self, data: Encoded, counts: Floats) -> None:
        self._data = data
        judgements = data.judgements
        self._classes, judged = np.flatnonzero(counts.any(axis=0)), counts.any(axis=1)
        self._habit, habits = pd.factorize(judgements.coder * len(data.labels) + judgements.label, sort=True)
        self._coder, self._given = np.divmod(habits, len(data.labels))
        self._clip = renumber(judgements.clip)[0]
        self._errors = self._evidence = np.zeros((0, 0))
        self.tally, self.converged = np.zeros_like(counts), True
        if judged.any():
            cells = np.flatnonzero(judged)[:, None], self._classes
            self.tally[cells] = self._fit(counts[cells] / counts[cells].sum(axis=1, keepdims=True))
        self.consensus = winners(self.tally)

    def _fit(self, belief: Floats) -> Floats:
        votes = csr_array((np.ones(len(self._clip)), (self._clip, self._habit)))
        first_habits = np.flatnonzero(np.diff(self._coder, prepend=MISSING))
        before = -np.inf
        for _ in range(MOST_STEPS):
            given = votes.T @ belief
            seen = np.add.reduceat(given, first_habits)[self._coder]
            self._errors = (given + PSEUDOCOUNT) / (seen + PSEUDOCOUNT * len(self._classes))
            self._evidence = votes @ np.log(self._errors) + np.log(np.ones(len(belief)) @ belief + PSEUDOCOUNT)
            belief, likelihood = _normalised(self._evidence)
            if abs(likelihood - before) < TOLERANCE * len(self._clip):
                return belief
            before = likelihood
        self.converged = False
        return belief

    def of_the_others(self) -> Codes:
        """For each judgement, the likeliest label of its clip without its coder's term. The fit is not repeated."""
        if not len(self._clip):
            return self._clip
        is_first = first_of_coder(self._data.judgements)
        visit, first = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
        own = csr_array((np.ones(len(visit)), (visit, self._habit))) @ np.log(self._errors)
        clip = self._clip[first]
        label = winners(_normalised(np.subtract(self._evidence[clip], own, out=own))[0]).label
        has_others = np.bincount(clip)[clip] > 1
        return np.where(has_others & (label != MISSING), self._classes[label], MISSING)[visit]

    def error_table(self) -> pd.DataFrame:
        """The chance that each coder gives a label when another is true, for the labels that they ever gave."""
        coders, labels = pd.array(self._data.coders, dtype="str"), pd.array(self._data.labels, dtype="str")
        habit, true = np.indices(self._errors.shape).reshape(2, -1)
        return pd.DataFrame(
            {
                "condition": ALL,
                "coder": coders.take(self._coder[habit]),
                "reference": labels.take(self._classes[true]),
                "given": labels.take(self._given[habit]),
                "probability": self._errors.ravel(),
            }
        )


def _normalised(evidence: Floats) -> tuple[Floats, float]:
    """Probabilities from rows of log weights, and the log of the rows' sums, added up.

    They are rounded, or the steps would blow rounding error up until it broke a tie.
    """
    probabilities, likelihood = np.empty_like(evidence), 0.0
    for start in range(0, len(evidence), ROWS_IN_CACHE):
        rows = slice(start, start + ROWS_IN_CACHE)
        weights = evidence[rows].T.copy()  # numpy reduces long rows far faster than short ones
        top = weights.max(axis=0)
        weights = np.exp(weights - top)
        total = weights.sum(axis=0)
        probabilities[rows] = (weights / total).round(DECIMALS).T
        likelihood += (top + np.log(total)).sum()
    return probabilities, likelihood
