import errno
import io
import sqlite3

import psycopg2.errors
import pytest
from botocore.exceptions import ClientError, EndpointConnectionError
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone

from foundation.jobs import enqueue, job_retry, job_task, run_pending
from foundation.jobs.running import MAX_ATTEMPTS
from foundation.keeping import kept_unless_failed
from foundation.models import Job
from foundation.outages import DATABASE_AWAY, DISK_FULL, SERVICE_AWAY, outage_of
from foundation.storage import store

troubles = []


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device", "/a/private/path")


def no_database(*_, **__):
    raise OperationalError from psycopg2.OperationalError("server closed the connection unexpectedly")


@job_task("tests.troubled")
def troubled(progress):
    if troubles:
        troubles.pop()()


def test_sqlite_is_known_to_be_full_by_its_own_error():
    database = sqlite3.connect(":memory:")
    database.executescript("CREATE TABLE t (x); PRAGMA max_page_count = 4")
    with pytest.raises(sqlite3.Error) as full:
        database.execute("INSERT INTO t VALUES (zeroblob(100000))")
    with pytest.raises(sqlite3.Error) as mistake:
        database.execute("SELECT * FROM missing")
    database.close()
    assert (outage_of(full.value), outage_of(mistake.value)) == (DISK_FULL, None)


@pytest.mark.parametrize(
    ("error", "outage"),
    [
        (psycopg2.errors.DiskFull(), DISK_FULL),
        (psycopg2.InterfaceError("connection already closed"), DATABASE_AWAY),
        (EndpointConnectionError(endpoint_url="http://127.0.0.1"), SERVICE_AWAY),
        (ClientError({"ResponseMetadata": {"HTTPStatusCode": 503}}, "PutObject"), SERVICE_AWAY),
        (ClientError({"ResponseMetadata": {"HTTPStatusCode": 507}}, "PutObject"), DISK_FULL),
        (ClientError({"ResponseMetadata": {"HTTPStatusCode": 403}}, "PutObject"), None),
        (psycopg2.errors.DeadlockDetected(), None),
        (psycopg2.errors.UniqueViolation(), None),
        (FileNotFoundError(errno.ENOENT, ""), None),
    ],
)
def test_only_outages_pass_for_outages(error, outage):
    assert outage_of(error) is outage


@pytest.mark.parametrize(
    "writer", ["annotation.services.uploads.store", "django.core.files.uploadedfile.tempfile.NamedTemporaryFile"]
)
def test_an_upload_to_a_full_disk_is_refused_until_there_is_room(api, study, monkeypatch, settings, writer):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 1
    api.raise_request_exception = False

    def send():
        return api.post(f"/api/studies/{study.pk}/clips/upload/", {"files": SimpleUploadedFile("a.csv", b"clip\na")})

    with monkeypatch.context() as full:
        full.setattr(writer, no_room)
        refused = send()
    assert (refused.status_code, refused.json(), Job.objects.count()) == (507, {"detail": str(DISK_FULL)}, 0)
    assert send().status_code == 202


def test_a_page_says_that_the_database_is_away_even_before_its_view(web, monkeypatch):
    web.raise_request_exception = False
    monkeypatch.setattr("django.contrib.auth.get_user", no_database)
    page = web.get("/", headers={"Accept": "text/html"})
    assert (page.status_code, page["Retry-After"]) == (503, "2")
    assert "<h1>The database is not answering</h1>" in page.text


def test_a_job_stops_on_a_full_disk_and_works_once_there_is_room(db):
    troubles[:] = [no_room] * MAX_ATTEMPTS
    job = enqueue("tests.troubled", {}, scope="tests", title="A job")
    for _ in range(MAX_ATTEMPTS):
        Job.objects.update(due_at=timezone.now())
        run_pending()
    job.refresh_from_db()
    assert (job.broke_down, job.outcome) == (True, str(DISK_FULL))
    job_retry(job)
    run_pending()
    assert Job.objects.get().state == "done"


def test_a_database_that_is_away_costs_a_job_no_attempt(db):
    troubles[:] = [no_database] * (MAX_ATTEMPTS + 1)
    enqueue("tests.troubled", {}, scope="tests", title="A job")
    run_pending()
    assert (Job.objects.values_list("state", "attempts").get(), troubles) == (("done", 1), [])


@pytest.mark.parametrize(("failure", "stays"), [(no_room, False), (no_database, True)])
def test_a_file_stays_where_its_commit_may_have_gone_through(failure, stays):
    name = store("tests", io.BytesIO(b"a video"))

    def commit():
        with kept_unless_failed() as keep:
            failure(keep(name))

    with pytest.raises((OSError, OperationalError)):
        commit()
    assert default_storage.exists(name) is stays
