import io
import zipfile

import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from annotation.coding.joining import coder_withdraw
from annotation.models import Coder, Invitation, Study, Trial, Upload
from annotation.rounds.progress import progress_of
from annotation.selectors import inputs_version
from annotation.services import leftovers
from annotation.services.coders import coder_erase, coder_set_excluded
from annotation.services.uploads import upload_create
from evaluation.services import reports
from foundation.jobs import job_retry, run_pending
from foundation.models import Job
from foundation.storage import store
from tests.coder_client import CoderClient, event
from tests.small_study import accuracy, add_judgements, fill, finished_report, import_table
from tests.study_content import stored_files

pytestmark = pytest.mark.django_db(transaction=True)


def holding(marker):
    """The files of the data folder, or of the bucket, that hold it, packed or not."""

    def unpacked(data):
        yield data
        if data.startswith(b"PK\3\4") and zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for member in archive.namelist():
                    yield from unpacked(archive.read(member))

    # Closing a file drops all of this process's locks on it, so no second connection may be open meanwhile.
    files = [(path.name, path.read_bytes()) for path in settings.HOME.rglob("*") if path.is_file()]
    if settings.S3:
        scopes = [study.scope for study in Study.objects.all()]
        files += [(name, default_storage.open(name).read()) for scope in scopes for name in stored_files(scope)]
    return {name for name, content in files if any(marker.encode() in data for data in unpacked(content))}


def send(study, kind, text, name="table.csv"):
    return upload_create(study, kind, name, io.BytesIO(text.encode()))


def test_no_byte_of_a_withdrawn_coder_stays_in_the_data_folder(study, owner, open_round):
    round_ = open_round(2, quota=2, other_text="optional")
    CoderClient(round_).judge_all()
    leaver = CoderClient(round_)
    leaver.sync(event("answer", leaver.view(), label=study.escape, other_text="zq7marker text"))
    Coder.objects.filter(pk=leaver.row.pk).update(participant_id="zq7marker-id", attributes={"job": "zq7marker job"})
    Invitation.objects.create(round=round_, name="zq7marker name", coder=leaver.row)
    coder = leaver.row
    for excluded in (True, False):
        coder_set_excluded(coder, excluded=excluded, by=owner, reason="They told me zq7marker things")
    finished_report(study)
    failed = send(study, Upload.Kind.JUDGEMENTS, f"clip,coder,label\nc0,{coder.name},zq7marker\n")
    run_pending()
    send(study, Upload.Kind.CODERS, f"coder,job\n{coder.name},zq7marker\n", f"{coder.name}.csv")
    version = inputs_version(study)
    assert len(holding("zq7marker")) >= 2

    coder_withdraw(leaver.token)

    assert holding("zq7marker") == holding(coder.name) == set()
    assert inputs_version(study) != version
    assert (study.reports.count(), Invitation.objects.count(), Trial.objects.filter(coder=coder.pk).count()) == (
        0,
        0,
        0,
    )
    assert list(round_.coverage.values_list("taken", flat=True)) == [1, 1]
    assert leaver.post().status_code == 401
    assert list(study.log.order_by("id").values_list("action", flat=True)) == ["excluded", "reinstated", "withdrew"]
    job_retry(failed)
    run_pending()
    failed.refresh_from_db()
    assert (failed.state, "Upload it again" in failed.outcome) == (Job.State.FAILED, True)
    CoderClient(round_).judge_all()
    assert progress_of(round_).clips_complete == 2


def test_an_imported_coder_is_erased_from_a_crowded_database(api, study):
    fill(study)
    names = [f"{index * 7919 % 3000}-zq8" for index in range(3000)]
    import_table(study, Upload.Kind.CODERS, "coder,note\n" + "".join(f"x{name},of x{name}\n" for name in names))
    leavers = [f"x{name}" for name in names[::300]]
    for name in leavers:
        send(study, Upload.Kind.JUDGEMENTS, f"clip,coder,label\na,{name},fear\n", f"{name}.csv")
    run_pending()
    finished_report(study)
    for coder in study.coders.filter(name__in=leavers):
        response = api.post(f"/api/studies/{study.pk}/coders/{coder.pk}/erase/", {"reason": f"{coder.name} asked"})
        assert response.status_code == 204
    run_pending()
    assert [name for name in leavers if holding(name)] == []
    assert connection.vendor != "sqlite" or holding(f"x{names[1]}")
    assert accuracy(study, "average coder") == 0.7


def test_a_report_that_is_being_computed_is_not_kept(study, monkeypatch):
    fill(study)
    add_judgements(study, "clip,coder,label\na,zq9marker,fear\n")
    evaluate = reports.evaluate

    def erase_meanwhile(*inputs):
        coder_erase(study.coders.get(name="zq9marker"))
        return evaluate(*inputs)

    monkeypatch.setattr(reports, "evaluate", erase_meanwhile)
    reports.report_request(study)
    run_pending()
    assert (study.reports.count(), holding("zq9marker")) == (0, set())
    assert not stored_files(f"{study.scope}/reports")


def test_erasing_twice_is_logged_once(study):
    fill(study)
    first, second = (study.coders.get(name="p") for _ in range(2))
    coder_erase(first)
    coder_erase(second)
    assert (study.log.count(), study.coders.count()) == (1, 2)


def test_a_table_that_a_killed_process_left_goes_too_and_an_arriving_one_stays(study):
    left, arriving = (store(f"{study.scope}/uploads", io.BytesIO(b"clip,coder,label")) for _ in range(2))
    coder_erase(study.coders.create(name="leaver"))
    study.uploads.create(kind=Upload.Kind.VIDEO, name="a.mp4", file=arriving)
    Job.objects.filter(task=leftovers.TASK).update(due_at=timezone.now())
    run_pending()
    assert (default_storage.exists(left), default_storage.exists(arriving)) == (False, True)
