import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.selectors import inputs_version
from evaluation.frames import read_frames
from evaluation.models import OutputUpload, Run, Score
from evaluation.services.uploads import outputs_upload, upload_read, upload_state_scale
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
    assert not any(map(default_storage.exists, kept))


def test_a_refusal_after_the_first_classifier_leaves_nothing(study):
    upload = add_outputs(study, "classifier,clip,label\nAlpha,a,anger\nPanel,a,fear\n")
    assert "another name" in upload.problem
    assert not study.classifiers.exists()


def test_an_unproved_scale_is_asked_for_once(study):
    upload = add_outputs(study, UNPROVED_SCALE)
    assert (upload.state, Run.objects.count()) == ("needs_scale", 0)
    upload_state_scale(upload, "percent")
    run_pending()
    assert accuracy(study) == 0.5
    assert add_outputs(study, UNPROVED_SCALE).state == "unchanged"
    assert add_outputs(study, UNPROVED_SCALE, scale="log10-odds").state == "read"
    with pytest.raises(InputError, match="not waiting"):
        upload_state_scale(upload, "probability")


def test_a_scale_that_does_not_fit_is_asked_for_again(study):
    upload = add_outputs(study, UNPROVED_SCALE)
    upload_state_scale(upload, "probability")
    run_pending()
    upload.refresh_from_db()
    assert upload.state == "needs_scale"
    assert "outside the probability scale" in upload.problem
    upload_state_scale(upload, "percent")
    run_pending()
    assert Run.objects.count() == 1


def test_an_abandoned_upload_is_dropped_after_a_day(study):
    abandoned = outputs_upload(study, [("a.csv", io.BytesIO(b"x"))], last=False)
    OutputUpload.objects.update(created_at=timezone.now() - timedelta(days=2))
    assert [add_outputs(study, HALF_RIGHT)] == list(OutputUpload.objects.all())
    assert not default_storage.exists(abandoned.files[0]["file"])
