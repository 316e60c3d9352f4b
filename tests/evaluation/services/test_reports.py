import pytest
from django.core.files.storage import default_storage
from django.db.models import F

from annotation.services.deletion import study_delete
from annotation.services.studies import study_touch
from evaluation.services import reports
from evaluation.services.reports import report_request, report_state
from foundation.errors import InputError
from foundation.jobs import run_pending
from foundation.models import Job
from tests.small_study import accuracy, fill, finished_report

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _filled(study):
    fill(study)


def waiting_jobs():
    return Job.objects.filter(state__in=Job.UNFINISHED).count()


def test_the_figures_are_those_worked_out_by_hand(study):
    assert [accuracy(study, source) for source in ("Alpha", "average coder", "panel")] == [0.5, 0.7, 0.5]
    assert finished_report(study).settings["seed"] == 0


def test_the_same_options_share_one_job(study):
    for options in (None, {"pooling": "odds", "seed": "0"}, {"condition": "posed"}):
        report_request(study, options)
        study_touch(study)
    assert waiting_jobs() == 1
    report_request(study, {"seed": 1})
    assert waiting_jobs() == 2


def test_an_answer_during_the_evaluation_leaves_the_report_out_of_date(study, monkeypatch):
    evaluate = reports.evaluate

    def interrupted(*arguments):
        study.coders.update(answered=F("answered") + 1)
        return evaluate(*arguments)

    monkeypatch.setattr(reports, "evaluate", interrupted)
    report_request(study)
    run_pending()
    state = report_state(study)
    assert state.latest
    assert not state.current
    assert waiting_jobs() == 0


def test_superseded_reports_are_pruned_with_their_files(study):
    made = []
    for _ in range(3):
        study_touch(study)
        made.append(finished_report(study))
    assert [default_storage.exists(report.file) for report in made] == [False, True, True]
    assert study.reports.count() == 2
    assert len({report.fingerprint for report in made}) == 1


def test_only_so_many_reports_wait(study):
    for seed in range(reports.MAX_WAITING):
        report_request(study, {"seed": seed})
    with pytest.raises(InputError, match="waiting already"):
        report_request(study, {"seed": 99})


def test_a_study_goes_with_its_runs_and_reports(study):
    report = finished_report(study)
    report_request(study, {"seed": 1})
    jobs = Job.objects.filter(scope=study.scope)
    assert jobs.exists()
    study_delete(study, confirmed_name=study.name)
    assert not default_storage.exists(report.file)
    assert not jobs.exists()
