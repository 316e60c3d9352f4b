"""Small files that share a header, as one table. Reading it costs little more than reading one of them."""

import csv
import re
from collections.abc import Generator, Iterable
from functools import partial
from io import BytesIO, TextIOWrapper
from typing import Self

import numpy as np

from foundation.errors import InputError
from foundation.tables.cells import MISSING, Cells
from foundation.tables.delimited import DelimitedTable
from foundation.tables.header import Header
from foundation.tables.problems import Problems
from foundation.tables.regular import with_line_feeds
from foundation.tables.table import Table

_MAYBE_THOUSANDS = re.compile(rb",(?<!\D0,)\d{3}\b")


class NotAlikeError(InputError):
    """Together, the files may not say what each says alone."""

    def __init__(self) -> None:
        super().__init__("These files must be read one by one.")


class JoinedTable(DelimitedTable):
    """Rows are numbered on from file to file. `preambles` has each file's."""

    def __init__(self, first: DelimitedTable, top: list[bytes]) -> None:
        self._top, self._bodies = top, [b"".join(line + b"\n" for line in top)]
        self._starts = [first.header_row]  # the row above each file's first, then the last of all
        self.preambles: list[list[list[str]]] = []
        self.size = 0
        head = [*first.preamble, first.header, *first.below]
        open_text = partial(_open_text, self._bodies)
        super().__init__(
            first.file, open_text, first.separator, head, Header(first.known, len(top) - 1), all_lines=None
        )

    @classmethod
    def starting_with(cls, table: Table, data: bytes) -> Self | None:
        """`data` is the table's file. None unless it is text in UTF-8, with a line for each row down to the header."""
        top = _plain_text(data).split(b"\n", table.header_row)[:-1]
        if not isinstance(table, DelimitedTable) or len(top) < table.header_row:
            return None
        if any(line.count(b'"') % 2 for line in top):
            return None
        joined = cls(table, top)
        return joined if joined.add(data) else None

    def add(self, data: bytes) -> bool:
        """Take in a file that has this header and the same settings above it, whatever their values."""
        *top, body = _plain_text(data).split(b"\n", self.header_row)
        if len(top) < self.header_row or top[-1] != self._top[-1]:
            return False
        preamble = self.preamble.copy()
        for at, (line, first) in enumerate(zip(top, self._top, strict=True)):
            if line != first:
                if self._setting(line) != self._setting(first) or b'"' in line or len(line) > csv.field_size_limit():
                    return False
                preamble[at] = [cell.lstrip(" ") for cell in line.decode().lstrip("\ufeff").split(self.separator)]
        if self.separator == "\t" and b"," in body and _MAYBE_THOUSANDS.search(body):
            return False  # only its own cells can prove that this is a decimal comma
        body = body.rstrip(b"\n")
        breaks = int(np.count_nonzero(np.frombuffer(body, np.uint8) == ord("\n")))  # faster than `bytes.count`
        if not breaks:  # a single row may be an answer for the clip
            return False
        self._bodies += [body, b"\n"]
        self._starts.append(self._starts[-1] + breaks + 1)
        self.preambles.append(preamble)
        self.size += len(data)
        return True

    def files_of(self, rows: np.ndarray) -> np.ndarray:
        """The position of each row's file."""
        return np.repeat(np.arange(len(self.preambles)), np.diff(rows.searchsorted(self._starts, "right")))

    def own_rows(self, rows: np.ndarray) -> np.ndarray:
        """The rows' numbers within their files."""
        return rows - np.array(self._starts)[self.files_of(rows)] + self.header_row

    def load_noting(
        self, problems: Problems, text: Iterable[str], numbers: Iterable[str], missing: frozenset[str] = MISSING
    ) -> Cells:
        cells = super().load_noting(problems, text, numbers, missing)
        if cells.rows.max(initial=0) != self._starts[-1]:  # a line break within a cell has shifted the rows
            raise NotAlikeError
        return cells

    def _blocks_of_lines(self) -> Generator[bytes, None, None]:
        yield b"".join(self._bodies[1:])

    def _setting(self, line: bytes) -> bytes:
        return line.partition(self.separator.encode())[0].partition(b":")[0]


def _plain_text(data: bytes) -> bytes:
    """With line feeds for line ends. Empty unless it is UTF-8."""
    if b"\0" in data or not (data.isascii() or "\ufffd" not in data.decode(errors="replace")):
        return b""
    return with_line_feeds(data)


def _open_text(pieces: list[bytes]) -> TextIOWrapper:
    return TextIOWrapper(BytesIO(b"".join(pieces)), "utf-8", newline="")
