import io
from unittest import mock

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from affectbench.transfer.models import StudyImport
from annotation.services import deletion
from evaluation.selectors import runs_of
from evaluation.services import reports
from evaluation.services.comparisons import compare_runs
from evaluation.services.runs import runs_refresh
from foundation.jobs import run_pending
from foundation.models import Job
from foundation.storage import store
from tests.archives import imported
from tests.small_study import FRAMES, add_outputs
from tests.study_content import stored_files
from tests.whole_study import NAME, whole_study

pytestmark = pytest.mark.usefixtures("empty_storage")


def row_counts():
    configs = map(apps.get_app_config, ("annotation", "evaluation", "transfer"))
    models = [model for config in configs for model in config.get_models(include_auto_created=True)]
    return {model.__name__: model.objects.count() for model in models if model is not StudyImport}


def run_what_is_planned():
    Job.objects.filter(task="annotation.purge_study").update(due_at=timezone.now())
    run_pending()


def test_a_study_with_everything_goes_and_another_stays(api, web, owner):
    imported(api)
    rows, files = row_counts(), stored_files()
    study = whole_study(owner)
    add_outputs(study, FRAMES)
    study.refresh_from_db()
    runs_refresh(study)
    compare_runs(study, *runs_of(study).filter(classifier__name="Alpha"))
    api.post(f"/api/studies/{study.pk}/archive/")
    run_pending()
    assert [name for name, count in row_counts().items() if count == rows[name]] == []
    shared = f"/shared/{study.shares.get().secret}/"

    web.post(f"/studies/{study.pk}/delete/", {"confirmed_name": "Simulated"})
    assert Client().get(shared).status_code == 200

    evaluate = reports.evaluate

    def delete_while_a_job_runs(*arguments):
        assert web.post(f"/studies/{study.pk}/delete/", {"confirmed_name": NAME}).url == "/"
        assert stored_files(study.scope) == set()
        return evaluate(*arguments)

    reports.report_request(study, {"seed": 7})
    with mock.patch.object(reports, "evaluate", delete_while_a_job_runs):
        run_pending()
    assert row_counts() == rows
    assert stored_files() == files
    assert not Job.objects.filter(scope=study.scope).exists()
    assert Client().get(shared).status_code == 404

    store(f"{study.scope}/clips", io.BytesIO(b"from a conversion that was then killed"))
    run_what_is_planned()
    assert stored_files(study.scope) == set()


def test_a_deletion_that_was_killed_is_finished_by_a_job(api):
    study = imported(api)
    with mock.patch.object(deletion, "study_purge", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        deletion.study_delete(study, confirmed_name=NAME)
    assert api.get(f"/api/studies/{study.pk}/").status_code == 404
    run_what_is_planned()
    assert (set(row_counts().values()), stored_files(study.scope)) == ({0}, set())


def test_a_large_study_loses_its_files_at_once_and_its_rows_to_a_job(api):
    study = imported(api)
    with mock.patch.object(deletion, "MOST_ROWS_AT_ONCE", 5):
        assert api.delete(f"/api/studies/{study.pk}/?name={NAME}").status_code == 204
    assert (stored_files(study.scope), api.get("/api/studies/").json()["results"]) == (set(), [])
    assert row_counts()["Judgement"]
    run_pending()
    assert set(row_counts().values()) == {0}
