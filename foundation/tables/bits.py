"""Counts and finds marks among millions, 64 at a time. Listing every separator of a wide table costs far more."""

from collections.abc import Iterable

import numpy as np

_ONE = np.uint64(1)


class Bits:
    """The marks come in pieces. The length of each but the last is a multiple of 8.

    >>> bits = Bits([np.array([True, False, True, True])])
    >>> bits.count_before(np.array([0, 3])).tolist(), bits.position_of(np.array([0, 1])).tolist()
    ([0, 2], [0, 2])
    """

    def __init__(self, pieces: Iterable[np.ndarray]) -> None:
        packed = np.concatenate([np.packbits(marks, bitorder="little") for marks in pieces])
        self._words = np.pad(packed, (0, -len(packed) % 8)).view("<u8")
        self._before = np.append(0, np.bitwise_count(self._words).cumsum(dtype=np.int64))

    def count_before(self, positions: np.ndarray) -> np.ndarray:
        word = positions >> 6
        return self._before[word] + _count_below(self._words[word], (positions & 63).astype(np.uint64))

    def position_of(self, ranks: np.ndarray) -> np.ndarray:
        """Where the marks stand that have so many before them."""
        word = self._before.searchsorted(ranks, "right") - 1
        words, within, bit = self._words[word], ranks - self._before[word], np.zeros(len(ranks), np.uint64)
        for step in np.array([32, 16, 8, 4, 2, 1], np.uint64):
            bit += step * (_count_below(words, bit + step) <= within)
        return 64 * word + bit.astype(np.int64)


def _count_below(words: np.ndarray, bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(words & ((_ONE << bits) - _ONE))
