"""Tells the columns of a table without a header, such as ELAN's tab-delimited export.

That has the tier, perhaps the participant, then begin, end and duration in up to four formats each, then the value.
"""

import re
from itertools import product

import numpy as np
import pandas as pd

from annotation.elan.times import rough_time
from foundation.errors import InputError
from foundation.tables import Table

MAX_FORMATS = 4
COLUMNS_SEARCHED = 20
ROWS_SEARCHED = 200
ROUNDING = 0.0025
NO_HEADER = "It is not clear which columns hold the times. Add a first row that names them “begin” and “end”."


def lacks_header(table: Table) -> bool:
    return _holds_times(_first_row(table))


def headerless_cells(table: Table) -> tuple[pd.DataFrame, dict[str, str]]:
    """Every row as text, and {role: column}."""
    above = {number: [cell.strip() for cell in row] for number, row in enumerate(table.preamble, 1)}
    first = {number: row for number, row in above.items() if _holds_times(row)} | {table.header_row: _first_row(table)}
    names = [f"column {number}" for number in range(1, len(table.columns) + 1)]
    top = pd.DataFrame([dict(zip(names, row, strict=False)) for row in first.values()], index=list(first))
    cells = pd.concat([top, table.to_frame().set_axis(names, axis=1)]).fillna("")[names]
    begin, end, after = _time_columns(cells.iloc[:ROWS_SEARCHED, :COLUMNS_SEARCHED], table.file)
    found = {"begin": names[begin], "end": names[end]}
    if after < len(names):
        found["label"] = names[after]
    if begin and np.isnan(rough_time(cells.iloc[:, 0].iloc[0])):  # else it numbers the rows
        found["tier" if "label" in found else "label"] = names[0]
    return cells, found


def _holds_times(row: list[str]) -> bool:
    return sum(not np.isnan(rough_time(cell)) for cell in row) >= 2


def _first_row(table: Table) -> list[str]:
    """The row that was taken for the header, without what made its names distinct."""
    cells: list[str] = []
    for number, name in enumerate(table.columns[:COLUMNS_SEARCHED], 1):
        repeated = re.sub(r" \(\d+\)$", "", name)
        cells.append("" if name == f"column {number}" else repeated if repeated in cells else name)
    return cells


def _time_columns(cells: pd.DataFrame, file: str) -> tuple[int, int, int]:
    """The positions of the begin, the end, and the first column after the times."""
    times = cells.map(rough_time).to_numpy(float).T
    timed = [at for at, column in enumerate(times) if np.isfinite(column).mean() >= 0.5]
    for begin, formats in product(timed, range(1, MAX_FORMATS + 1)):
        end, duration = begin + formats, begin + 2 * formats
        if {end, duration} <= {*timed} and np.mean(abs(times[end] - times[begin] - times[duration]) < ROUNDING) > 0.5:
            return begin, end, duration + formats
    clocks = [at for at in timed if cells.iloc[:, at].str.contains(":").any()]
    pair = clocks or timed
    if len(pair) != 2 or not {*range(*pair)} <= {*timed}:
        raise InputError(NO_HEADER, file=file)
    return pair[0], pair[1], 2 * pair[1] - pair[0]
