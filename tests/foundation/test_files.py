import gc
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foundation.errors import InputError
from foundation.files import Limits, Source, expand


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def read(source):
    with source.open() as stream:
        return stream.read()


def test_folders_and_nested_zips_keep_their_paths_and_lose_their_litter(tmp_path):
    inner = zipped({"deep.csv": b"deep"})
    entries = {"a/x.csv": b"x", "__MACOSX/a/._x.csv": b"", "a/.hidden": b"", "empty/": b"", "inner.ZIP": inner}
    (tmp_path / "up" / ".git").mkdir(parents=True)
    (tmp_path / "up" / ".git" / "config").write_text("")
    (tmp_path / "up" / "~$book.xlsx").write_text("")
    (tmp_path / "up" / "book.xlsx").write_bytes(inner)
    (tmp_path / "up" / "all.zip").write_bytes(zipped(entries))

    sources = list(expand([tmp_path / "up"]))
    gc.collect()

    assert {source.name: read(source) for source in sources} == {
        "up/all.zip/a/x.csv": b"x",
        "up/all.zip/inner.ZIP/deep.csv": b"deep",
        "up/book.xlsx": inner,
    }


def test_an_entry_can_be_opened_twice_at_once_and_sought():
    [source] = expand([Source.from_bytes("a.zip", zipped({"x": b"0123456789"}))])
    with source.open() as one, source.open() as two:
        assert one.seek(0, io.SEEK_END) == 10
        one.seek(7)
        assert (two.read(2), one.read(), two.read(2)) == (b"01", b"789", b"23")


def test_entry_names_never_point_outside_the_zip():
    data = zipped({"../../up.csv": b"", "/root.csv": b"", "win\\..\\x.csv": b""})
    names = [source.name for source in expand([Source.from_bytes("a.zip", data)])]
    assert names == ["a.zip/root.csv", "a.zip/up.csv", "a.zip/win/x.csv"]


def test_reading_a_zip_writes_none_of_its_entries_anywhere(tmp_path, monkeypatch):
    (here := tmp_path / "outer" / "inner").mkdir(parents=True)
    monkeypatch.chdir(here)
    monkeypatch.setattr("tempfile.tempdir", str(here))
    escaping = {"../up.csv": b"x", "..\\..\\win.csv": b"x", str(tmp_path / "absolute.csv"): b"x"}
    (here / "a.zip").write_bytes(zipped(escaping | {"../../nested.zip": zipped(escaping)}))
    before = set(tmp_path.rglob("*"))

    sources = list(expand([here / "a.zip"]))

    assert [read(source) for source in sources] == [b"x"] * 6
    assert all((here / source.name).resolve().is_relative_to(here / "a.zip") for source in sources)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(files=3), "more than 3 files"),
        (Limits(file_bytes=9_999), "A file in this zip is larger"),
        (Limits(unpacked_bytes=15_000), "unpacks to more than"),
        (Limits(inflation=5, inflation_floor=0), "5 times its size"),
        (Limits(nesting=1), "nested more than 1 deep"),
    ],
)
def test_limits(limits, message):
    source = Source.from_bytes("a.zip", zipped({"a": bytes(10_000), "b": bytes(10_000), "c.zip": zipped({"d": b""})}))
    assert len(list(expand([source]))) == 3
    with pytest.raises(InputError, match=message):
        list(expand([source], limits))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: This cannot be opened"):
        read(Source.from_path(tmp_path / "gone.csv"))


@given(st.data())
def test_a_damaged_zip_gives_its_true_content_or_a_refusal(data):
    content = b"clip,label\n" * 20
    damaged = bytearray(zipped({"x.csv": content}))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        contents = [read(source) for source in expand([Source.from_bytes("a.zip", bytes(damaged))])]
    except InputError:
        return
    assert contents in ([], [content])
