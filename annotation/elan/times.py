"""Times as tables spell them: bare numbers, mm:ss.f or hh:mm:ss.fff, with a decimal point or comma."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from annotation.elan.choices import PER_SECOND
from foundation.tables import MISSING, Problems, quoted
from foundation.tables.cells import NumberReader

_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]?\d(?:[.,]\d{1,20})?)", re.ASCII)
_BARE = re.compile(r"-?\d{1,15}(?:[.,]\d{1,20})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def rough_time(cell: str) -> float:
    """A clock time in seconds, or a bare number in its own unit. NaN for anything else."""
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, rest = clock.groups("0")
        return float(3600 * int(hours) + 60 * int(minutes) + Decimal(rest.replace(",", ".")))
    return float(cell.replace(",", ".")) if _BARE.fullmatch(cell) else np.nan


def read_times(
    cells: Sequence[str], rows: np.ndarray, column: str, unit: str, problems: Problems, *, comma_is_decimal: bool
) -> np.ndarray:
    """In seconds. Faults are added to `problems`."""

    def refuse(wrong: Sequence[bool] | np.ndarray, fault: str) -> None:
        problems.add(rows, np.array(wrong, bool), column, lambda at: f"{quoted(cells[at])} {fault}")

    problems.add(rows, np.array([cell in MISSING for cell in cells], bool), column, "The time is missing. Fill it in.")
    is_clock = np.array([":" in cell for cell in cells], bool)
    clocks = np.array([rough_time(cell) for cell in cells])
    refuse(is_clock & np.isnan(clocks), "is not a time. Write seconds, or hh:mm:ss.fff.")
    bare = ["" if ":" in cell else cell for cell in cells]
    if unit == "milliseconds" and all(_GROUPED.fullmatch(cell) for cell in bare if "." in cell or "," in cell):
        grouped = ["." in cell or "," in cell for cell in bare]
        refuse(grouped, "may have decimals or a thousands separator. Write whole milliseconds, with no separator.")
        comma_is_decimal = True  # said already
    numbers = NumberReader(problems, MISSING, comma_is_decimal).read(bare, rows, column)
    return np.where(is_clock, clocks, numbers / PER_SECOND[unit])
