import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.selectors import inputs_version
from evaluation.frames import read_frames
from evaluation.models import OutputUpload, Run, Score
from evaluation.services.runs import run_choose, run_delete
from evaluation.services.understanding import upload_read
from evaluation.services.uploads import outputs_upload, upload_change, upload_confirm, upload_discard
from foundation.errors import InputError
from foundation.jobs import run_pending
from tests.small_study import ALL_RIGHT, FRAMES, HALF_RIGHT, UNPROVED_SCALE, accuracy, add_clips, add_outputs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _clips(study):
    add_clips(study)


def test_frames_are_pooled_in_every_way(study):
    add_outputs(study, FRAMES)
    scores = {score.pooling: score for score in Score.objects.filter(clip__name="a")}
    assert {pooling: score.label for pooling, score in scores.items()} == {
        "odds": "anger",
        "mean": "fear",
        "peak": "anger",
        "vote": "fear",
    }
    anger, fear = 99 + 2 / 9, 1 / 99 + 18
    assert scores["odds"].confidence == scores["odds"].shares["anger"] == pytest.approx(anger / (anger + fear))
    assert accuracy(study) == 0.5
    assert accuracy(study, pooling="mean") == 0.25


def test_one_clips_frames_come_back_from_storage(study):
    upload = add_outputs(study, FRAMES)
    names, frames = read_frames(upload.frames_file, Score.objects.get(clip__name="b", pooling="odds").frames_offset)
    assert names == ["anger", "fear", "happiness"]
    assert frames["face"].tolist() == [True, False]
    np.testing.assert_allclose(frames["scores"][0], [0.1, 0.9, 0], rtol=1e-6)


def test_the_latest_run_counts_and_earlier_ones_stay(study):
    add_outputs(study, HALF_RIGHT)
    add_outputs(study, ALL_RIGHT, "second.csv", classifier="ALPHA")
    assert (study.classifiers.get().name, Run.objects.count(), accuracy(study)) == ("Alpha", 2, 1)


def test_the_same_files_again_change_nothing(study):
    add_outputs(study, HALF_RIGHT)
    version = inputs_version(study)
    assert add_outputs(study, HALF_RIGHT).state == "unchanged"
    assert (Run.objects.count(), inputs_version(study)) == (1, version)


def test_a_job_that_runs_twice_reads_once(study):
    upload = add_outputs(study, HALF_RIGHT)
    upload_read(upload.pk, print)
    assert (Run.objects.count(), Score.objects.count()) == (1, 4)


def test_one_bad_file_refuses_all_and_is_named(study):
    files = [("good.csv", HALF_RIGHT), ("bad.csv", "clip,label,confidence\na,anger,0.5\nb,fear,high\n")]
    upload = outputs_upload(study, [(name, io.BytesIO(text.encode())) for name, text in files])
    kept = [file["file"] for file in upload.files]
    run_pending()
    upload.refresh_from_db()
    assert upload.state == "refused"
    assert "bad.csv, row 3, column “confidence”" in upload.problem == upload.job.outcome
    assert not study.classifiers.exists()
    assert all(map(default_storage.exists, kept))
    with pytest.raises(InputError, match="without a problem"):
        upload_confirm(upload)
    upload_discard(upload)
    assert not any(map(default_storage.exists, kept))


def test_a_refusal_after_the_first_classifier_leaves_nothing(study):
    upload = add_outputs(study, "classifier,clip,label\nAlpha,a,anger\nPanel,a,fear\n")
    assert "another name" in upload.problem
    assert not study.classifiers.exists()


def test_an_unproved_scale_is_asked_for_once(study):
    upload = add_outputs(study, UNPROVED_SCALE)
    assert (upload.state, Run.objects.count()) == ("needs_scale", 0)
    upload_change(upload, scale="percent", confirm=True)
    run_pending()
    assert accuracy(study) == 0.5
    assert add_outputs(study, UNPROVED_SCALE).state == "unchanged"
    assert add_outputs(study, UNPROVED_SCALE, scale="log10-odds").state == "read"


def test_a_scale_that_does_not_fit_is_asked_for_again(study):
    upload = add_outputs(study, UNPROVED_SCALE)
    upload_change(upload, scale="probability", confirm=True)
    run_pending()
    upload.refresh_from_db()
    assert upload.state == "refused"
    assert "outside the probability scale" in upload.problem
    upload_change(upload, scale="percent", confirm=True)
    run_pending()
    assert Run.objects.count() == 1


def test_an_abandoned_upload_is_dropped_after_a_day(study):
    abandoned = outputs_upload(study, [("a.csv", io.BytesIO(b"x"))], last=False)
    OutputUpload.objects.update(created_at=timezone.now() - timedelta(days=2))
    assert [add_outputs(study, HALF_RIGHT)] == list(OutputUpload.objects.all())
    assert not default_storage.exists(abandoned.files[0]["file"])


def test_nothing_counts_until_it_is_confirmed(study):
    version = inputs_version(study)
    add_outputs(study, FRAMES, confirm=False)
    upload = add_outputs(study, FRAMES, confirm=False)
    assert list(OutputUpload.objects.all()) == [upload]
    assert (upload.state, study.classifiers.count(), inputs_version(study)) == ("ready", 0, version)
    assert [answer["label"] for answer in upload.understood[0]["first_answers"]] == ["anger", "fear"]
    for _ in range(2):
        upload_confirm(upload)
        run_pending()
    assert (Run.objects.count(), accuracy(study)) == (1, 0.5)


def test_a_changed_label_mapping_is_a_new_run_on_the_same_files(study):
    first = add_outputs(study, "clip,label\na,cross\nb,fear\n")
    second = upload_change(first, label_map={"cross": "anger"})
    run_pending()
    assert accuracy(study) == 0.25
    upload_confirm(second)
    run_pending()
    assert accuracy(study) == 0.5
    assert add_outputs(study, "clip,label\na,cross\nb,fear\n").state == "unchanged"
    run_choose(first.runs.get())
    assert accuracy(study) == 0.25
    run_delete(first.runs.get(), by=None)
    add_clips(study, "clip,emotion\ne,fear\n")
    assert accuracy(study) == 2 / 5


def test_a_confirmed_mapping_is_remembered_for_the_same_header(study):
    upload = add_outputs(study, "Reiz,Urteil\na,Wut\nb,fear\n")
    assert (upload.state, upload.table["columns"]) == ("needs_columns", ["Reiz", "Urteil"])
    upload_change(upload, columns={"clip": "Reiz", "label": "Urteil"}, label_map={"Wut": "anger"}, confirm=True)
    run_pending()
    add_outputs(study, "Reiz,Urteil\na,Wut\nb,Wut\n", "Beta.csv")
    assert (accuracy(study), accuracy(study, "Beta")) == (0.5, 0.25)
