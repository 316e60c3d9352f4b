"""Jobs that run in a thread of their own, with the heartbeat that other tests switch off."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from benchmarks.processes import wait_until
from foundation.jobs import enqueue, job_task, run_pending, running
from foundation.jobs.lease import release_leases
from foundation.models import Job

pytestmark = pytest.mark.django_db(transaction=True)
begun, may_end = threading.Semaphore(0), threading.Event()


@job_task("tests.slow")
def slow(progress):
    begun.release()
    while not may_end.wait(0.01):
        progress(0.5)
    return "Slowly."


@job_task("tests.quick")
def quick(progress):
    return "Quickly."


@contextmanager
def slow_job(monkeypatch, *, heartbeat_seconds):
    monkeypatch.setattr(running, "HEARTBEAT_SECONDS", heartbeat_seconds)
    may_end.clear()
    before = set(threading.enumerate())
    job = enqueue("tests.slow", {}, scope="tests", title="A slow job", queue="tests")

    def work():
        running.run_next()
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        attempt = pool.submit(work)
        try:
            assert begun.acquire(timeout=60)
            yield Job.objects.filter(pk=job.pk), attempt
        finally:
            may_end.set()
        attempt.result()
    for thread in set(threading.enumerate()) - before:
        if "renew_every" in thread.name:
            thread.join()


def test_the_heartbeat_shows_progress_and_extends_the_lease(monkeypatch):
    with slow_job(monkeypatch, heartbeat_seconds=0.01) as (row, _):
        first = row.get().due_at
        wait_until(row.filter(due_at__gt=first, progress=0.5).exists, "a heartbeat")
    assert row.values_list("state", "progress", "outcome").get() == ("done", 1, "Slowly.")


def test_a_living_job_is_not_taken_over_when_its_lease_runs_out_and_blocks_no_other(monkeypatch):
    with slow_job(monkeypatch, heartbeat_seconds=600) as (row, _):
        row.update(due_at=timezone.now())
        later = enqueue("tests.quick", {}, scope="tests", title="A quick job", queue="tests")
        run_pending()
        assert Job.objects.get(pk=later.pk).state == "done"
    assert row.values_list("state", "attempts").get() == ("done", 1)


def test_a_deleted_job_stops_working(monkeypatch):
    with slow_job(monkeypatch, heartbeat_seconds=0.01) as (row, attempt):
        row.delete()
        assert attempt.exception(timeout=60) is None


def test_a_job_that_is_handed_back_keeps_its_attempts(monkeypatch):
    with slow_job(monkeypatch, heartbeat_seconds=600) as (row, _):
        release_leases()
    assert row.values_list("state", "attempts").get() == ("queued", 0)


def test_an_ending_is_recorded_once_the_database_is_back(monkeypatch):
    job, update, refusals = enqueue("tests.quick", {}, scope="tests", title="A job"), QuerySet.update, [1, 2]
    busy = sqlite3.OperationalError("database is locked")
    busy.sqlite_errorcode = sqlite3.SQLITE_BUSY

    def update_unless_away(self, **fields):
        if fields.get("state") == "done" and refusals and refusals.pop():
            raise OperationalError from busy
        return update(self, **fields)

    monkeypatch.setattr(QuerySet, "update", update_unless_away)
    run_pending()
    job.refresh_from_db()
    assert (job.state, job.attempts, job.outcome, refusals) == ("done", 1, "Quickly.", [])
