import csv
import datetime
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.files import Source
from foundation.tables import csv_chunks, read_table


def written(header, rows):
    return b"".join(csv_chunks(header, rows))


def test_values_are_written_as_excel_r_and_pandas_read_them():
    row = [None, pd.NA, np.nan, True, np.float64(-0.1), 3.0, "-5", datetime.date(2020, 4, 24), "é"]
    assert written(["a"], [row]) == "\ufeffa\r\n,,,TRUE,-0.1,3,-5,2020-04-24,é\r\n".encode()


def test_a_long_download_streams_and_has_one_byte_order_mark():
    chunks = list(csv_chunks(["n"], ([n] for n in range(5000))))
    assert len(chunks) > 1
    assert pd.read_csv(io.BytesIO(b"".join(chunks)))["n"].tolist() == list(range(5000))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "a;=1", 'a;"=1', "a\n=1"])
@pytest.mark.parametrize("separator", ",;")
def test_text_never_starts_a_formula_whichever_separator_excel_expects(text, separator):
    content = written(["x", text], [["x", text]]).decode()
    cells = [cell for row in csv.reader(io.StringIO(content), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)]


TEXT = (st.text("'\"=+-@;, \t\r\na1") | st.text(st.characters(codec="utf-8", exclude_characters="\0"))).map(str.strip)


@settings(max_examples=200)
@given(st.lists(st.tuples(TEXT, st.floats(allow_nan=False, allow_infinity=False)), min_size=1, max_size=5))
def test_what_is_written_reads_back_unchanged(rows):
    source = Source.from_bytes("t.csv", written(["text", "number"], rows))
    cells = read_table(source, {"text", "number"}).load(["text"], ["number"])
    assert [(cells.text["text"][at], number) for at, number in enumerate(cells.numbers["number"])] == rows


def test_equal_values_of_different_types_keep_their_own_spelling_in_one_column():
    rows = [[True, "=a"], [1, None], [0.0, "=a"], [False, "b"]]
    assert written(["a", "b"], rows).decode().split()[1:] == ["TRUE,'=a", "1,", "0,'=a", "FALSE,b"]
