"""CSV and TSV. The csv module is the reference; regular files take faster ways that give the same cells."""

import csv
import io
from collections.abc import Callable, Generator, Iterator, Set
from contextlib import closing, suppress
from functools import partial
from itertools import islice

import charset_normalizer
import numpy as np

from foundation.errors import InputError
from foundation.files import Source
from foundation.tables.cells import Cells, NumberReader
from foundation.tables.header import ROWS_SEARCHED, Header
from foundation.tables.layout import find_layout
from foundation.tables.plain import PlainLines
from foundation.tables.regular import RegularLines, blocks_below
from foundation.tables.table import (
    MAX_COLUMNS,
    TOO_LONG,
    TOO_WIDE,
    Table,
)

BLOCK_BYTES = 256 * 1024
MAX_LINE_CHARACTERS = 4_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of trust: nearly any bytes are valid Windows-1252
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
    return layout and DelimitedTable(source.name, open_text, *layout, all_lines=None if is_large else lines)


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


def _open_text(source: Source, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(source.open(), encoding, newline="")


def _lines(open_text: Callable[[], io.TextIOWrapper], file: str) -> Generator[str, None, None]:
    with open_text() as stream:
        try:
            while line := stream.readline(MAX_LINE_CHARACTERS):
                if "\0" in line or len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(NOT_A_TABLE, file=file)
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError("This file mixes text encodings. Save it again as CSV (UTF-8).", file=file) from error


def _short_lines(open_text: Callable[[], io.TextIOWrapper], file: str) -> list[str]:
    """`_lines` of a small file, without its checks on each line where none of them applies."""
    with open_text() as stream, suppress(UnicodeError):
        text = stream.read().removeprefix("\ufeff")
        if not any(mark in text for mark in _UNUSUAL):
            return text.splitlines(keepends=True)
    return list(_lines(open_text, file))


class DelimitedTable(Table):
    def __init__(
        self,
        file: str,
        open_text: Callable[[], io.TextIOWrapper],
        separator: str,
        head: list[list[str]],
        header: Header,
        *,
        all_lines: list[str] | None,  # of a small file
    ) -> None:
        super().__init__(file, head, header, partial(_records, open_text, separator, file))
        self._open_text, self.separator, self._all_lines = open_text, separator, all_lines
        self.comma_is_decimal = separator == ";"

    def cell_blocks(self, text: dict[str, int], numbers: dict[str, int], reader: NumberReader) -> Iterator[Cells]:
        done = self.header_row
        if self._all_lines is not None:
            if plain := PlainLines.of(self._all_lines, done, self.separator, self.header):
                yield plain.cells(text, numbers, reader)
                return
        elif (text or numbers) and not text.keys() & numbers.keys():
            with suppress(ValueError), closing(self._blocks_of_lines()) as blocks:
                for cells in RegularLines(self, self.separator, text, numbers, reader.missing).blocks(blocks):
                    self._check_size(done := int(cells.rows.max(initial=done)))
                    yield cells
                if done > self.header_row:
                    return
        yield from self._cells_below(done, text, numbers, reader)

    def _blocks_of_lines(self) -> Generator[bytes, None, None]:
        with self._open_text() as stream:
            yield from blocks_below(self.header_row, stream, self.separator)


def _records(open_text: Callable[[], io.TextIOWrapper], separator: str, file: str) -> Iterator[list[str]]:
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
