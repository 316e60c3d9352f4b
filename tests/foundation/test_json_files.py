import pytest

from foundation import json_files
from foundation.errors import InputError
from foundation.files import Source
from foundation.json_files import is_json, read_json


def source(text, encoding="utf-8"):
    return Source.from_bytes("a.json", text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", "", ",\n"])
def test_documents_in_a_row_are_read(encoding, between):
    file = source(' {"é": "\\ud83d\\ude00"}' + between + "[1]\n", encoding)
    assert is_json(file)
    assert read_json(file) == [{"é": "😀"}, [1]]


def test_a_language_models_fences_are_skipped():
    file = source('```json\n[{"a": 1}]\n```\n')
    assert is_json(file)
    assert read_json(file) == [[{"a": 1}]]


@pytest.mark.parametrize("text", ["", "clip,label\n", "[Study 1]\nclip,label\n", "{draft}\nclip\n"])
def test_tables_are_not_json(text):
    assert not is_json(source(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1}\n{"a": ', "row 2: The JSON is damaged or cut off at character 7"),
        ("[" * 65 + "]" * 65, "more than 64 deep"),
        ("[" * 200_000, "more than 64 deep"),
        ("[" + "1" * 5000 + "]", "too long"),
        ('["\\ud83d"]', "half a character"),
        ('["\\u0000"]', "null character"),
    ],
    ids=range(6),
)
def test_faults_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_json(source(text))


def test_the_limits_themselves_are_allowed(monkeypatch):
    monkeypatch.setattr(json_files, "MAX_BYTES", 128)
    assert len(read_json(source("[" * 64 + "]" * 64))) == 1
    with pytest.raises(InputError, match="larger than"):
        read_json(source("[" + " " * 127 + "]"))


def test_other_encodings_are_refused():
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_json(source('["é"]', "cp1252"))
