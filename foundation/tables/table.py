"""A table whose header is known and whose columns are read on demand."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from foundation.errors import InputError
from foundation.tables.cells import MISSING, Cells, NumberReader, Text
from foundation.tables.header import Header, column_key, reach
from foundation.tables.problems import Problems
from foundation.tables.writer import as_text, unguard

MAX_COLUMNS = 16_384
TOO_WIDE = f"There are more than {MAX_COLUMNS:,} columns. Keep only those needed."
MAX_CELL_CHARACTERS = csv.field_size_limit()
TOO_LONG = f"A cell has more than {MAX_CELL_CHARACTERS:,} characters. Shorten it."
SAMPLE_ROWS = 5
MAX_CELLS = 1_500_000_000  # ten million frames from iMotions have 110 columns
CELLS_PER_BLOCK = 500_000
FENCE = "```"  # language models put their tables between two of these


class Table:
    """`columns` are the header's names, made distinct (`Joy`, `Joy (2)`, `column 7` for an empty one), and `keys`
    their `column_key`s as typed. `preamble` holds the rows above the header and `sample` the first few below it.
    """

    comma_is_decimal = False
    sheet: str | None = None
    estimated_rows = 0  # of a large text file

    def __init__(
        self, file: str, head: list[list[str]], header: Header, records: Callable[[], Iterable[list[str]]]
    ) -> None:
        self.file, self.known, self.header_row = file, header.known, header.position + 1
        self.preamble = head[: header.position]
        self.header, self.below, self._records = head[header.position], head[self.header_row :], records
        if len(self.header) > MAX_COLUMNS:
            raise InputError(TOO_WIDE, file=file)
        names = [unguard(cell.strip()) for cell in self.header]
        self.keys = [column_key(name) for name in names]
        self.columns = _distinct(names)
        self._samples: dict[str, list[str]] = {}
        self.by_key = dict(zip(self.keys[::-1], self.columns[::-1], strict=True))  # the first column with each key

    @cached_property
    def sample(self) -> list[list[str]]:
        return [row[: len(self.columns)] for row in islice(filter(reach, self.below), SAMPLE_ROWS)]

    def sample_of(self, column: str) -> list[str]:
        if column not in self._samples:
            at = self.columns.index(column)
            self._samples[column] = [row[at].strip() for row in self.sample if at < len(row)]
        return self._samples[column]

    def load(self, text: Iterable[str] = (), numbers: Iterable[str] = (), missing: frozenset[str] = MISSING) -> Cells:
        """Read these columns. In `numbers` a cell among `missing` is NaN, and any other text is refused."""
        problems = Problems(self.file)
        cells = self.load_noting(problems, text, numbers, missing)
        problems.raise_any()
        return cells

    def load_noting(
        self, problems: Problems, text: Iterable[str], numbers: Iterable[str], missing: frozenset[str] = MISSING
    ) -> Cells:
        """As `load`, for callers with more checks to make: faults are added to `problems`, and read as missing."""
        position = {name: index for index, name in enumerate(self.columns)}
        reader = NumberReader(problems, missing, self.comma_is_decimal)
        text_at, numbers_at = ({name: position[name] for name in names} for names in (text, numbers))
        return Cells.joined(list(self.cell_blocks(text_at, numbers_at, reader)))

    def to_frame(self) -> pd.DataFrame:
        """Every column as text, NA where empty, indexed by row number."""
        cells = self.load(text=self.columns)
        return pd.DataFrame({name: text.to_array() for name, text in cells.text.items()}, index=cells.rows)

    def cell_blocks(self, text: dict[str, int], numbers: dict[str, int], reader: NumberReader) -> Iterator[Cells]:
        """One or more blocks of rows. `text` and `numbers` give each column's position."""
        return self._cells_below(self.header_row, text, numbers, reader)

    def _cells_below(
        self, row: int, text: dict[str, int], numbers: dict[str, int], reader: NumberReader
    ) -> Iterator[Cells]:
        for rows, records in self._blocks(row, reader.problems):
            columns: Sequence[Sequence[str]] = list(zip(*records, strict=True)) or [()] * len(self.columns)
            yield reader.cells(rows, columns, text, numbers)

    def _blocks(self, below: int, problems: Problems) -> Iterator[tuple[np.ndarray, list[list[str]]]]:
        """Rows of equal width, without empty ones and without the repeated headers of files joined end to end."""
        width = len(self.columns)
        size = CELLS_PER_BLOCK // width
        numbered = islice(enumerate(self._records(), 1), below, None)
        while True:
            batch = list(islice(numbered, size))
            kept = [(n, row) for n, row in batch if _is_filled(row) and row != self.header]
            self._check_size(batch[-1][0] if batch else 0)
            rows, records = np.array([n for n, _ in kept], np.int64), [row for _, row in kept]
            if set(map(len, records)) != {width}:
                message = (
                    f"This row has more cells than the header's {width}. "
                    "Name every column, and put quotes around text or numbers that contain the separator."
                )
                problems.add(rows, np.array([reach(row) > width for row in records], bool), None, message)
                records = [row[:width] + [""] * (width - len(row)) for row in records]
            yield rows, records
            if len(batch) < size:
                return

    def _check_size(self, rows: int) -> None:
        if rows * len(self.columns) > MAX_CELLS:
            raise InputError(f"There are more than {MAX_CELLS:,} cells. Split the table.", file=self.file)


class FrameTable(Table):
    """A DataFrame, with its rows numbered as in the CSV that it would make."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame.reset_index() if any(name not in (None, *frame) for name in frame.index.names) else frame
        rows = [tuple(self._frame.columns), *self._frame.head(SAMPLE_ROWS).itertuples(index=False)]
        super().__init__("DataFrame", [list(map(as_text, row)) for row in rows], Header(0, 0), list)

    def cell_blocks(self, text: dict[str, int], numbers: dict[str, int], reader: NumberReader) -> Iterator[Cells]:
        rows = np.arange(len(self._frame)) + 2
        cells = Cells(rows, {name: column_text(self._frame.iloc[:, index]) for name, index in text.items()}, {})
        for name, index in numbers.items():
            column = self._frame.iloc[:, index]
            if column.dtype.kind in "iuf" and not np.isinf(column).any():
                cells.numbers[name] = column.to_numpy(float, na_value=np.nan)
            else:
                cells.numbers[name] = reader.read([as_text(value) for value in column], rows, name)
        yield cells.take(filled_rows(self._frame))


def column_text(column: pd.Series) -> Text:
    codes, values = pd.factorize(column.map(as_text) if column.dtype == object else column, use_na_sentinel=False)
    return Text.tidied(codes, map(as_text, values.tolist()))


def filled_rows(frame: pd.DataFrame) -> np.ndarray:
    filled = np.zeros(len(frame), bool)
    for index in np.argsort([dtype.kind != "f" for dtype in frame.dtypes], kind="stable").tolist():
        rest = np.flatnonzero(~filled)
        if not len(rest):
            break
        column = frame.iloc[rest, index]
        filled[rest] = column.notna() if column.dtype.kind == "f" else ~column_text(column).is_empty()
    return filled


def _is_filled(row: list[str]) -> bool:
    first = row[0].strip() if row else ""
    return first != FENCE if first else reach(row) > 0


def _distinct(names: list[str]) -> list[str]:
    if all(names) and len(set(names)) == len(names):
        return names
    distinct: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for number, typed in enumerate(names, 1):
        name = base = typed or f"column {number}"
        while name in distinct:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        distinct[name] = None
    return list(distinct)
