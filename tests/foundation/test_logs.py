import io
import json
import logging

import pytest
from django.conf import settings
from django.core.handlers.base import BaseHandler
from django.test import Client

from benchmarks.routes import PARAMETER, address, routes
from foundation.jobs import enqueue, job_task
from foundation.jobs.running import run_next
from foundation.logs import Formatter
from foundation.secrets import new_secret

SECRET_PARAMETERS = {"code", "secret", "signature", "token", "uidb64"}
# Short and plain, so that no rule about the shape of a token can catch them.
IN_PATH, IN_QUERY, IN_HEADER, IN_BODY, IN_COOKIE = "walnut", "48213", "pecans", "almond", "cashew"


@pytest.fixture
def log(caplog):
    """All that would be written, at the most talkative level, in both forms."""
    for name in ("affectbench", "foundation"):
        caplog.set_level(logging.DEBUG, name)
    streams, root = {readable: io.StringIO() for readable in (False, True)}, logging.getLogger()
    handlers = [logging.StreamHandler(stream) for stream in streams.values()]
    for handler, readable in zip(handlers, streams, strict=True):
        handler.setFormatter(Formatter(readable=readable))
        root.addHandler(handler)

    def written():
        return [json.loads(line) for line in streams[False].getvalue().splitlines()], streams[True].getvalue()

    yield written
    for handler in handlers:
        root.removeHandler(handler)


def test_every_handler_uses_this_format():
    assert [handler["formatter"] for handler in settings.LOGGING["handlers"].values()] == ["discreet"]
    for name in ("django", "django.request", "django.server", "django.security", "_granian"):
        assert (logging.getLogger(name).handlers, logging.getLogger(name).propagate) == ([], True)


def test_an_error_on_a_route_with_secrets_logs_none(log, owner, monkeypatch):
    stored = new_secret()

    def failing(request, **arguments):
        try:
            raise ValueError(f"Key (secret)=({stored}) already exists.")
        except ValueError as error:
            quoted = [request.get_full_path(), arguments, request.GET, request.body, request.COOKIES]
            raise RuntimeError(f"{quoted} {request.headers['Authorization']}") from error

    monkeypatch.setattr(BaseHandler, "make_view_atomic", lambda self, view: failing)
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {IN_HEADER}"})
    client.force_login(owner)
    client.cookies["other"] = IN_COOKIE
    secret_routes = [route for route in routes() if SECRET_PARAMETERS & set(PARAMETER.findall(route))]
    assert len(secret_routes) >= 8
    for route in [*secret_routes, "api/coding/sync", "api/studies/"]:
        path = address(route, dict.fromkeys(SECRET_PARAMETERS, IN_PATH)) + f"?PROLIFIC_PID={IN_QUERY}"
        assert client.post(path, {"token": IN_BODY}, "application/json").status_code == 500
    assert client.get(f"/code/{IN_PATH}/mistyped?invitation={IN_QUERY}").status_code == 404

    entries, readable = log()
    written = readable + json.dumps([entry | {"process": 0} for entry in entries])
    for secret in (stored, IN_PATH, IN_QUERY, IN_HEADER, IN_BODY, IN_COOKIE, client.session.session_key):
        assert secret not in written
    errors = {entry["route"]: entry["error"] for entry in entries if "error" in entry}
    assert errors.keys() >= {f"/{route}" for route in secret_routes}
    assert "in failing" in errors["/api/studies/"]
    assert "ValueError: Key (secret)=([hidden]) already exists." in errors["/api/studies/"]


def test_a_request_is_named_by_its_route_and_ids(log, web, study):
    web.get(f"/studies/{study.pk}/clips/987/")
    [entry], readable = log()
    expected = {"route": "/studies/<int:study_id>/clips/<int:clip_id>/", "clip_id": 987, "status": 404, "level": "info"}
    assert expected.items() <= entry.items()
    assert "clip_id=987 status=404" in readable


def test_a_job_is_logged_from_start_to_end_without_the_password_of_a_service(log, db):
    @job_task("tests.log_an_error")
    def work(progress, *, url):
        raise RuntimeError(f"TransactionManagementError at {url}")

    job = enqueue("tests.log_an_error", {"url": "redis://:hazel@localhost/0"}, scope="tests", title="Failing")
    run_next()
    entries, readable = log()
    assert [(entry["job"], entry["level"], entry.get("state")) for entry in entries] == [
        (job.pk, "info", None),
        (job.pk, "error", None),
        (job.pk, "info", "queued"),
    ]
    assert entries[1]["error"].endswith("TransactionManagementError at redis://[hidden]@localhost/0")
    assert "hazel" not in readable
