"""A long table as a series of short ones, read in one pass."""

from collections.abc import Iterator
from copy import copy
from itertools import count
from typing import NamedTuple

from foundation.tables.cells import Cells, NumberReader
from foundation.tables.table import Table


class Window(NamedTuple):
    """`table` loads the rows numbered `own`, and a margin of their neighbours on each side."""

    table: Table
    own: range


class Windows:
    """Load the same columns from each window before taking the next."""

    def __init__(self, table: Table, rows: int, margin: int) -> None:
        self._table, self._rows, self._margin = table, rows, margin
        self._passes: dict[object, _Pass] = {}
        self._own = range(0)

    @property
    def were_loaded(self) -> bool:
        return bool(self._passes)

    def __iter__(self) -> Iterator[Window]:
        view = copy(self._table)
        view.cell_blocks = self._cells  # type: ignore[method-assign]
        for start in count(0, self._rows):
            self._own = range(start, start + self._rows)
            yield Window(view, self._own)
            if all(each.last_row < self._own.stop for each in self._passes.values()):
                return

    def _cells(self, text: dict[str, int], numbers: dict[str, int], reader: NumberReader) -> Iterator[Cells]:
        key = (tuple(text), tuple(numbers), reader.missing)
        if key not in self._passes:
            self._passes[key] = _Pass(self._table.cell_blocks(text, numbers, reader), reader)
        return self._passes[key].between(self._own.start - self._margin, self._own.stop + self._margin)


class _Pass:
    def __init__(self, blocks: Iterator[Cells], reader: NumberReader) -> None:
        self._blocks, self._problems = blocks, reader.problems
        self._held: list[Cells] = []
        self.last_row = 0

    def between(self, start: int, stop: int) -> Iterator[Cells]:
        self._held = [block for block in self._held[:-1] if (block.rows >= start).any()] + self._held[-1:]
        while self.last_row < stop and (block := next(self._blocks, None)):
            self._held.append(block)
            self.last_row = int(block.rows.max(initial=self.last_row))
        self._problems.raise_any()
        for block in self._held:
            own_copy = Cells(block.rows, dict(block.text), {name: own.copy() for name, own in block.numbers.items()})
            yield own_copy.take((block.rows >= start) & (block.rows < stop))
