"""One reader for users' tables (CSV, TSV, xlsx or a DataFrame) and one writer for downloads.

    table = read_table(source, known=column_names(ROLES, mapping))
    found = find_columns(table, ROLES, required=["clip"], mapping=mapping)
    cells = table.load(text=[found["clip"]], numbers=["rating"])

`read_table(source).to_frame()` gives every column as text, indexed by the row number that the user sees.
"""

from foundation.tables.cells import MISSING, Cells, Text
from foundation.tables.columns import Roles, UnclearColumnsError, column_names, find_columns
from foundation.tables.header import column_key
from foundation.tables.problems import Problems, listed, quoted
from foundation.tables.reader import read_table, read_tables
from foundation.tables.table import Table
from foundation.tables.writer import csv_chunks

__all__ = [
    "MISSING",
    "Cells",
    "Problems",
    "Roles",
    "Table",
    "Text",
    "UnclearColumnsError",
    "column_key",
    "column_names",
    "csv_chunks",
    "find_columns",
    "listed",
    "quoted",
    "read_table",
    "read_tables",
]
