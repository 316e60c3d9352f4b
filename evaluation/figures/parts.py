"""What a result page is made of. Plain data, so that a page, a file and an export can show the same objects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Spec = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # shown smaller: an interval, or why the figure is undefined
    undefined: bool = False
    colour: str = ""  # a source's swatch
    badge: str = ""
    link: str = ""  # where the text leads in the web app; files and shared reports leave it out
    # For CSV, at full precision and with proportions from 0 to 1. Give every number its `value`: see `number`.
    value: float | None = None
    bounds: tuple[float, float] | None = None  # an interval: columns "low" and "high"
    more: Mapping[str, float] = field(default_factory=dict)  # other numbers that the cell shows, by name: {"p": 0.03}


@dataclass(frozen=True)
class Column:
    title: str
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]

    @property
    def aligned_rows(self) -> list[list[tuple[Column, Cell]]]:
        return [list(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Figure:
    """A chart with its data, or a table alone."""

    slug: str
    title: str
    how_to_read: str
    table: Table
    spec: Spec | None = None
    table_shown: bool = True  # else it is folded away below the chart
    half_width: bool = False
    private: bool = False  # names a coder or a clip, or holds free text: shared reports leave it out

    @property
    def kinds(self) -> list[str]:
        """The kinds of file that it downloads as."""
        return [*(["svg", "png", "pdf"] if self.spec else []), "csv", "tex"]


@dataclass(frozen=True)
class Tile:
    title: str
    figure: Cell
    caption: str = ""


@dataclass(frozen=True)
class Gap:
    """Something that the study lacks, and the step that supplies it."""

    title: str
    explanation: str
    step: str = ""
    url_name: str = ""


@dataclass(frozen=True)
class Content:
    tiles: Sequence[Tile] = ()
    figures: Sequence[Figure] = ()
    gaps: Sequence[Gap] = ()


def undefined(reason: str) -> Cell:
    return Cell("undefined", reason, undefined=True)


def percent(value: float) -> str:
    return f"{value:.2%}"


def decimals(value: float, places: int = 2) -> str:
    return f"{value:z.{places}f}".replace("-", "−")


def auc_text(value: float) -> str:
    return decimals(value, 3)


def count(value: float) -> Cell:
    return Cell(f"{value:,.0f}", value=value)


def number(value: float, as_text: Callable[[float], str] = decimals) -> Cell:
    """A number that shows rounded and downloads whole."""
    return Cell(as_text(value), value=value)
