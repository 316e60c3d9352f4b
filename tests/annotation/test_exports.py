import io

import pandas as pd
import pytest
from click.testing import CliRunner

from affectbench.cli.evaluate import command
from annotation.selectors import judgement_table
from annotation.services.studies import study_create
from tests.uploading import body, upload

SCALES = [{"name": "felt arousal", "question": "How aroused?", "low": -3, "high": 3}]
TABLES = {
    "clips": 'clip,emotion,condition,subject,note\n00123,anger,posed,01,"-a, ""b"""\nNA,,,,é\nunjudged,fear,,,\n',
    "coders": "coder,age\n007,31\np2,=1+1\ngone,44\n",
    "judgements": (
        "clip,coder,round,label,secondary_label,other_text,mixed,felt arousal,decision_ms,first_choice_ms,clip_end_ms,"
        "submit_ms,hidden_ms,replays,dropped_frames,stalls,timing_flags,created_at,surplus,excluded,"
        "intended,condition,subject\n"
        'NA,p2,One,other,fear,"\'=A1\n""é"", #x",TRUE,-3,1200.125,900,2000,3000.5,0,2,1,0,hidden,'
        "2020-04-24T10:30:00Z,FALSE,FALSE,,,\n"
        "00123,007,One,anger,,,,2,800,,,,,,,,,2020-04-24T10:31:00Z,FALSE,FALSE,anger,posed,01\n"
        "00123,p2,One,fear,,,FALSE,,,,,,,,,,,2020-04-24T10:32:00Z,TRUE,FALSE,anger,posed,01\n"
        "00123,gone,Two,fear,,,,1,,,,,,,,,,2020-04-25T00:00:00Z,FALSE,TRUE,anger,posed,01\n"
    ),
}


def filled(api, owner, tables):
    study = study_create(owner, name="Copy")
    study.scales = SCALES
    study.save()
    for kind, content in tables.items():
        (job,) = upload(api, study, kind, {f"{kind}.csv": content})
        assert job["state"] == "done", job["outcome"]
    return study, {kind: body(api.get(f"/api/studies/{study.pk}/{kind}.csv")) for kind in tables}


@pytest.fixture
def downloads(api, owner):
    return filled(api, owner, TABLES)[1]


def test_every_cell_of_an_import_comes_out_again(downloads):
    assert downloads["judgements"].decode("utf-8-sig").replace("\r\n", "\n") == TABLES["judgements"]
    assert pd.read_csv(io.BytesIO(downloads["coders"]), dtype=str)["coder"].tolist() == ["007", "gone", "p2"]


@pytest.mark.parametrize("order", [("clips", "coders", "judgements"), ("clips", "judgements", "coders")])
def test_downloads_import_back_to_the_byte(api, owner, downloads, order):
    copy, again = filled(api, owner, {kind: downloads[kind] for kind in order})
    assert again == downloads
    assert len(judgement_table(copy)) == 2


def test_the_command_finds_a_downloads_own_scales(downloads, tmp_path):
    (tmp_path / "j.csv").write_bytes(downloads["judgements"])
    result = CliRunner().invoke(command, ["--judgements", str(tmp_path / "j.csv"), "--format", "csv"])
    figures = pd.read_csv(io.StringIO(result.stdout)).set_index(["statistic", "condition"])["value"]
    assert figures["felt arousal_mean", "all"] == -0.5


def test_the_command_takes_columns_words_scales_and_repeats(tmp_path):
    (tmp_path / "j.csv").write_text("clip,Wer,label,Stärke\na,p,1,9\na,p,2,3\na,q,2,5\n", encoding="utf-8")
    options = "--column coder=Wer --map 1=anger --map 2=fear --rating force --column force=Stärke --repeats last"
    result = CliRunner().invoke(command, ["--judgements", str(tmp_path / "j.csv"), "--format", "csv", *options.split()])
    assert "force_mean,all,coders,,4," in result.stdout


def test_own_columns_keep_the_order_of_their_first_upload(api, owner):
    tables = {"clips": "clip,zoom level,age\na,,30\nb,2,31\n", "coders": "coder,years abroad,age\np,,30\nq,2,31\n"}
    study, _ = filled(api, owner, tables)
    upload(api, study, "clips", {"more.csv": "clip,b,age\na,x,32\n"})
    clips, coders = (pd.read_csv(io.BytesIO(api.get(f"/api/studies/{study.pk}/{t}.csv").getvalue())) for t in tables)
    assert list(clips)[-3:] == ["zoom level", "age", "b"]
    assert list(coders) == ["coder", "years abroad", "age"]
