"""Finds a text table's separator and header in its first lines."""

import csv
import re
from collections.abc import Set
from contextlib import suppress

from foundation.tables.header import Header, count_known, find_header
from foundation.tables.table import MAX_COLUMNS

SEPARATORS = ",;\t"
LINES_SAMPLED = 8
_DECIMAL_CELL = re.compile(r"[,;\t]-?\d+[.,]\d")

Layout = tuple[str, list[list[str]], Header]  # the separator, the first rows, and the header among them


def find_layout(lines: list[str], known: Set[str]) -> Layout | None:
    if not lines:
        return None
    return _evident_layout(lines, known) or _best_layout(lines, known)


def _evident_layout(lines: list[str], known: Set[str]) -> Layout | None:
    """Most files have one line with several known names, which spares splitting every line in every way."""
    if _known_in(lines[0], known) > 2:
        _, head, header = layout = _layout_at(lines, 0, known)
        if header.known > 2 and len(head) > 1 and len(head[0]) == len(head[1]):
            return layout
    worded = (at for at, line in enumerate(lines) if not (line[:1].isdigit() or _DECIMAL_CELL.search(line)))
    counts = {position: _known_in(lines[position], known) for position in worded}
    most = max(counts.values(), default=0)
    best = [position for position, count in counts.items() if count == most]
    if most <= 2 or len(best) > 1:
        return None
    layout = _layout_at(lines, best[0], known)
    return layout if layout[2].known == most else None


def _layout_at(lines: list[str], position: int, known: Set[str]) -> Layout:
    separator = _likeliest(lines[position])
    head = _split(lines[: position + LINES_SAMPLED], separator)
    return separator, head, Header(count_known(head[position], known) if position < len(head) else 0, position)


def _best_layout(lines: list[str], known: Set[str]) -> Layout | None:
    layouts = []
    for separator in SEPARATORS:
        head = _split(lines, separator)
        if header := find_header(head, known):
            width = len(head[header.position])
            regular = sum(len(row) == width for row in head[header.position :])
            layouts.append(((header.known, width > 1, regular, width), (separator, head, header)))
    return max(layouts, key=lambda layout: layout[0])[1] if layouts else None


def _known_in(line: str, known: Set[str]) -> int:
    """0 for a line too short to hold several names."""
    cells = line.split(_likeliest(line), MAX_COLUMNS)
    return count_known(cells, known) if len(cells) > 2 else 0


def _likeliest(line: str) -> str:
    return max(SEPARATORS, key=line.count)


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """Stops at a faulty or overlong row, which is reported with its number once the table is loaded."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append(row[: MAX_COLUMNS + 1])
            if len(row) > MAX_COLUMNS:
                break
    return rows
