"""Majority and confidence-weighted labels. A tie stays a tie."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from evaluation.stats.arrays import MISSING, Codes, Flags, Floats, crosstab, ratio
from evaluation.stats.encoding import Encoded, Judgements

# Sums are rounded before they are compared, so that 0.1 + 0.2 ties with 0.3.
DECIMALS = 9


class Winners(NamedTuple):
    """For each row of a tally: the winning label or MISSING, the highest total, and whether it was shared."""

    label: Codes
    top: Floats
    tie: Flags


def winners(tally: Floats, quorum: int = 0) -> Winners:
    if not tally.shape[1]:
        tally = np.zeros((len(tally), 1))
    best = tally.argmax(axis=1)
    top = tally[np.arange(len(tally)), best]
    tie = (top > 0) & (np.einsum("ij->i", tally == top[:, None], dtype=np.intp) > 1)
    return Winners(np.where((top > 0) & (top >= quorum) & ~tie, best, MISSING), top, tie)


class Rule(Protocol):
    """A way to reach a consensus. `tally` is the support for each label, clips by labels."""

    tally: Floats
    consensus: Winners

    def of_the_others(self) -> Codes: ...


class Vote:
    """The coders' labels on each clip, by one rule: `majority` or `weighted`. The escape label can win."""

    def __init__(self, data: Encoded, rule: str, quorum: int = 1) -> None:
        self._judgements = judgements = data.judgements
        weighted = rule == "weighted"
        self._weights = np.nan_to_num(judgements.ratings["confidence"]) if weighted else np.ones(len(judgements.clip))
        self._quorum = 0 if weighted else quorum
        shape = len(data.clips), len(data.labels)
        self.tally = crosstab(judgements.clip, judgements.label, shape, self._weights).round(DECIMALS)
        self.consensus = winners(self.tally, self._quorum)

    def of_the_others(self) -> Codes:
        """For each judgement, the consensus on its clip without its coder."""
        first = first_of_coder(self._judgements)
        visit = np.cumsum(first) - 1
        others = self.tally[self._judgements.clip[first]]
        np.subtract.at(others.reshape(-1), visit * others.shape[1] + self._judgements.label, self._weights)
        return winners(others.round(DECIMALS, out=others), self._quorum).label[visit]


def first_of_coder(judgements: Judgements) -> Flags:
    """False where a coder judged the same clip again, as in a later round."""
    return (np.diff(judgements.clip, prepend=MISSING) != 0) | (np.diff(judgements.coder, prepend=MISSING) != 0)


def labels_table(data: Encoded, votes: Mapping[str, Rule]) -> pd.DataFrame:
    counts = votes["majority"].tally.astype(np.int64)
    names = np.array([*data.labels, None])
    table = data.clips[["clip", "condition", "emotion"]].rename(columns={"emotion": "intended"})
    table["judgements"] = counts.sum(axis=1)
    for name, vote in votes.items():
        rule = name.replace("-", "_")
        table[rule] = pd.array(names[vote.consensus.label], dtype="str")
        table[f"{rule}_share"] = ratio(vote.consensus.top, vote.tally.sum(axis=1))
        table[f"{rule}_tie"] = vote.consensus.tie
    shown = {f"votes:{data.labels[code]}": counts[:, code] for code in data.labels_to_show(counts.sum(axis=0))}
    return pd.concat([table, pd.DataFrame(shown)], axis=1).take(data.clips_by_name).reset_index(drop=True)
