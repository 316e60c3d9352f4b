"""CSV for downloads, and the guard that keeps text from acting as a spreadsheet formula."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd

ROWS_PER_CHUNK = 2000
# Where Excel expects semicolons it splits a line there, so a formula could also start in the middle of a cell.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" ]*[=+\-@])"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(_CELL_START + "'" + _FORMULA)
_SIGN = re.compile(r"[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def csv_chunks(
    header: Sequence[str], rows: Iterable[Iterable[Any]], *, byte_order_mark: bool = True
) -> Iterator[bytes]:
    """Stream a table as UTF-8 CSV. Excel needs the byte-order mark, and R and pandas skip it.

    None, NA and NaN are empty, booleans TRUE or FALSE, times ISO 8601 and floats exact. Text that a spreadsheet
    would run gets an apostrophe before it, which the reader takes off again. Spaces around text are dropped.
    """
    yield _lines([header]).encode("utf-8-sig" if byte_order_mark else "utf-8", errors="replace")
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_PER_CHUNK)):
        yield _lines(batch).encode(errors="replace")


def as_text(value: Any) -> str:
    """A typed value as it would be typed into a cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)


def unguard(text: str) -> str:
    return _GUARDED.sub("", text) if "'" in text else text


def _lines(rows: Sequence[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(zip(*map(_cells, zip(*rows, strict=True)), strict=True))
    return buffer.getvalue()


def _cells(column: Sequence[Any]) -> Iterable[str]:
    """Most columns repeat a few values, so each is spelled once. Not across types, where True equals 1."""
    if set(map(type, column)) - {NoneType} in (set(), {str}, {bool}, {int}, {float}):
        return map({value: _cell(value) for value in set(column)}.__getitem__, column)
    return map(_cell, column)


def _cell(value: Any) -> str:
    return _guard(value) if isinstance(value, str) else as_text(value)


def _guard(text: str) -> str:
    text = text.replace("\0", "").strip()
    if not _SIGN.search(text) or _NEGATIVE_NUMBER.fullmatch(text):
        return text
    return _UNGUARDED.sub("'", text)
