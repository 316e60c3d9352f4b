import errno
import io
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone
from playwright.sync_api import expect

from annotation.models import Clip
from annotation.services import leftovers
from evaluation.services.reports import report_request
from foundation.jobs import QUEUES, REPORTS, enqueue, run_pending
from foundation.jobs.presence import mark_present
from foundation.models import Job
from foundation.outages import DISK_FULL
from foundation.storage import store
from tests.uploading import upload


@pytest.fixture(autouse=True)
def no_workers(settings, tmp_path):
    settings.REDIS_URL, settings.HOME = "", tmp_path


def job(study, title, **fields):
    made = enqueue("annotation.check_coders", {"study_id": study.pk}, scope=study.scope, title=title)
    Job.objects.filter(pk=made.pk).update(**fields)
    return made


def killed_after_its_commit(done):
    Job.objects.filter(pk=done["id"]).update(state="running", due_at=timezone.now())
    run_pending()
    return Job.objects.get(pk=done["id"])


def test_the_page_lists_each_state_and_retries(study, researcher, monkeypatch):
    job(study, "Importing clips.csv", state="done", outcome="clips.csv: added 937 clips.")
    job(study, "Importing <b>.csv", state="failed", attempts=1, outcome="Row 3: Add a label.")
    job(study, "Converting a.avi", state="running", progress=0.42)
    job(study, "Converting b.avi", state="queued")
    broken = job(study, "Converting c.avi", state="failed", attempts=4, outcome=str(DISK_FULL))
    monkeypatch.setattr("foundation.jobs.presence.PRESENT_SECONDS", 3600)
    researcher.goto(f"/studies/{study.pk}/jobs/")
    expect(researcher.get_by_text("No worker is running.")).to_be_visible()
    mark_present(QUEUES)
    expect(researcher.locator("td:nth-child(2)")).to_have_text(["42%", "Failed", "Failed", "Waiting", "Done"])
    expect(researcher.get_by_text("No worker is running")).to_have_count(0)
    researcher.get_by_role("button", name="Try again").press("Enter")
    expect(researcher.locator("td:nth-child(2)")).to_have_text(["42%", "Failed", "Waiting", "Waiting", "Done"])
    assert Job.objects.get(pk=broken.pk).attempts == 0


def test_a_part_that_reloads_itself_names_an_outage_and_carries_on(study, researcher, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    job(study, "Importing clips.csv", state="done", outcome="Added a clip.\nLeft out a row.")
    with monkeypatch.context() as full:
        full.setattr("annotation.views.activity._activity", no_room)
        researcher.goto(f"/studies/{study.pk}/clips/")
        expect(researcher.get_by_text(str(DISK_FULL))).to_be_visible()
    expect(researcher.get_by_text("Left out a row.")).to_be_visible()
    expect(researcher.get_by_text(str(DISK_FULL))).to_have_count(0)


def test_a_part_says_when_the_server_is_away_or_one_is_signed_out(study, researcher):
    job(study, "Importing clips.csv", state="queued")
    researcher.goto(f"/studies/{study.pk}/clips/")
    expect(researcher.get_by_text("Importing clips.csv")).to_be_visible()
    researcher.route("**/activity/**", lambda request: request.abort())
    expect(researcher.get_by_role("alert")).to_contain_text("cannot be reached")
    researcher.context.clear_cookies()
    researcher.unroute("**/activity/**")
    expect(researcher.get_by_role("alert")).to_contain_text("You are signed out")
    expect(researcher.get_by_label("Password")).to_have_count(0)


def test_other_pages_say_when_a_job_has_no_worker(study, web):
    job(study, "Importing clips.csv", due_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is running" in web.get(f"/studies/{study.pk}/activity/").text
    mark_present(QUEUES)
    assert "No worker is running" not in web.get(f"/studies/{study.pk}/activity/").text


def test_a_report_does_not_wait_behind_an_import(study, api):
    upload(api, study, "judgements", {"a.csv": "clip,coder,label\na,1,fear\na,2,fear\nb,1,anger\nb,2,fear"})
    earlier = job(study, "Importing a long table", state="queued")
    report_request(study)
    run_pending(REPORTS)
    assert (report_request(study).current, Job.objects.get(pk=earlier.pk).state) == (True, "queued")


def test_an_import_that_is_killed_after_its_commit_keeps_its_warnings(study, api):
    (done,) = upload(api, study, "clips", {"clips.csv": "clip\na"})
    again = killed_after_its_commit(done)
    assert "No clip has an intended label" in again.outcome
    assert (again.state, again.attempts, again.outcome, study.clips.count()) == ("done", 2, done["outcome"], 1)


@pytest.mark.parametrize("in_its_lifetime", [True, False])
def test_only_what_an_interrupted_job_may_have_left_is_removed(study, api, monkeypatch, in_its_lifetime):
    (done,) = upload(api, study, "clips", {"clips.csv": "clip\na"})
    used, left = (store(f"{study.scope}/clips", io.BytesIO(b"a video")) for _ in range(2))
    Clip.objects.update(video=used)
    if not in_its_lifetime:
        monkeypatch.setattr(leftovers, "MARGIN", -timedelta(hours=1))
    killed_after_its_commit(done)
    assert default_storage.exists(left)
    Job.objects.filter(task=leftovers.TASK).update(due_at=timezone.now())
    run_pending()
    assert (default_storage.exists(used), default_storage.exists(left)) == (True, not in_its_lifetime)
