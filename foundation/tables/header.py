"""Finds the header among title rows."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

ROWS_SEARCHED = 100


@lru_cache(maxsize=8192)
def column_key(name: str) -> str:
    """`Clip name`, `clip_name` and `Clip.Name` are one name; `1` and `-1` are two."""
    key = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
    return key if key and not key.isdigit() else name.strip()


class Header(NamedTuple):
    known: int  # how many of the names looked for it holds
    position: int


def count_known(row: list[str], known: Set[str]) -> int:
    return len(known & {column_key(cell) for cell in row if len(cell) < 200})


def reach(row: list[str]) -> int:
    """The number of cells up to the last filled one."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def find_header(rows: list[list[str]], known: Set[str]) -> Header | None:
    """The row with most of the `known` column keys; failing that, the first of the widest. None if all are empty."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        return None
    fullest = filled.index(max(filled))

    def merit(position: int) -> tuple[int, int]:
        count = count_known(rows[position], known)
        if position <= fullest:
            return count, reach(rows[position])
        # Below the fullest row, one familiar word among others is more likely a value than a column's name.
        return (count if count > 1 or filled[position] == 1 else 0), 0

    position = max(range(len(rows)), key=merit)
    return Header(merit(position)[0], position)
