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
MAX_INFLATION, INFLATION_FLOOR = 100, 16 * 1024**2  # unpacked over packed size, past this many bytes
MAX_CELLS = 30_000_000
MAX_TEXT_BYTES = 1024**3
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_POINTER = re.compile(rb"""\bt\s*=\s*["']s["'][^<]{0,200}<(?:\w+:)?v>\s*(\d+)""")
_UNPLACED_ROW = re.compile(rb"<(?:\w+:)?row\b(?![^<>]*\sr\s*=)")
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c\b(?![^<>]*\sr\s*=)")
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
        if len(data) == MAX_UNPACKED_BYTES or _is_too_large(zipfile.ZipFile(io.BytesIO(data)), len(data)):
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


def _is_too_large(archive: zipfile.ZipFile, packed: int) -> bool:
    """A sheet is held as a full rectangle, so one cell in its far corner would take hundreds of gigabytes.
    So would a long shared text, which is copied into each cell that points to it.
    """
    archive.getinfo("xl/workbook.xml")  # other kinds of workbook cannot be measured this way
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(INFLATION_FLOOR, MAX_INFLATION * packed)):
        return True
    sheets, lengths = [], []
    for entry in archive.infolist():
        xml = archive.read(entry)
        if b"sheetData" in xml:
            sheets.append(xml)
        if entry.filename.lower().endswith("sharedstrings.xml"):
            lengths = list(map(len, _SHARED_TEXT.split(xml)[1:]))
    cells = sum(map(_rectangle, sheets))
    if cells > MAX_CELLS:
        return True
    if cells * max(lengths, default=0) <= MAX_TEXT_BYTES:
        return False
    pointers = (int(match[1]) for xml in sheets for match in _POINTER.finditer(xml))
    return sum(lengths[at] for at in pointers if at < len(lengths)) > MAX_TEXT_BYTES


def _rectangle(xml: bytes) -> int:
    """At most this many cells. A row or cell that does not say where it stands follows the one before."""
    height = max(map(int, re.findall(rb"""r\s*=\s*["'][A-Za-z]*(\d+)["']""", xml)), default=0)
    width = max(map(_column_number, set(re.findall(rb"""r\s*=\s*["']([A-Za-z]+)\d""", xml))), default=0)
    unplaced_rows = len(_UNPLACED_ROW.findall(xml))
    if _UNPLACED_CELL.search(xml):
        width += max(len(_UNPLACED_CELL.findall(row)) for row in re.split(rb"</(?:\w+:)?row\s*>", xml))
    return (height + unplaced_rows) * width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:8]))
