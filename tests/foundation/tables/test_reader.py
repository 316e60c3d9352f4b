import io
import zipfile
from unittest.mock import patch
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import UnclearColumnsError, column_names, find_columns, read_table, read_tables
from foundation.tables.delimited import DelimitedTable
from foundation.tables.reader import MAX_TABLE_BYTES
from foundation.tables.table import Table

ROLES = {"clip": ("video stimulus", "file"), "score": ()}
ROWS = [["clip", "score"], ["00123", "0.5"], ["NA", "NA"], ["Zoë €", "12"]]


def table(content):
    data = content.encode() if isinstance(content, str) else content
    return read_table(Source.from_bytes("t.csv", data), column_names(ROLES))


def loaded(content):
    found = find_columns(opened := table(content), ROLES, ROLES)
    cells = opened.load([found["clip"]], [found["score"]])
    clips, scores = cells.text[found["clip"]], cells.numbers[found["score"]]
    return [(row, clips[at], None if np.isnan(scores[at]) else scores[at]) for at, row in enumerate(cells.rows)]


def workbook(**sheets):
    """Each sheet is {cell reference: value}."""

    def cell(reference, value):
        body = f' t="inlineStr"><is><t>{escape(value)}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return f'<row r="{reference.lstrip("ABCDFX")}"><c r="{reference}"{body}</c></row>'

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listing = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in sheets)
    root = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listing}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, cells in sheets.items():
            rows = "".join(cell(*item) for item in cells.items())
            archive.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "point"), [(",", "."), (";", ","), (";", "."), ("\t", ",")])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_table(encoding, separator, point, line_end):
    text = line_end.join(separator.join(row) for row in ROWS).replace(".", point)
    assert loaded(text.encode(encoding)) == [(2, "00123", 0.5), (3, "NA", None), (4, "Zoë €", 12)]


def test_titles_empty_rows_spaces_and_repeated_headers_keep_the_rows_numbers():
    text = 'Study 1, wave 2, final\n\n Video ; SCORE\n;\n"a\nb"; 1 ;;\n Video ; SCORE\nc\n```\n'
    assert loaded(text) == [(5, "a\nb", 1), (7, "c", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("clip,score\na,0,5\n", "row 2: This row has more cells"),
        ('clip,score\na,1\n"b,2\nc,3\n', "row 3: A quotation mark"),
        ('clip,score\na,"1,234"\n', "row 2, column “score”: “1,234” may have a decimal comma"),
        ("clip,score\na,1\nb,high\nc,inf\nd,1_0\n", "(?s)row 3.*“high” is not a number.*row 4.*row 5"),
        (" \n\n", "empty"),
        ("\0\1\2", "not a table"),
        ("PK\3\4", "not a table"),
    ],
)
def test_refusals_name_the_place(text, message):
    with pytest.raises(InputError, match=message):
        loaded(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_file_whose_only_accent_comes_last_takes_the_fast_parser(encoding):
    text = "Title\nclip;score\n" + "00123;0,25\n" * 60_000 + "\né;1\n"
    with patch.object(Table, "_cells_below", side_effect=AssertionError("the slow parser ran")):
        rows = loaded(text.encode(encoding))
    assert (len(rows), rows[0], rows[-1]) == (60_001, (3, "00123", 0.25), (60_004, "é", 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("line_end", "name"), [("\n", "é"), ("\r\n", '"é,"'), ("\r", "e")])
def test_a_wide_table_is_cut_to_its_wanted_columns_in_any_block(encoding, line_end, name):
    rows = [f"{name},{at}" + ",ü" * (at % 39) for at in range(9_000)]
    data = line_end.join(["Tïtle", "clip,score" + ",x" * 38, *rows]).encode(encoding)
    with (
        patch.object(Table, "_cells_below", side_effect=AssertionError("the slow parser ran")),
        patch("foundation.tables.regular.CELLS_PER_BLOCK", 14_001),
    ):
        assert loaded(data) == [(at + 3, name.strip('"'), at) for at in range(9_000)]


def test_ten_million_rows_as_wide_as_imotions_writes_are_within_the_limits():
    read_table(Source.from_bytes("a.csv", b"x," * 109 + b"x\n"))._check_size(10_000_000)
    assert MAX_TABLE_BYTES > 10_000_000 * 640


CELLS = st.sampled_from(
    ["", " ", "a", " a ", "007", "NA", "0.5", "0,5", "1", "inf", "1_0", "#1", '"x,y"', '"x\ny"', "clip", "score"]
)


@settings(max_examples=150)
@given(
    st.lists(st.lists(CELLS, max_size=4), max_size=4), st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n", "\r"])
)
def test_the_fast_parser_agrees_with_the_reference(rows, separator, line_end):
    text = line_end.join(separator.join(row) for row in [["clip", "score", "x"], *[["a", "1", ""]] * 8, *rows])

    def outcome():
        try:
            # A row with nothing but an NA for a number says nothing; the fast parser drops it as empty.
            return [row for row in loaded(text) if row[1:] != ("", None)]
        except InputError as error:
            return str(error)

    with patch.object(DelimitedTable, "cell_blocks", Table.cell_blocks):
        reference = outcome()
    assert outcome() == reference
    with patch.object(DelimitedTable, "_all_lines", property(lambda _: None, lambda *_: None), create=True):
        assert outcome() == reference


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    data = {"A1": "Title", "B3": "Clip", "C3": "Score", "B4": "00123", "C4": 0.5, "B6": 17}
    assert loaded(workbook(Notes={"A1": "Read me"}, Data=data)) == [(4, "00123", 0.5), (6, "17", None)]
    with pytest.raises(InputError, match="“One”, “Two” could each be the table"):
        table(workbook(One=data, Two=data))


def test_a_workbook_with_a_cell_in_its_far_corner_is_refused_before_it_fills_memory():
    with pytest.raises(InputError, match="too large"):
        table(workbook(Data={"A1": "clip", "XFD1048576": 1}))


def with_sheet(cells, shared=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(Data={}))) as plain, zipfile.ZipFile(buffer, "w", 8) as archive:
        for name in plain.namelist()[:-1]:
            archive.writestr(name, plain.read(name))
        archive.writestr("xl/worksheets/Data.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{shared}</t></si></sst>")
    return buffer.getvalue()


POINTING = '<row><c t="s"><v>0</v></c></row>'


def test_a_workbook_may_share_texts_and_leave_out_references():
    assert table(with_sheet(POINTING + "<row><c><v>7</v></c></row>", "clip")).to_frame()["clip"].tolist() == ["7"]


@pytest.mark.parametrize(
    "bomb",
    [
        pytest.param(lambda: with_sheet(" " * 20_000_000), id="inflated"),
        pytest.param(lambda: with_sheet(POINTING * 1_200, "x" * 1_000_000), id="one text in every cell"),
        pytest.param(lambda: with_sheet(f"<row>{'<c><v>1</v></c>' * 16_000}</row>{POINTING * 2_000}"), id="ragged"),
    ],
)
def test_a_workbook_bomb_is_refused_unopened(bomb):
    with patch("foundation.tables.workbook.CalamineWorkbook") as opener, pytest.raises(InputError, match="too large"):
        table(bomb())
    opener.from_filelike.assert_not_called()


@pytest.mark.parametrize("rows_before", [1, 70_000])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        pytest.param("x" * 131_073 + ",1", "more than 131,072 characters", id="cell"),
        pytest.param("x," * 16_385, "more than 16,384 columns", id="columns"),
        pytest.param("x" * 5_000_000, "not a table", id="line"),
    ],
)
def test_an_oversized_row_is_refused(rows_before, row, message):
    with pytest.raises(InputError, match=message):
        loaded("clip,score\n" + "a,1\n" * rows_before + row + "\n")


