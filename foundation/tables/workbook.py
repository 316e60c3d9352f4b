"""Excel workbooks: a table for each visible sheet."""

import io
import re
import zipfile
from collections.abc import Iterator, Set
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from foundation.errors import InputError
from foundation.files import ZIP_FAULTS, Source
from foundation.tables.delimited import NOT_A_TABLE
from foundation.tables.header import ROWS_SEARCHED, find_header
from foundation.tables.table import Table
from foundation.tables.writer import as_text

MAX_UNPACKED_BYTES = 500 * 1024**2
MAX_CELLS = 30_000_000
TOO_LARGE = "This workbook is too large. Delete stray cells far from the table, or save it as CSV."


def read_workbook(source: Source, known: Set[str]) -> Iterator[Table]:
    sheets = _read_sheets(source)
    for name, rows in sheets.items():
        head = [list(map(as_text, row)) for row in rows[:ROWS_SEARCHED]]
        if header := find_header(head, known):
            table = Table(source.name, head, header, partial(_records, rows))
            table.sheet = name
            if len(sheets) > 1:
                table.file = f"{source.name}, sheet “{name}”"
            yield table


def _records(rows: list[list]) -> Iterator[list[str]]:
    return (list(map(as_text, row)) for row in rows)


def _read_sheets(source: Source) -> dict[str, list[list]]:
    with source.open() as stream:
        data = stream.read(MAX_UNPACKED_BYTES)
    try:
        if len(data) == MAX_UNPACKED_BYTES or _is_too_large(zipfile.ZipFile(io.BytesIO(data))):
            raise InputError(TOO_LARGE, file=source.name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: rows
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            if (rows := book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False))
        }
    except (CalamineError, LookupError, RuntimeError, *ZIP_FAULTS) as error:
        raise InputError(NOT_A_TABLE, file=source.name) from error


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    """A sheet is held as a full rectangle, so one cell in its far corner would take hundreds of gigabytes."""
    archive.getinfo("xl/workbook.xml")  # other kinds of workbook cannot be measured this way
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        return True
    cells = 0
    for entry in archive.infolist():
        xml = archive.read(entry)
        if b"sheetData" in xml:
            height = max(map(int, re.findall(rb"""r=["'][A-Za-z]*(\d+)["']""", xml)), default=0)
            columns = set(re.findall(rb"""r=["']([A-Za-z]+)\d""", xml))
            cells += height * max(map(_column_number, columns), default=0)
    return cells > MAX_CELLS


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:8]))
