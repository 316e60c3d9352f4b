import io
import shutil
import subprocess

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from evaluation.figures.parts import Cell, Column, Figure, Table, number, percent, undefined
from evaluation.figures.results import Estimate
from evaluation.publishing.tables import as_csv, as_latex

COLUMNS = [Column("Source"), Column("Accuracy", numeric=True)]
AWKWARD = ["[a] 50% & $5 #1_{x}", r"*\input{nothing} ~^^41 <b>|", "two\n\nlines", "κ ≥ −1, “é”"]


def read(table, simulated=False, **options):
    return pd.read_csv(io.BytesIO(as_csv(table, simulated=simulated)), **options)


@given(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3))
def test_numbers_come_back_exactly_with_their_bounds(numbers):
    back = read(Table(COLUMNS, [[Cell("Alpha"), Estimate(*numbers).cell(percent)]]), dtype=str)
    assert list(back) == ["Source", "Accuracy", "Accuracy low", "Accuracy high"]
    assert list(map(float, back.iloc[0, 1:])) == numbers


def test_words_stay_out_of_a_column_of_numbers():
    cells = [Cell("0.50", "p = .03", value=0.5, more={"p": 0.031}), undefined("One label."), Cell("–")]
    back = read(Table(COLUMNS, [[Cell("=A1"), cell] for cell in cells]), simulated=True)
    assert back["Accuracy"].dropna().tolist() == [0.5]
    assert back["Accuracy p"].dropna().tolist() == [0.031]
    assert back["Accuracy note"].dropna().tolist() == ["One label.", "–"]
    assert set(back["Source"]) == {"'=A1"}
    assert back["simulated"].all()


def latex(names):
    table = Table(COLUMNS, [[Cell(name), number(-0.25)] for name in names] + [[Cell("x"), undefined("No 100%.")]])
    return as_latex(Figure("f", "F", "Read 95%.", table), "A & B", simulated=True)


def test_latex_keeps_text_as_text():
    source = latex(AWKWARD)
    assert r"{[}a{]} 50\% \& \$5 \#1\_\{x\} & $-$0.25 \\" in source
    assert r"\input" not in source
    assert r"\caption{A \& B. Simulated data. Read 95\%. Undefined: No 100\%.}" in source


if shutil.which("pdflatex"):

    @pytest.mark.parametrize("repeats", [1, 30])
    def test_latex_compiles(tmp_path, repeats):
        preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}"
        (tmp_path / "paper.tex").write_text(f"{preamble}\n{latex(AWKWARD * repeats)}\\end{{document}}")
        command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        assert run.returncode == 0, run.stdout[-1000:]
        assert "".join(page.extract_text() for page in PdfReader(tmp_path / "paper.pdf").pages).count("50%") == repeats
