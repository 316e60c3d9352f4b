"""A long table whose rows are its lines. Its bytes are checked, so that pandas need convert only the wanted columns."""

import csv
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd

from foundation.tables.cells import Cells, Text
from foundation.tables.header import reach
from foundation.tables.table import CELLS_PER_BLOCK, FENCE, MAX_CELL_CHARACTERS, Table

CHARACTERS_A_CELL = 10
_DECIMAL_COMMA = re.compile(r"-?0,\d+")
_BREAK, _QUOTE = b'\n"'


@dataclass(frozen=True)
class RegularLines:
    """Raises ValueError at anything irregular: the csv module then reads it, or says where it is wrong."""

    table: Table
    separator: str
    text: dict[str, int]
    numbers: dict[str, int]
    missing: Set[str]

    def blocks(self, stream: IO[str]) -> Iterator[Cells]:
        done, header = self.table.header_row, self.separator.join(self.table.header)
        for _ in islice(csv.reader(stream, delimiter=self.separator, skipinitialspace=True), done):
            pass
        while block := stream.read(CHARACTERS_A_CELL * CELLS_PER_BLOCK):
            block += (rest := stream.readline(MAX_CELL_CHARACTERS))
            if len(rest) == MAX_CELL_CHARACTERS or "\0" in block or "\ufeff" in block:
                raise ValueError("an overlong line, or what is not a table's text")
            if FENCE[0] in block and FENCE in block:  # one character is found much faster
                raise ValueError("a fence")
            if "\r" in block:
                block = block.replace("\r\n", "\n").replace("\r", "\n")
            lines = _Lines(block, self.separator, len(self.table.columns))
            if lines.holds(header):
                raise ValueError("a repeated header")
            yield self._cells(lines, np.arange(lines.count) + done + 1)
            done += lines.count

    def _cells(self, lines: "_Lines", rows: np.ndarray) -> Cells:
        commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in self.table.below for cell in row)
        blanks: dict[Any, list[str]] = {at: list(self.missing) for at in self.numbers.values()}
        wanted = [*self.text.values(), *self.numbers.values()]
        frame = pd.read_csv(
            BytesIO(lines.up_to(max(wanted))),
            sep=self.separator,
            decimal="," if commas and self.separator != "," else ".",
            header=None,
            usecols=wanted,
            dtype={at: self._text_type(at) for at in self.text.values()}
            | dict.fromkeys(self.numbers.values(), np.dtype(float)),
            na_values=blanks,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        text = {name: Text.tidied(*_factorized(frame[at].array[1:])) for name, at in self.text.items()}
        numbers = {name: frame[at].to_numpy()[1:].copy() for name, at in self.numbers.items()}
        if len(frame) != len(rows) + 1 or any(np.isinf(column).any() for column in numbers.values()):
            raise ValueError("rows that are not lines, or infinity")
        if any((name := self.table.header[at].strip()) and name in text[own].values for own, at in self.text.items()):
            raise ValueError("what may be a repeated header")
        filled = ~np.all([*map(np.isnan, numbers.values()), *map(Text.is_empty, text.values())], axis=0)
        filled[~filled] = [reach(cells) > 0 for cells in lines.split(~filled)]
        return Cells(rows, text, numbers).take(filled)

    def _text_type(self, position: int) -> Any:
        """Categories are faster where values recur, and far slower where they do not."""
        sample = self.table.sample_of(self.table.columns[position])
        return pd.CategoricalDtype() if len(set(sample)) < len(sample) else np.dtype(object)


class _Lines:
    """Whole lines, after a full row of empty cells, from which pandas takes the width."""

    def __init__(self, text: str, separator: str, width: int) -> None:
        self._separator, self._width = separator, width
        end = "" if text.endswith("\n") else "\n"
        self._data = f'""{separator * (width - 1)}\n{text}{end}'.encode()
        self._codes = codes = np.frombuffer(self._data, np.uint8)
        self._breaks = np.flatnonzero(codes == _BREAK)
        self.count = len(self._breaks) - 1
        gaps = codes == ord(separator)
        if '"' in text:
            gaps &= ~self._quoted(gaps)
        if np.diff(self._breaks).max() > MAX_CELL_CHARACTERS:
            raise ValueError("what may be an overlong cell")
        self._gaps = np.flatnonzero(gaps)
        self._gaps_above = self._gaps.searchsorted(self._breaks)
        is_wider = np.diff(self._gaps_above) >= width
        if any(reach(cells) > width for cells in self.split(is_wider)):
            raise ValueError("more cells than the header has")

    def up_to(self, column: int) -> bytes:
        """The bytes, without the cells beyond this column if those are many."""
        if 3 * column >= 2 * self._width or not len(self._gaps):
            return self._data
        cuts = self._gaps.take(np.append(0, self._gaps_above[:-1]) + column, mode="clip")
        cuts = np.where(np.diff(self._gaps_above, prepend=0) > column, cuts, self._breaks)
        spans = np.diff(np.column_stack([cuts, self._breaks]).ravel(), prepend=0, append=len(self._data))
        return self._codes[np.repeat(np.arange(len(spans)) % 2 == 0, spans)].tobytes()

    def holds(self, line: str) -> bool:
        """Whether a line reads so."""
        wanted = line.encode()
        starts = self._breaks[:-1][np.diff(self._breaks) == len(wanted) + 1] + 1
        return any(self._data.startswith(wanted, at) for at in starts[self._codes[starts] == wanted[0]].tolist())

    def split(self, chosen: np.ndarray) -> Iterator[list[str]]:
        spans = zip(self._breaks[:-1][chosen].tolist(), self._breaks[1:][chosen].tolist(), strict=True)
        lines = (self._data[start + 1 : end].decode() for start, end in spans)
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True)

    def _quoted(self, gaps: np.ndarray) -> np.ndarray:
        """The bytes within quotes, which must enclose whole cells."""
        quotes = self._codes == _QUOTE
        inside, at = np.logical_xor.accumulate(quotes), np.flatnonzero(quotes)
        edges = gaps | quotes | (self._codes == _BREAK)
        if inside[self._breaks].any() or not (edges[at[::2] - 1].all() and edges[at[1::2] + 1].all()):
            raise ValueError("a line break within quotes, or a stray quote")
        return inside


def _factorized(cells: Any) -> tuple[np.ndarray, list[str]]:
    codes, values = pd.factorize(cells)
    if codes.min() < 0:
        raise ValueError("a cell that pandas took for missing")
    return codes.astype(np.int32), values.tolist()
