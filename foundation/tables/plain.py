"""A small table whose lines need only splitting. Pandas takes longer to start on one than this takes to finish."""

import re
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Self

import numpy as np

from foundation.tables.cells import Cells, NumberReader, Text
from foundation.tables.table import CELLS_PER_BLOCK, FENCE, MAX_CELL_CHARACTERS


@lru_cache
def _skippable_start(separator: str, first_name: str) -> re.Pattern[str]:
    """Finds a line whose first cell is empty, a fence or the header's again."""
    gap = re.escape(separator)
    return re.compile(rf"\n[^\S\n{gap}]*+(?:{re.escape(FENCE)}|{re.escape(first_name)})?[^\S\n{gap}]*+[\n{gap}]")


@dataclass(frozen=True)
class PlainLines:
    lines: list[str]  # each as wide as the header, without its line end
    separator: str
    header_row: int

    @classmethod
    def of(cls, all_lines: list[str], header_row: int, separator: str, header: list[str]) -> Self | None:
        """None where there are quotes, a row is too long, or one may have to be skipped."""
        body = "".join(all_lines[header_row:])
        if "\r" in body:
            body = body.replace("\r\n", "\n").replace("\r", "\n")
        lines = body.rstrip("\n").split("\n")
        if '"' in body or len(header) * len(lines) > CELLS_PER_BLOCK:
            return None
        if len(body) > MAX_CELL_CHARACTERS and max(map(len, lines)) > MAX_CELL_CHARACTERS:
            return None
        if _skippable_start(separator, header[0].strip()).search("\n" + "\n".join(lines) + "\n"):
            return None
        gaps, counts = len(header) - 1, list(map(str.count, lines, repeat(separator)))
        if counts.count(gaps) < len(counts):
            if max(counts) > gaps:
                return None
            lines = [line + separator * (gaps - count) for line, count in zip(lines, counts, strict=True)]
        return cls(lines, separator, header_row)

    def cells(self, text: dict[str, int], numbers: dict[str, int], reader: NumberReader) -> Cells:
        rows = np.arange(self.header_row + 1, self.header_row + 1 + len(self.lines))
        parsed = self._numbers(list(numbers.values()), reader.missing) if numbers else None
        if parsed is None:
            return reader.cells(rows, self._columns([*text.values(), *numbers.values()]), text, numbers)
        columns = self._columns(list(text.values()))
        texts = {name: Text.of(columns[at]) for name, at in text.items()}
        return Cells(rows, texts, dict(zip(numbers, parsed, strict=True)))

    def _columns(self, positions: list[int]) -> list[tuple[str, ...]]:
        """Those up to the last of these positions."""
        splits = max(positions, default=-1) + 1
        return list(zip(*[line.split(self.separator, splits) for line in self.lines], strict=True)) if splits else []

    def _numbers(self, positions: list[int], missing: Set[str]) -> np.ndarray | None:
        """Shaped (column, row). None unless each cell is missing or a number with a decimal point."""
        gap = self.separator
        body = gap + f"{gap}\n{gap}".join(self.lines) + gap  # so that every cell stands between two separators
        for cell in [f"{gap}{mark}{gap}" for mark in missing if mark[:1] in body and mark[-1:] in body]:
            body = body.replace(cell, f"{gap}nan{gap}").replace(cell, f"{gap}nan{gap}")  # neighbours overlap
        with suppress(ValueError):
            columns = [at + 1 for at in positions]
            parsed = np.loadtxt(body.split("\n"), delimiter=gap, comments=None, usecols=columns, ndmin=2)
            if not np.isinf(parsed).any():
                return parsed.T.copy()
        return None
