import io
from datetime import timedelta

import pandas as pd
import pytest
from django.db import connection
from django.utils import timezone

from annotation.models import Judgement
from annotation.selectors import clip_table, coder_table, inputs_version, judgement_table
from annotation.services.imports import READERS
from annotation.services.studies import study_create
from annotation.tables import read_clips
from foundation.models import Job
from tests.uploading import body, upload

CLIPS = "clip,emotion,condition,subject,camera\n00123,Anger,posed,01,left\nNA,fear,spontaneous,02,\n"
JUDGEMENTS = (
    "clip,coder,label,other_text,genuineness,confidence,decision_ms,mixed\n"
    "00123,p1,anger,,7,9,1200.5,yes\n"
    "NA,p1,other,=1+1,,2,,no\n"
    "00123,p2,FEAR,,3,,800,\n"
)


@pytest.fixture
def filled(api, study):
    upload(api, study, "clips", {"clips.csv": CLIPS})
    upload(api, study, "judgements", {"pilot.csv": JUDGEMENTS})
    return study


def test_a_second_clip_table_changes_only_its_own_columns(api, filled):
    (job,) = upload(api, filled, "clips", {"more.csv": "clip,subject,light\n00123.MP4,07,dim\nnew,08,"})
    assert job["outcome"] == "more.csv: added 1 clip and updated 1 clip."
    clip = clip_table(filled).set_index("clip").loc["00123"]
    assert clip[["emotion", "subject", "camera", "light"]].tolist() == ["anger", "07", "left", "dim"]


def test_judgements_are_stored_as_given(filled):
    table = judgement_table(filled).set_index(["clip", "coder"])
    assert table.loc[("00123", "p1"), ["label", "genuineness", "decision_ms", "mixed"]].tolist() == [
        "anger",
        7,
        1200.5,
        True,
    ]
    assert table.loc[("00123", "p2"), ["confidence", "mixed", "other_text"]].isna().all()
    assert dict(filled.coders.values_list("name", "answered")) == {"p1": 2, "p2": 1}


@pytest.mark.parametrize(
    ("row", "place"),
    [
        ("NA,p3,glee,5", "bad.csv, row 3, column “label”"),
        ("NA,p3,fear,11", "bad.csv, row 3, column “confidence”"),
        ("unknown,p3,fear,5", "bad.csv, row 3, column “clip”"),
        ("NA,P1,fear,5", "bad.csv, row 3: “P1” has already judged “NA”"),
        (f"NA,{'p' * 201},fear,5", "bad.csv, row 3, column “coder”"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(api, filled, row, place):
    before = inputs_version(filled)
    (job,) = upload(api, filled, "judgements", {"bad.csv": f"clip,coder,label,confidence\n00123,p3,fear,5\n{row}"})
    assert job["state"] == "failed"
    assert job["outcome"].startswith(place)
    assert (Judgement.objects.count(), filled.coders.count(), filled.rounds.count()) == (3, 2, 1)
    assert inputs_version(filled) == before


def test_the_same_file_under_another_name_does_not_count_twice(api, filled):
    (job,) = upload(api, filled, "judgements", {"pilot (1).csv": JUDGEMENTS})
    assert "already has" in job["outcome"]
    assert Judgement.objects.count() == 3


def test_judgements_bring_their_clips_into_an_empty_study(api, study):
    upload(api, study, "judgements", {"pilot.csv": JUDGEMENTS})
    assert clip_table(study)["clip"].tolist() == ["00123", "NA"]


def test_columns_can_be_mapped(api, study):
    mapping = '{"clip": "a", "coder": "b", "label": "c"}'
    upload(api, study, "judgements", {"odd.csv": "a,b,c\nx,p,fear"}, mapping=mapping)
    assert judgement_table(study)[["clip", "coder", "label"]].to_numpy().tolist() == [["x", "p", "fear"]]


def test_coders_get_attributes(api, filled):
    upload(api, filled, "coders", {"coders.csv": "coder;gender\nP1;f\np2;m"})
    assert coder_table(filled).to_numpy().tolist() == [["p1", "f"], ["p2", "m"]]


def test_an_import_can_be_taken_back(api, filled):
    before = inputs_version(filled)
    api.delete(f"/api/studies/{filled.pk}/judgements/imports/{filled.rounds.get().pk}/")
    assert (Judgement.objects.count(), filled.coders.count(), filled.clips.count()) == (0, 0, 2)
    assert inputs_version(filled) != before


def test_downloads_import_back_unchanged(api, owner, filled):
    copy = study_create(owner, name="Copy")
    for table in ("clips", "judgements"):
        download = body(api.get(f"/api/studies/{filled.pk}/{table}.csv", headers={"Accept": "text/csv"}))
        upload(api, copy, table, {"download.csv": download})
    pd.testing.assert_frame_equal(clip_table(copy), clip_table(filled))
    pd.testing.assert_frame_equal(judgement_table(copy), judgement_table(filled))
    assert "'=1+1" in pd.read_csv(io.BytesIO(download))["other_text"].tolist()


def test_a_simulated_study_says_so_on_every_row(api, filled):
    filled.simulated = True
    filled.save()
    assert pd.read_csv(io.BytesIO(body(api.get(f"/api/studies/{filled.pk}/judgements.csv"))))["simulated"].all()


def test_an_imports_warnings_stay_until_they_are_dismissed(api, web, filled):
    (job,) = upload(api, filled, "judgements", {"t.csv": "clip,coder,label,Confidence (1-10)\nNA,p9,fear,3"})
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    warning = "“Confidence (1-10)” was not read"
    assert warning in web.get(f"/studies/{filled.pk}/activity/").text
    assert warning not in web.post(f"/studies/{filled.pk}/jobs/{job['id']}/", headers={"HX-Request": "true"}).text


def test_an_outcome_names_only_what_happened(api, study):
    outcomes = [upload(api, study, "clips", {"c.csv": CLIPS})[0]["outcome"] for _ in range(2)]
    assert outcomes == ["c.csv: added 2 clips.", "c.csv: updated 2 clips."]


def test_a_study_id_too_large_for_the_database_is_not_found(api):
    assert api.get(f"/api/studies/{10**23}/").status_code == 404


def test_a_clip_table_without_intended_labels_says_what_follows(api, study):
    (job,) = upload(api, study, "clips", {"clips.csv": "clip,expression\na,fear"})
    assert "consensus is the reference" in job["outcome"]


def test_a_table_is_read_before_sqlite_is_locked_and_again_if_the_study_has_changed(api, study, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("On PostgreSQL an import makes no coder wait, so it reads while it holds the study.")
    outside, depths = len(connection.atomic_blocks), []

    def read_while_a_clip_arrives(source, **arguments):
        depths.append(len(connection.atomic_blocks) - outside)
        study.clips.get_or_create(name="Late")
        return read_clips(source, **arguments)

    monkeypatch.setitem(READERS, "clips", read_while_a_clip_arrives)
    upload(api, study, "clips", {"first.csv": "clip,subject\nlate.mp4,01"})
    assert list(study.clips.values_list("name", "subject")) == [("Late", "01")]
    upload(api, study, "clips", {"second.csv": "clip,subject\nother,02"})
    assert depths == [0, 1, 0]
