import pandas as pd
import pytest
from click.testing import CliRunner

from affectbench.cli.evaluate import command
from affectbench.python_api import evaluate
from evaluation.tables.words import read_words
from foundation.errors import InputError
from foundation.files import Source

ENTRIES = {("amus*", "joy"), ("glad", "joy"), ("merr*", "joy"), ("dread*", "fear")}


def read(text):
    return read_words(Source.from_bytes("words.csv", text.encode()), ["happiness", "fear"])


@pytest.mark.parametrize(
    "text",
    [
        "word,label\namus*,joy\nglad,joy\nmerr*,joy\ndread*,fear\n",
        "My list\n\nCategory;Stem;Source\njoy;AMUS*;me\njoy;glad;me\njoy;merr*;\nfear;dread*;\n",
        "amus*,joy\nglad,joy\nmerr*,joy\ndread*,fear\n",
        "fear,dread*\njoy,amus*,glad,merr*\n",
        "joy\tamus*\tglad\tmerr*\nfear\tdread*\t\t\n",
        'Affect categories,Pertinent words or word stems\njoy,"amus*, glad, merr*"\nfear,dread*\n',
        "category,words\nfear,dread*\njoy,amus*,glad,merr*\n",
        "category,word 1,word 2,word 3\nfear,dread*,,\njoy,amus*,glad,merr*\n",
    ],
)
def test_each_layout_gives_the_same_entries(text):
    assert set(read(text)[["word", "label"]].itertuples(index=False, name=None)) == ENTRIES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,label\nglad,\n", "row 2: “glad” has no label"),
        ("word,label\n*ful,joy\n", "row 2: .* star"),
        ("glad,mirth\nmerry,mirth\n", "not clear which column"),
        ("amus*,glad,merr*\n", "Begin each row with its category"),
        ("glad\nmerry\n", "needs 1 to"),
    ],
)
def test_an_unclear_list_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_command_and_python_take_words_and_filters(tmp_path):
    files = {
        "clips": "clip,emotion,site\na,fear,x\nb,fear,y\n",
        "judgements": "clip,coder,label,other_text,round\na,p,other,jumpy,one\na,q,anger,,two\nb,p,anger,,one\n",
        "words": "word,label\njump*,fear\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    arguments = [f"--{name}={tmp_path / name}" for name in files]
    result = CliRunner().invoke(command, [*arguments, "--where=site=x", "--round=one", "--format=csv"])
    assert "accuracy,all,panel,,1" in result.stdout
    report = evaluate(**{name: pd.read_csv(tmp_path / name) for name in files}, where={"site": "x"}, rounds="one")
    assert report.figure("accuracy", "panel")["value"] == 1
    assert "COLUMN=VALUE" in CliRunner().invoke(command, [*arguments, "--where=site"]).stderr
