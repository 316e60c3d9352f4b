"""A long table whose rows are its lines. Its bytes are checked, so that pandas need convert only the wanted columns."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cache
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import Any, BinaryIO, cast

import numpy as np
import pandas as pd

from foundation.tables.bits import Bits
from foundation.tables.cells import Cells, Text
from foundation.tables.header import reach
from foundation.tables.table import CELLS_PER_BLOCK, FENCE, MAX_CELL_CHARACTERS, Table

CHARACTERS_A_CELL = 10
PIECE_BYTES = 1 << 17
_DECIMAL_COMMA = re.compile(r"-?0,\d+")
_BREAK, _QUOTE = b'\n"'
_FENCE = FENCE.encode()


@dataclass(frozen=True)
class RegularLines:
    """Raises ValueError at anything irregular: the csv module then reads it, or says where it is wrong."""

    table: Table
    separator: str
    text: dict[str, int]
    numbers: dict[str, int]
    missing: Set[str]

    def blocks(self, blocks: Iterable[bytes]) -> Iterator[Cells]:
        _keep_freed_memory()
        done, header = self.table.header_row, self.separator.join(self.table.header)
        for block in blocks:
            if b"\0" in block or (not block.isascii() and "\ufeff" in block.decode()):
                raise ValueError("what is not a table's text")
            if _FENCE[:1] in block and _FENCE in block:  # one character is found much faster
                raise ValueError("a fence")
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
            low_memory=False,  # a block is small already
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


@cache
def _keep_freed_memory() -> None:
    """Having freed one block this large, glibc keeps twice as much for reuse (see M_MMAP_THRESHOLD in mallopt(3)).

    Else each block of lines asks the system for fresh pages, which takes a quarter of the time.
    """
    np.empty(30_000_000, np.uint8)


def with_line_feeds(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    return data.replace(b"\r", b"\n") if b"\r" in data else data


def blocks_below(row: int, stream: TextIOWrapper, separator: str) -> Iterator[bytes]:
    """Whole lines in UTF-8, each ending in a line feed."""
    top: list[str] = []
    lines = (top.append(line) or line for line in stream)  # type: ignore[func-returns-value]
    for _ in islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), row):
        pass
    raw = cast(BinaryIO, stream.buffer)
    if is_utf8 := codecs.lookup(stream.encoding).name == "utf-8":
        raw.seek(len("".join(top).encode()))
    rest, size = b"", CHARACTERS_A_CELL * CELLS_PER_BLOCK
    while data := raw.read(size) if is_utf8 else stream.read(size).encode():
        if end := 1 + (data.rfind(b"\n") if b"\n" in data else data.rfind(b"\r", 0, -1)):
            yield with_line_feeds(rest + memoryview(data)[:end])
        rest = data[end:] if end else rest + data
        if len(rest) > 4 * MAX_CELL_CHARACTERS:
            raise ValueError("an overlong line")
    if rest:
        yield with_line_feeds(rest + b"\n")


class _Lines:
    def __init__(self, data: bytes, separator: str, width: int) -> None:
        self._data, self._separator, self._width = data, separator, width
        self._codes = np.frombuffer(data, np.uint8)
        # A piece stays in the processor's cache, and needs no fresh memory.
        pieces = {at: self._codes[at : at + PIECE_BYTES] for at in range(0, len(data), PIECE_BYTES)}
        self._ends = np.concatenate([at + np.flatnonzero(piece == _BREAK) for at, piece in pieces.items()])
        self._starts, self.count = np.append(0, self._ends[:-1] + 1), len(self._ends)
        if (self._ends - self._starts).max() >= MAX_CELL_CHARACTERS:
            raise ValueError("what may be an overlong cell")
        self._gaps = Bits([self._unquoted_gaps()] if b'"' in data else (p == ord(separator) for p in pieces.values()))
        self._gaps_above = np.append(0, self._gaps.count_before(self._ends))
        is_wider = np.diff(self._gaps_above) >= width
        if any(reach(cells) > width for cells in self.split(is_wider)):
            raise ValueError("more cells than the header has")

    def up_to(self, column: int) -> bytes:
        """Without the cells beyond this column, if those are many. Pandas takes the width from an added first row."""
        blank = f'""{self._separator * (self._width - 1)}\n'.encode()
        if 3 * column >= 2 * self._width:
            return blank + self._data
        cuts, ranks = self._ends.copy(), self._gaps_above[:-1] + column
        is_longer = ranks < self._gaps_above[1:]
        cuts[is_longer] = self._gaps.position_of(ranks[is_longer])
        spans = np.diff(np.column_stack([cuts, self._ends]).ravel(), prepend=0, append=len(self._data))
        return blank + self._codes[np.repeat(np.arange(len(spans)) % 2 == 0, spans)].data

    def holds(self, line: str) -> bool:
        """Whether a line reads so."""
        wanted = line.encode()
        starts = self._starts[self._ends - self._starts == len(wanted)]
        return any(self._data.startswith(wanted, at) for at in starts[self._codes[starts] == wanted[0]].tolist())

    def split(self, chosen: np.ndarray) -> Iterator[list[str]]:
        spans = zip(self._starts[chosen].tolist(), self._ends[chosen].tolist(), strict=True)
        lines = (self._data[start:end].decode() for start, end in spans)
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True)

    def _unquoted_gaps(self) -> np.ndarray:
        """The separators outside quotes, which must enclose whole cells."""
        gaps, quotes = self._codes == ord(self._separator), self._codes == _QUOTE
        inside, at = np.logical_xor.accumulate(quotes), np.flatnonzero(quotes)
        edges = gaps | quotes | (self._codes == _BREAK)
        if inside[self._ends].any() or not (edges[at[::2] - 1].all() and edges[at[1::2] + 1].all()):
            raise ValueError("a line break within quotes, or a stray quote")
        return gaps & ~inside


def _factorized(cells: Any) -> tuple[np.ndarray, list[str]]:
    codes, values = pd.factorize(cells)
    if codes.min() < 0:
        raise ValueError("a cell that pandas took for missing")
    return codes.astype(np.int32), values.tolist()
