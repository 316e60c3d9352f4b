"""CSV and TSV. The csv module is the reference; regular files take faster ways that give the same cells."""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterator, Set
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import IO, Any, cast

import charset_normalizer
import numpy as np
import pandas as pd

from foundation.errors import InputError
from foundation.files import Source
from foundation.tables.cells import Cells, NumberReader
from foundation.tables.header import ROWS_SEARCHED, Header
from foundation.tables.layout import find_layout
from foundation.tables.plain import PlainLines
from foundation.tables.table import (
    CELLS_PER_BLOCK,
    FENCE,
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    TOO_LONG,
    TOO_WIDE,
    Table,
    column_text,
    filled_rows,
)

BLOCK_BYTES = 256 * 1024
MAX_LINE_CHARACTERS = 4_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of trust: nearly any bytes are valid Windows-1252
_DECIMAL_COMMA = re.compile(r"-?0,\d+")
_UNUSUAL = "\0\ufeff\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # most end a line for `splitlines`, but not in CSV
NOT_A_TABLE = "This is not a table that can be read. Save it as CSV (UTF-8) or as an Excel workbook (.xlsx)."


def read_delimited(source: Source, start: bytes, known: Set[str]) -> Table | None:
    """`start` is the file's first BLOCK_BYTES. None if it holds nothing."""
    is_large = len(start) == BLOCK_BYTES
    if not is_large:
        source = Source.from_bytes(source.name, start)
    open_text = partial(_open_text, source, _encoding(source))
    if is_large:
        with closing(_lines(open_text, source.name)) as stream:
            lines = list(islice(stream, ROWS_SEARCHED))
    else:
        lines = _short_lines(open_text, source.name)
    layout = find_layout(lines[:ROWS_SEARCHED], known)
    return layout and _DelimitedTable(source.name, open_text, *layout, all_lines=None if is_large else lines)


def _encoding(source: Source) -> str:
    """The first block that is not plain ASCII tells the encoding."""
    with source.open() as stream:
        while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
            if block.isascii():
                continue
            whole_characters = block.removesuffix(b"\n") if len(block) % 2 else block
            matches = charset_normalizer.from_bytes(
                whole_characters, cp_isolation=ENCODINGS, threshold=np.inf, preemptive_behaviour=False
            )
            if not matches:
                raise InputError(NOT_A_TABLE, file=source.name)
            return min((match.encoding for match in matches), key=ENCODINGS.index)
    return ENCODINGS[0]


def _open_text(source: Source, encoding: str) -> IO[str]:
    return io.TextIOWrapper(source.open(), encoding, newline="")


def _lines(open_text: Callable[[], IO[str]], file: str) -> Generator[str, None, None]:
    with open_text() as stream:
        try:
            while line := stream.readline(MAX_LINE_CHARACTERS):
                if "\0" in line or len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(NOT_A_TABLE, file=file)
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError("This file mixes text encodings. Save it again as CSV (UTF-8).", file=file) from error


def _short_lines(open_text: Callable[[], IO[str]], file: str) -> list[str]:
    """`_lines` of a small file, without its checks on each line where none of them applies."""
    with open_text() as stream, suppress(UnicodeError):
        text = stream.read().removeprefix("\ufeff")
        if not any(mark in text for mark in _UNUSUAL):
            return text.splitlines(keepends=True)
    return list(_lines(open_text, file))


