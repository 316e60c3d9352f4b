"""Columns once read: text as codes into its distinct values, so that each value is checked once, and numbers."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from foundation.tables.problems import Problems, quoted
from foundation.tables.writer import unguard

# How R, pandas, Excel and databases write a missing number or label. In names these are ordinary text.
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Text:
    """A text column: row i holds `values[codes[i]]`. Values are distinct, and "" is an empty cell."""

    codes: np.ndarray
    values: list[str]

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        """Cells as a file holds them."""
        distinct = dict.fromkeys(cells)
        if len(distinct) == len(cells):
            return cls.tidied(np.arange(len(cells), dtype=np.int32), distinct)
        code_of = {cell: code for code, cell in enumerate(distinct)}
        return cls.tidied(np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells)), code_of)

    @classmethod
    def tidied(cls, codes: np.ndarray, cells: Iterable[str]) -> Self:
        values = list(map(str.strip, cells))
        return cls._merged(codes, list(map(unguard, values)) if "'" in "".join(values) else values)

    @classmethod
    def constant(cls, value: str, length: int) -> Self:
        return cls(np.zeros(length, np.int32), [value])

    @classmethod
    def joined(cls, parts: Sequence["Text"]) -> Self:
        offsets = np.cumsum([0, *(len(part.values) for part in parts)], dtype=np.int32)
        codes = np.concatenate([part.codes + offset for part, offset in zip(parts, offsets, strict=False)])
        return cls._merged(codes, [value for part in parts for value in part.values])

    @classmethod
    def _merged(cls, codes: np.ndarray, values: list[str]) -> Self:
        if len(set(values)) == len(values):
            return cls(codes, values)
        code_of: dict[str, int] = {}
        recoded = np.array([code_of.setdefault(value, len(code_of)) for value in values], np.int32)
        return cls(recoded[codes], list(code_of))

    def __getitem__(self, position: int) -> str:
        return self.values[self.codes[position]]

    def map(self, rename: Callable[[str], str]) -> Self:
        return self._merged(self.codes, [rename(value) for value in self.values])

    def each(self, convert: Callable[[str], Any], dtype: type = bool) -> np.ndarray:
        """One result a row, computed once a value."""
        return np.array([convert(value) for value in self.values], dtype)[self.codes]

    def is_empty(self) -> np.ndarray:
        return self.codes == (self.values.index("") if "" in self.values else -1)

    def take(self, selection: np.ndarray | slice) -> Self:
        """Some rows, with only the values that they use, in order of appearance."""
        codes, used = pd.factorize(self.codes[selection])
        return type(self)(codes, [self.values[code] for code in used.tolist()])

    def to_array(self) -> Any:
        """As pandas text, with NA for empty cells."""
        return pd.array([value or None for value in self.values], dtype="str").take(self.codes)


@dataclass(frozen=True)
class Cells:
    """Some columns of a table, without its empty rows. `rows` are the row numbers that a spreadsheet shows."""

    rows: np.ndarray
    text: dict[str, Text]
    numbers: dict[str, np.ndarray]

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """Empties the parts' number columns as it goes, so that a large table is never held twice."""
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.rows for part in parts]),
            {name: Text.joined([part.text[name] for part in parts]) for name in parts[0].text},
            {name: np.concatenate([part.numbers.pop(name) for part in parts]) for name in list(parts[0].numbers)},
        )

    def take(self, keep: np.ndarray) -> "Cells":
        """The rows where the mask `keep` holds."""
        if keep.all():
            return self
        text = {name: column.take(keep) for name, column in self.text.items()}
        return Cells(self.rows[keep], text, {name: column[keep] for name, column in self.numbers.items()})


@dataclass(frozen=True)
class NumberReader:
    """Turns cells into floats, with NaN for the missing, and notes those that are no numbers."""

    problems: Problems
    missing: frozenset[str]
    comma_is_decimal: bool  # else 1,234 is taken for a decimal only where other cells of its column prove it

    def cells(
        self, rows: np.ndarray, columns: Sequence[Sequence[str]], text: dict[str, int], numbers: dict[str, int]
    ) -> Cells:
        """`text` and `numbers` give positions in `columns`."""
        texts = {name: Text.of(columns[at]) for name, at in text.items()}
        return Cells(rows, texts, {name: self.read(columns[at], rows, name) for name, at in numbers.items()})

    def read(self, cells: Sequence[str], rows: np.ndarray, column: str) -> np.ndarray:
        with suppress(ValueError):
            numbers = np.array(["nan" if cell in self.missing else cell for cell in cells], dtype=float)
            if not np.isinf(numbers).any() and "_" not in "".join(cells):
                return numbers
        text = Text.of(cells)
        numbers = text.each(self._number, float)
        advice = "is not a number. Correct it or empty the cell."
        self.problems.add(rows, np.isinf(numbers), column, lambda at: f"{quoted(text[at])} {advice}")
        if not self.comma_is_decimal and all(_MAYBE_THOUSANDS.fullmatch(v) for v in text.values if "," in v):
            doubt = "may have a decimal comma or a thousands separator. Use a decimal point and no separator."
            self.problems.add(rows, text.each(lambda v: "," in v), column, lambda at: f"{quoted(text[at])} {doubt}")
        return np.where(np.isinf(numbers), np.nan, numbers)

    def _number(self, cell: str) -> float:
        """Infinity stands for "not a number", since NaN stands for "missing"."""
        if cell in self.missing:
            return math.nan
        try:
            return math.inf if "_" in cell else float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            return math.inf
