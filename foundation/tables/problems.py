"""Collects what is wrong with a table, so that the user hears all of it at once."""

from collections.abc import Callable

import numpy as np

from foundation.errors import PROBLEMS_SHOWN, InputError, Problem

SHOWN_PER_KIND = PROBLEMS_SHOWN // 2


class Problems:
    def __init__(self, file: str) -> None:
        self.file = file
        self.shown: list[Problem] = []
        self.total = 0

    def add(self, rows: np.ndarray, wrong: np.ndarray, column: str | None, message: str | Callable[[int], str]) -> None:
        """Note each row where the mask `wrong` holds. A function as `message` is given the row's position."""
        positions = wrong.nonzero()[0]
        self.total += len(positions)
        for position in positions[:SHOWN_PER_KIND].tolist():
            text = message if isinstance(message, str) else message(position)
            self.shown.append(Problem(text, self.file, int(rows[position]), column))

    def raise_any(self) -> None:
        if self.shown:
            raise InputError.of(sorted(self.shown, key=lambda problem: problem.row or 0), self.total)


def quoted(text: str, longest: int = 80) -> str:
    """A user's text, fit for a message."""
    return f"“{text}”" if len(text) <= longest else f"“{text[:longest]}…”"


def listed(texts: list[str], most: int = 12) -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + rest
