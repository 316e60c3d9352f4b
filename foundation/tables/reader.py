"""Opens a table, telling its kind by content."""

import os
from collections.abc import Set

import pandas as pd

from foundation.errors import InputError
from foundation.files import GB, Source
from foundation.tables.delimited import BLOCK_BYTES, read_delimited
from foundation.tables.problems import listed
from foundation.tables.table import FrameTable, Table
from foundation.tables.workbook import read_workbook

MAX_TABLE_BYTES = 10 * GB  # ten million frames from iMotions take 6


def read_tables(source: Source | pd.DataFrame, known: Set[str] = frozenset()) -> list[Table]:
    """The file's table, or one for each sheet. `known` holds `column_key`s that tell the header from title rows."""
    if isinstance(source, pd.DataFrame):
        return [FrameTable(source)]
    with source.open() as stream:
        start = stream.read(BLOCK_BYTES)
        size = stream.seek(0, os.SEEK_END) if len(start) == BLOCK_BYTES else 0
        if size > MAX_TABLE_BYTES:
            raise InputError(f"This is larger than {MAX_TABLE_BYTES // GB} GB. Split it.", file=source.name)
    if start.startswith(b"PK\x03\x04"):
        tables = list(read_workbook(source, known))
    elif table := read_delimited(source, start, known):
        table.estimated_rows = size and size * max(map(start.count, b"\r\n")) // BLOCK_BYTES
        tables = [table]
    else:
        tables = []
    if not tables:
        raise InputError("This file is empty. Check that it was saved completely.", file=source.name)
    return tables


def read_table(source: Source | pd.DataFrame, known: Set[str] = frozenset()) -> Table:
    """The file's one table. Of several sheets, that with most `known` columns is taken; a tie is refused."""
    tables = read_tables(source, known)
    most = max(table.known for table in tables)
    best = [table for table in tables if table.known == most]
    if len(best) > 1:
        sheets = listed([table.sheet or "" for table in best])
        message = f"The sheets {sheets} could each be the table. Save the one you mean as a file of its own."
        raise InputError(message, file=str(source.name))
    return best[0]
