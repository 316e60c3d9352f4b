import pympi
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Layer, Recording
from annotation.recordings.services import recording_delete
from annotation.segments.services import layer_create
from annotation.segments.spans import Span
from annotation.services.studies import study_touch
from evaluation.models import Score
from evaluation.services.runs import runs_bring_up_to_date
from evaluation.services.uploads import upload_confirm
from foundation.errors import InputError
from foundation.jobs import run_pending
from tests.recordings import small_recording
from tests.small_study import add_judgements, add_outputs, fill, finished_report

FRAMES = "time_s,neutral,happy,angry\n" + "".join(
    f"{frame / 25},{'0.1,0.8,0.1' if 25 <= frame < 50 else '0.8,0.05,0.15'}\n" for frame in range(100)
)


@pytest.fixture
def recording(study):
    return small_recording(study, "s01")


def cut(recording, name, begin_s, end_s, parent=None):
    study_touch(recording.study)
    return recording.clips.create(study=recording.study, name=name, begin_s=begin_s, end_s=end_s, parent=parent)


def test_a_run_suggests_segments_before_any_clip_and_scores_clips_cut_later(study, recording, web, api):
    assert "Add the clips first" not in web.get(f"/studies/{study.pk}/classifiers/").text
    upload = add_outputs(study, FRAMES, "Alpha/s01.csv", confirm=False)
    assert "Recordings matched" in web.get(f"/studies/{study.pk}/classifiers/uploads/{upload.pk}/").text
    address = f"/studies/{study.pk}/recordings/{recording.pk}/suggestions/"
    assert web.get(address).json() == {"classifiers": []}
    upload_confirm(upload)
    run_pending()
    segment = {"begin_s": pytest.approx(1, abs=0.15), "end_s": pytest.approx(2, abs=0.15), "label": "happiness"}
    expected = {"classifiers": [{"name": "Alpha", "segments": [segment]}]}
    assert web.get(address).json() == api.get(f"/api{address}").json() == expected

    smile, _ = cut(recording, "smile", 0.99, 2), cut(recording, "rest", 2, 4)
    runs_bring_up_to_date(study)
    answers = set(Score.objects.values_list("clip__name", "label", "frames"))
    assert answers == {("smile", "happiness", 25), ("rest", "anger", 50)}
    shown = api.get(f"/api/studies/{study.pk}/runs/{upload.runs.get().pk}/frames/{smile.pk}/").json()
    assert shown["time"] == pytest.approx([frame / 25 for frame in range(25)])
    assert "Scores by frame" in web.get(f"/studies/{study.pk}/clips/{smile.pk}/").text
    assert web.get(address).json() == expected


def test_a_run_that_has_no_clips_yet_does_not_stop_the_report(study, recording, web):
    fill(study)
    run = add_outputs(study, FRAMES, "Beta/s01.csv").runs.get()
    assert finished_report(study).file
    assert "scored as they are cut" in web.get(f"/studies/{study.pk}/classifiers/runs/{run.pk}/").text


def test_a_recording_is_not_deleted_from_under_its_clips_scores(study, recording):
    cut(recording, "smile", 1, 2)
    add_outputs(study, FRAMES, "Alpha/s01.csv")
    with pytest.raises(InputError, match="would lose their scores from “Alpha”"):
        recording_delete(recording, confirmed_name="s01", by=None)
    assert Score.objects.filter(clip__recording=recording).exists()
    study.delete()
    assert not Recording.objects.exists()


def test_the_export_opens_in_pympi_with_consensus_and_coders_as_tiers(study, recording, api, tmp_path):
    layer_create(recording, Layer.Kind.FINAL, "Final set", [Span(0, 2, "<b>&\x01", "a note"), Span(1, 3, "late")])
    whole = cut(recording, "a", 0, 2)
    cut(recording, "b", 2, 3), cut(recording, "a1", 0, 1, whole)
    add_judgements(study, "clip,coder,label\na,p,anger\na,q,anger\na,r,fear\nb,p,fear\nb,q,anger\na1,p,fear\na1,r,fear")
    study.coders.filter(name="r").update(excluded_at="2020-01-01T00:00Z")
    address = f"/api/studies/{study.pk}/recordings/{recording.pk}"
    (file := tmp_path / "s01.eaf").write_bytes(api.get(f"{address}/segments.eaf").content)

    read = pympi.Elan.Eaf(str(file))
    round_name = study.rounds.get().name
    assert {name: [each[:3] for each in read.get_annotation_data_for_tier(name)] for name in read.tiers} == {
        "Final set": [(0, 2000, "<b>& ")],
        "Final set: notes": [(0, 2000, "a note")],
        "Final set (2)": [(1000, 3000, "late")],
        "Clips": [(0, 2000, "a"), (2000, 3000, "b")],
        "Consensus": [(0, 2000, "anger"), (2000, 3000, "tie: anger / fear")],
        "Clips, split 1": [(0, 1000, "a1")],
        "Consensus, split 1": [(0, 1000, "fear")],
        f"{round_name}: p": [(0, 1000, "fear"), (2000, 3000, "fear")],
        f"{round_name}: p (2)": [(0, 2000, "anger")],
        f"{round_name}: q": [(0, 2000, "anger"), (2000, 3000, "anger")],
    }
    assert "s01" in study.log.get(action="exported").detail
    back = api.post(
        f"{address}/layers/import/", {"file": SimpleUploadedFile("s01.eaf", file.read_bytes()), "tier": "Clips"}
    )
    assert (back.status_code, back.json()["segment_count"]) == (201, 2)