class _DelimitedTable(Table):
    def __init__(
        self,
        file: str,
        open_text: Callable[[], IO[str]],
        separator: str,
        head: list[list[str]],
        header: Header,
        *,
        all_lines: list[str] | None,  # of a small file
    ) -> None:
        super().__init__(file, head, header, partial(_records, open_text, separator, file))
        self._open_text, self._separator, self._all_lines = open_text, separator, all_lines
        self.comma_is_decimal = separator == ";"

    def cell_blocks(self, text: dict[str, int], numbers: dict[str, int], reader: NumberReader) -> Iterator[Cells]:
        done = self.header_row
        if self._all_lines is not None:
            if plain := PlainLines.of(self._all_lines, done, self._separator, self._header):
                yield plain.cells(text, numbers, reader)
                return
        elif not text.keys() & numbers.keys():
            with suppress(ValueError):  # anything irregular: the csv module reads it, or says where it is wrong
                for cells in self._regular_blocks(text, numbers, reader.missing):
                    done = int(cells.rows.max(initial=done))
                    yield cells
                return
        yield from self._cells_below(done, text, numbers, reader)

    def _regular_blocks(self, text: dict[str, int], numbers: dict[str, int], missing: Set[str]) -> Iterator[Cells]:
        width = max([len(self.columns), *map(len, self._below)])
        commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in self._below for cell in row)
        blanks: dict[Any, list[str]] = {at: list(missing) if at in numbers.values() else [""] for at in range(width)}
        with self._open_text() as stream:
            for _ in islice(csv.reader(stream, delimiter=self._separator, skipinitialspace=True), self.header_row):
                pass
            chunks = pd.read_csv(
                cast(IO[str], _ShortLines(stream)),
                sep=self._separator,
                decimal="," if commas and self._separator != "," else ".",
                names=range(width),
                dtype=dict.fromkeys(text.values(), "category") | dict.fromkeys(numbers.values(), "float64"),
                na_values=blanks,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=2 * CELLS_PER_BLOCK // width,
            )
            for chunk in chunks:
                self._require_regular(chunk, numbers)
                self._check_size(chunk.index[-1])
                cells = Cells(
                    chunk.index.to_numpy() + self.header_row + 1,
                    {name: column_text(chunk[index]) for name, index in text.items()},
                    {name: chunk[index].to_numpy(copy=True) for name, index in numbers.items()},
                )
                filled = filled_rows(chunk)
                if numbers and not text and not filled.all():
                    raise ValueError("an empty row and a row of missing numbers look alike here")
                yield cells.take(filled)

    def _require_regular(self, chunk: pd.DataFrame, numbers: dict[str, int]) -> None:
        width = len(self.columns)
        if chunk.empty or not isinstance(chunk.index, pd.RangeIndex) or chunk.iloc[:, width:].notna().any(axis=None):
            raise ValueError("no rows, or more cells than the header has")
        if any(np.isinf(chunk[index].to_numpy()).any() for index in numbers.values()):
            raise ValueError("infinity")
        for index in range(width):
            if chunk[index].dtype.kind == "O":
                values = list(map(str, chunk[index].unique().tolist()))
                if self._header[index] in values or FENCE in values or "\n" in "".join(values):
                    raise ValueError("a repeated header, a fence, or what may be a stray quote")
                if max(map(len, values)) > MAX_CELL_CHARACTERS:
                    raise ValueError("an overlong cell")


class _ShortLines(io.TextIOBase):
    """Stops pandas from gathering a line of any length in memory."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream, self._unbroken = stream, 0

    def read(self, size: int | None = -1) -> str:
        text = self._stream.read(size or -1)
        self._unbroken = 0 if "\n" in text or "\r" in text else self._unbroken + len(text)
        if self._unbroken > MAX_LINE_CHARACTERS:
            raise ValueError("an overlong line")
        return text


def _records(open_text: Callable[[], IO[str]], separator: str, file: str) -> Iterator[list[str]]:
    row = 1
    try:
        for record in csv.reader(_lines(open_text, file), delimiter=separator, skipinitialspace=True, strict=True):
            if len(record) > MAX_COLUMNS:
                raise InputError(TOO_WIDE, file=file, row=row)
            yield record
            row += 1
    except csv.Error as error:
        message = 'A quotation mark is not closed, or text follows it. Remove it, or write it as "" inside quotes.'
        if "field limit" in str(error):
            message = f"{TOO_LONG} Or a quotation mark is not closed: remove it."
        raise InputError(message, file=file, row=row) from error
