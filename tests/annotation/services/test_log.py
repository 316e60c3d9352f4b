"""What leaves a study, or is removed from it, is logged with who did it."""

import csv
import io

import pytest
from django.db import transaction
from django.test import Client

from benchmarks.routes import address, routes
from foundation.accounts.services import api_token_create
from foundation.jobs import run_pending
from foundation.models import User
from tests.furnished import furnish

SHOWN_IN_PAGES = ("text/html", "application/json", "video/", "image/jpeg", "application/octet-stream")
SUBJECT = "rounds/self-annotation/<round_id>/subjects/<subject_id>/"


@pytest.fixture(scope="module")
def place(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        user = User.objects.create_user("keeper")
        client = Client(headers={"Authorization": f"Bearer {api_token_create(user, name='tests')[1]}"})
        client.force_login(user)
        yield client, furnish(user, "Own")
        transaction.set_rollback(True)


@pytest.fixture
def ask(place, db):
    """Gives the response, and the log's new entries."""
    client, furnished = place

    def request(method, route, body=None):
        before = list(furnished.study.log.values_list("id", flat=True))
        sent = [body or {}, "application/json"] if method == "post" else []
        response = getattr(client, method)(address(route, furnished.values_for(route)), *sent)
        entries = furnished.study.log.exclude(id__in=before)
        return response, list(entries.values_list("user__username", "action"))

    return request


def test_every_route_that_gives_a_file_logs_it_once(ask, place, monkeypatch):
    monkeypatch.setattr("evaluation.publishing.services.report_document", lambda *_, **__: "<p>Drawing is slow</p>")
    query = f"?report={place[1].study.reports.latest('id').pk}"
    ask("get", f"studies/<study_id>/report.html{query}")
    run_pending()
    files = []
    for route in (route for route in routes() if "<int:study_id>" in route):
        response, entries = ask("get", route + query)
        is_data = response.status_code == 200 and not response["Content-Type"].startswith(SHOWN_IN_PAGES)
        if is_data or response.get("Content-Disposition", "").startswith("attachment"):
            assert entries == [("keeper", "exported")], route
            files.append(route)
    for ending in ("words.csv", "labels.csv", "payments.csv", "judgements.csv", "report.html", ".eaf", "<slug:kind>"):
        assert {route.startswith("api/") for route in files if route.endswith(ending)} == {True, False}, ending


@pytest.mark.parametrize("route", ["judgements/", "coders/", "clips/<clip_id>/video.mp4"])
def test_reading_people_s_data_through_the_api_is_logged_once_an_hour(ask, route):
    assert [ask("get", f"api/studies/<study_id>/{route}")[1] for _ in range(2)] == [[("keeper", "exported")], []]


@pytest.mark.parametrize(
    ("method", "route", "body", "action"),
    [
        ("post", "coders/<coder_id>/exclude/", {"reason": "Too fast"}, "excluded"),
        ("post", "coders/<coder_id>/erase/", {}, "erased"),
        ("post", "coders/<coder_id>/resume-link/", {}, "shared"),
        ("post", "rounds/<round_id>/invitations/", {"names": ["Expert"]}, "invited"),
        ("delete", "rounds/<round_id>/invitations/<invitation_id>/", None, "revoked"),
        ("post", f"{SUBJECT}link/", {}, "shared"),
        ("delete", f"{SUBJECT}link/", None, "revoked"),
        ("delete", SUBJECT, None, "erased"),
        ("delete", "judgements/imports/<round_id>/", None, "deleted"),
        ("delete", "recordings/<recording_id>/?confirmed_name=session", None, "deleted"),
        ("delete", "members/invitations/<member_invitation_id>/", None, "revoked"),
    ],
)
def test_it_says_who_did_it(ask, method, route, body, action):
    response, entries = ask(method, f"api/studies/<study_id>/{route}", body)
    assert entries == [("keeper", action)], response.text


def test_opening_and_deleting_a_round_are_logged(ask):
    round_ = "studies/<study_id>/rounds/<round_id>/"
    opening = [("post", f"{start}{round_}{step}/") for start in ("", "api/") for step in ("close", "open")]
    steps = [*opening, opening[0], ("delete", f"api/{round_}?name=Main")]
    assert [action for step in steps for _, action in ask(*step)[1]] == ["shared", "shared", "deleted"]


def test_an_exclusion_by_an_imported_table_names_its_uploader(ask, place):
    client, furnished = place
    table = io.BytesIO(b"clip,coder,label,excluded\na,newcomer,anger,true\n")
    table.name = "more.csv"
    client.post(f"/api/studies/{furnished.study.pk}/judgements/upload/", {"files": [table]})
    run_pending()
    assert furnished.study.log.get(action="excluded").user.username == "keeper"


def test_a_coder_s_rows_are_found_from_their_invitation_s_name(ask, place):
    furnished = place[1]
    furnished.round.invitations.update(coder=furnished.coder.row)
    [found] = ask("post", "api/studies/<study_id>/coders/search/", {"identity": "Guest"})[0].json()
    for table in ("judgements", "coders"):
        text = ask("get", f"studies/<study_id>/{table}.csv")[0].getvalue().decode("utf-8-sig")
        assert [row["coder"] for row in csv.DictReader(io.StringIO(text))].count(found["name"]) == 1


def test_deleting_a_layer_is_logged(api, study, owner):
    recording = study.recordings.create(name="s1", video="s1.mp4", duration_s=10)
    layer = recording.layers.create(kind="imported", name="From ELAN")
    assert api.delete(f"/api/studies/{study.pk}/recordings/{recording.pk}/layers/{layer.pk}/").status_code == 204
    assert study.log.get(action="deleted", user=owner).detail == "The layer “From ELAN” of “s1”"
