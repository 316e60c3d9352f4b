from dataclasses import replace

import pytest
from django.core.files.storage import default_storage

from annotation.services.clips import clip_delete
from annotation.services.studies import scheme_of, study_update
from evaluation.models import Run, Score
from evaluation.services.reports import report_request, report_state
from evaluation.services.runs import run_delete, runs_request_refresh
from foundation.jobs import run_pending
from tests.small_study import ALL_RIGHT, FRAMES, HALF_RIGHT, accuracy, add_clips, add_outputs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _clips(study):
    add_clips(study)


def test_outputs_count_for_a_clip_that_is_added_later(study):
    first_frames = add_outputs(study, FRAMES).frames_file
    assert (Run.objects.get().summary["unmatched"], accuracy(study)) == (["e"], 2 / 4)
    add_clips(study, "clip,emotion\ne,happiness\n")
    assert accuracy(study) == 3 / 5
    assert Run.objects.get().summary["unmatched"] == []
    assert not default_storage.exists(first_frames)


def test_a_clip_that_is_deleted_and_added_again_gets_its_scores_back(study):
    add_outputs(study, ALL_RIGHT)
    clip_delete(study.clips.get(name="a"), by=None)
    add_clips(study)
    assert accuracy(study) == 1


def test_a_new_label_is_scored_from_the_kept_files(study):
    add_outputs(study, "clip,frame,anger,neutral\na,1,0.2,0.8\na,2,0.3,0.7\n")
    assert accuracy(study) == 0.25
    scheme = scheme_of(study)
    study_update(study, name=study.name, description="", scheme=replace(scheme, labels=[*scheme.labels, "neutral"]))
    assert accuracy(study) == 0
    assert set(Score.objects.values_list("label", flat=True)) == {"neutral"}


def test_a_change_that_leaves_clips_and_labels_alone_reads_nothing_again(study):
    add_outputs(study, HALF_RIGHT)
    before = list(Score.objects.values_list("id", flat=True))
    add_clips(study, "clip,emotion\nc,fear\n")
    runs_request_refresh(study)
    run_pending()
    assert accuracy(study) == 0.75
    assert list(Score.objects.values_list("id", flat=True)) == before


def test_a_run_that_no_longer_fits_stops_the_report_until_it_is_deleted(study):
    add_outputs(study, "clip,label\na,anger\n", "Narrow.csv")
    add_outputs(study, HALF_RIGHT)
    clip_delete(study.clips.get(name="a"), by=None)
    report_request(study)
    run_pending()
    assert "“Narrow” no longer fit" in report_state(study).job.outcome
    run_delete(Run.objects.get(classifier__name="Narrow"), by=None)
    assert study.log.filter(action="deleted").latest("id").detail == "A run of the classifier “Narrow”"
    assert accuracy(study) == 1 / 3


def test_deleting_a_run_brings_back_the_one_before(study):
    add_outputs(study, HALF_RIGHT)
    upload = add_outputs(study, FRAMES.replace("0.99,0.01", "0.01,0.99"))
    assert accuracy(study) == 0.25
    run_delete(upload.runs.get(), by=None)
    assert accuracy(study) == 0.5
    assert not any(map(default_storage.exists, [upload.frames_file, upload.files[0]["file"]]))


def test_a_deleted_classifier_stays_deleted_and_others_keep_their_colour(study):
    add_outputs(study, "classifier,clip,label\nAlpha,a,anger\nBeta,a,anger\n")
    run_delete(Run.objects.get(classifier__name="Alpha"), by=None)
    add_clips(study, "clip,emotion\ne,fear\n")
    assert accuracy(study, "Beta") == 1 / 5
    assert list(study.classifiers.values_list("name", "colour_slot")) == [("Beta", 1)]