def test_a_dataframe_reads_as_its_csv_would():
    frame = pd.DataFrame({"clip": [7.0, None, 8.0], "score": ["0,5", None, 1]}).set_index("clip")
    cells = read_table(frame).load(["clip"], ["score"])
    assert (cells.rows.tolist(), cells.text["clip"].values) == ([2, 4], ["7", "8"])
    assert cells.numbers["score"].tolist() == [0.5, 1]


def test_two_candidates_for_a_column_are_a_question_that_a_mapping_answers():
    opened = table("video,stimulus,file,score\na,b,c,1\n")
    with pytest.raises(UnclearColumnsError, match="“video”, “stimulus” could each be the clip") as caught:
        find_columns(opened, ROLES)
    assert caught.value.columns == ["video", "stimulus", "file", "score"]
    assert caught.value.proposal == {"clip": None, "score": "score"}
    assert caught.value.sample == [["a", "b", "c", "1"]]
    assert find_columns(opened, ROLES, mapping={"clip": "FILE", "score": None}) == {"clip": "file"}


def test_a_column_given_twice_is_never_chosen_silently():
    with pytest.raises(UnclearColumnsError, match=r"“clip”, “Clip” could each be"):
        loaded("clip,score,Clip\na,1,b\n")


BOOK = workbook(Data={"A1": "clip", "A2": 1})


@settings(max_examples=200)
@given(
    st.binary()
    | st.text(',;\t\r\n" aé0\ufeff').map(str.encode)
    | st.builds(lambda at, junk: BOOK[:at] + junk + BOOK[at + len(junk) :], st.integers(0, len(BOOK)), st.binary())
)
def test_any_bytes_end_in_a_table_or_a_refusal(data):
    try:
        frames = [opened.to_frame() for opened in read_tables(Source.from_bytes("t", data))]
    except InputError:
        return
    assert all(frame.index.is_unique and frame.columns.is_unique for frame in frames)
