"""Who can sit on a panel. Each clip has numbered seats, and a set of seats is a bit mask.

Where every coder judged (nearly) every clip, a seat is a coder. Otherwise each clip's judgements are dealt to its
seats at random.
"""

from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.arrays import MISSING, Codes, renumber
from evaluation.stats.encoding import Encoded

Masks = NDArray[np.unsignedinteger[Any]]

MOST_EXACT_CODERS = 14
MOST_SEATS = 64
CROSSED_FROM = 0.98  # the share of all possible judgements that must be there
FEWEST_DRAWS, MOST_DRAWS = 10, 500
DRAWN_VERDICTS = 8_000_000  # clips times panels, which sets the number of draws between those two


@dataclass(frozen=True)
class Design:
    """`chose` is labels by clips: the seats that chose each. `coders` are those seated, if a seat is a coder."""

    chose: Masks
    intended: Codes
    seats: int
    coders: tuple[int, ...]

    @property
    def exact(self) -> bool:
        return 0 < len(self.coders) <= MOST_EXACT_CODERS

    def panels(self, random: np.random.Generator) -> dict[int, Masks]:
        """For each size, every panel or a sample of them."""
        sizes = range(1, self.seats + 1)
        if self.exact:
            every = np.arange(2**self.seats, dtype=self.chose.dtype)
            return {size: every[np.bitwise_count(every) == size] for size in sizes}
        draws = int(np.clip(DRAWN_VERDICTS // (len(self.intended) * self.seats), FEWEST_DRAWS, MOST_DRAWS))
        bits = 1 << np.arange(self.seats, dtype=self.chose.dtype)
        shuffled = random.permuted(np.tile(bits, (draws, 1)), axis=1)
        return {
            size: (
                np.array(list(combinations(bits, size))) if comb(self.seats, size) <= draws else shuffled[:, :size]
            ).sum(axis=1, dtype=bits.dtype)
            for size in sizes
        }


def design_of(data: Encoded, clips: slice, random: np.random.Generator) -> Design | None:
    """None if none of these clips has both an intended label and a judgement."""
    judged = data.judgements
    rows = np.arange(*np.searchsorted(judged.clip, [clips.start, clips.stop]))
    rows = rows[data.intended[judged.clip[rows]] != MISSING]
    if not len(rows):
        return None
    # A coder who judged a clip several times has one seat, with one of those judgements.
    firsts = np.flatnonzero(np.diff(judged.clip[rows] * len(data.coders) + judged.coder[rows], prepend=-1))
    rows = rows[firsts + random.integers(np.diff(firsts, append=len(rows)))]

    (clip, count), (seat, seats) = renumber(judged.clip[rows]), renumber(judged.coder[rows])
    coders = tuple(np.flatnonzero(np.bincount(judged.coder[rows])).tolist())
    if seats > MOST_SEATS or len(rows) < CROSSED_FROM * count * seats:
        seat, seats = _deal(clip, random)
        rows, seat, coders = rows[seat != MISSING], seat[seat != MISSING], ()
        clip, count = renumber(judged.clip[rows])

    chose = np.zeros((len(data.labels), count), dtype=np.uint16 if seats <= 16 else np.uint64)
    np.add.at(chose, (judged.label[rows], clip), 1 << seat.astype(chose.dtype))
    return Design(chose, data.intended[judged.clip[rows][np.diff(clip, prepend=-1) > 0]], seats, coders)


def _deal(clip: Codes, random: np.random.Generator) -> tuple[Codes, int]:
    """Each judgement's seat or MISSING, and the number of seats: that which seats the most judgements.

    Clips that cannot fill their seats are dropped, so that every size of panel is scored on the same clips.
    """
    sizes = np.bincount(clip)
    at_least = np.bincount(np.minimum(sizes, MOST_SEATS))[::-1].cumsum()[::-1]
    seats = int((at_least * np.arange(len(at_least))).argmax())
    seat = np.argsort(clip + random.random(len(clip)) / 2, kind="stable") - (sizes.cumsum() - sizes)[clip]
    return np.where((seat < seats) & (sizes[clip] >= seats), seat, MISSING), seats
