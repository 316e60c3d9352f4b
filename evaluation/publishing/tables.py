"""A figure's table as CSV, for computing with, and as LaTeX, for printing."""

from collections.abc import Iterator, Sequence
from typing import Any

from evaluation.figures.parts import Cell, Column, Figure, Table
from foundation.tables import csv_chunks

ROWS_ON_A_PAGE = 40
# TeX's own signs, those that mean something at the start of a row, and symbols that pdfLaTeX does not know.
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
    | {"−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "α": r"$\alpha$", "κ": r"$\kappa$"}
    | {"Δ": r"$\Delta$", "τ": r"$\tau$", "ρ": r"$\rho$"}
)


def as_csv(table: Table, *, simulated: bool) -> bytes:
    fields = [
        field
        for place, column in enumerate(table.columns)
        for field in _fields(column, [row[place] for row in table.rows])
    ]
    if simulated:
        fields.append(("simulated", [True] * len(table.rows)))
    return b"".join(csv_chunks([name for name, _ in fields], zip(*(values for _, values in fields), strict=True)))


def _fields(column: Column, cells: Sequence[Cell]) -> Iterator[tuple[str, list[Any]]]:
    """A shown column becomes one for its values, and one each for whatever else its cells hold."""
    texts = [None if cell.undefined else cell.text for cell in cells]
    values = [cell.value for cell in cells]
    extras: dict[str, list[Any]] = {}
    if column.numeric and any(value is not None for value in values):
        yield column.title, values
        remarks = [text if value is None else "" for text, value in zip(texts, values, strict=True)]
    else:
        yield column.title, texts
        extras["value"], remarks = values, [""] * len(cells)
    for side, name in enumerate(("low", "high")):
        extras[name] = [cell.bounds[side] if cell.bounds else None for cell in cells]
    for name in dict.fromkeys(name for cell in cells for name in cell.more):
        extras[name] = [cell.more.get(name) for cell in cells]
    extras["note"] = [
        "; ".join(filter(None, [remark, cell.badge, "" if cell.bounds or cell.more else cell.detail])) or None
        for remark, cell in zip(remarks, cells, strict=True)
    ]
    for name, extra in extras.items():
        if any(value is not None for value in extra):
            yield f"{column.title} {name}", extra


def as_latex(figure: Figure, title: str, *, simulated: bool) -> str:
    """A booktabs table to `\\input`. It shrinks to the line's width or, if it is long, runs over pages."""
    table = figure.table
    reasons = dict.fromkeys(cell.detail for row in table.rows for cell in row if cell.undefined)
    sentences = [f"{title}.", "Simulated data." if simulated else "", figure.how_to_read]
    sentences += [f"Undefined: {reason}" for reason in reasons]
    caption = rf"\caption{{{_escaped(' '.join(sentences))}}}"
    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    head = [r"\toprule", _row([_escaped(column.title) for column in table.columns]), r"\midrule"]
    body = [*(_row([_latex_cell(cell) for cell in row]) for row in table.rows), r"\bottomrule"]
    if len(table.rows) > ROWS_ON_A_PAGE:
        packages = "booktabs,longtable"
        lines = [rf"\begin{{longtable}}{{{alignment}}}", rf"{caption}\\", *head, r"\endfirsthead", *head, r"\endhead"]
        lines += [*body, r"\end{longtable}"]
    else:
        packages = "booktabs,graphicx"
        fitted = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        lines = [r"\begin{table}", r"\centering", caption, fitted, rf"\begin{{tabular}}{{{alignment}}}", *head, *body]
        lines += [r"\end{tabular}}", r"\end{table}"]
    needs = rf"% Needs \usepackage{{{packages}}}. For other scripts than Latin, use XeLaTeX or LuaLaTeX."
    return "\n".join([needs, *lines, ""])


def _latex_cell(cell: Cell) -> str:
    if cell.undefined:
        return "undefined"
    asides = [rf"{{\footnotesize ({_escaped(aside)})}}" for aside in (cell.detail, cell.badge) if aside]
    return " ".join(filter(None, [_escaped(cell.text), *asides]))


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escaped(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split()).translate(LATEX)
