import threading
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from foundation.errors import InputError
from foundation.jobs import VIDEO, broker, enqueue, job_retry, job_task, run_pending, sweep
from foundation.jobs.running import MAX_ATTEMPTS
from foundation.models import Job

pytestmark = pytest.mark.django_db
calls = []


@job_task("tests.scripted")
def scripted(progress, *, ending):
    calls.append(ending)
    if ending == "refuse":
        raise InputError("Add a label.", file="a.csv", row=3)
    if ending == "crash":
        raise ZeroDivisionError("/a/private/path")
    return "All well."


def start(ending, **options):
    calls.clear()
    return enqueue("tests.scripted", {"ending": ending}, scope="tests", title="A job", **options)


def after_running(job):
    run_pending()
    job.refresh_from_db()
    return job


def time_passes():
    Job.objects.update(due_at=timezone.now())


def test_a_job_runs_once_and_keeps_its_outcome():
    job = after_running(start("succeed"))
    run_pending()
    assert (job.state, job.outcome, job.progress, calls) == ("done", "All well.", 1, ["succeed"])


def test_a_job_vanishes_with_the_transaction_that_wanted_it():
    with transaction.atomic():
        start("succeed")
        transaction.set_rollback(True)
    run_pending()
    assert calls == []


def test_a_refusal_is_final_and_readable():
    job = after_running(start("refuse"))
    assert (job.state, job.outcome, len(calls)) == ("failed", "a.csv, row 3: Add a label.", 1)


def test_a_crash_is_tried_again_up_to_the_cap_and_then_by_hand():
    job = start("crash")
    for _ in range(MAX_ATTEMPTS + 2):
        after_running(job)
        time_passes()
    assert (job.state, len(calls)) == ("failed", MAX_ATTEMPTS)
    assert "private" not in job.outcome
    job_retry(job)
    after_running(job)
    assert len(calls) == MAX_ATTEMPTS + 1


def test_a_job_is_taken_over_only_once_its_lease_has_run_out():
    job = start("succeed")
    Job.objects.update(state="running", attempts=1, due_at=timezone.now() + timedelta(seconds=9))
    assert after_running(job).state == "running"
    time_passes()
    assert (after_running(job).state, job.attempts) == ("done", 2)


def test_a_job_that_keeps_killing_its_worker_stops():
    job = start("succeed")
    Job.objects.update(state="running", attempts=MAX_ATTEMPTS)
    assert (after_running(job).state, calls) == ("failed", [])


def test_queues_are_served_apart():
    start("succeed", queue=VIDEO)
    run_pending("default")
    assert calls == []


def test_a_task_that_this_version_lacks_blocks_no_queue():
    enqueue("tests.unknown", {}, scope="tests", title="From another version")
    assert after_running(start("succeed")).state == "done"


def test_the_sweep_sends_as_many_messages_as_are_missing(monkeypatch):
    for _ in range(3):
        start("succeed")
    start("succeed", queue=VIDEO)
    sent = []
    monkeypatch.setattr(sweep, "messages_waiting", lambda queue: 1)
    monkeypatch.setattr(sweep, "wake_worker", sent.append)
    sweep.sweep("default")
    assert sent == ["default"] * 2


def test_no_request_waits_for_a_hung_broker(monkeypatch, settings, django_capture_on_commit_callbacks):
    settings.REDIS_URL = "redis://127.0.0.1/never-asked"
    back, sent = threading.Event(), []
    monkeypatch.setattr(broker, "wake_worker", lambda queue: sent.append(back.wait(60)))
    with django_capture_on_commit_callbacks(execute=True):
        jobs = [start("succeed") for _ in range(10)]
    assert (len(jobs), sent) == (10, [])
    back.set()
