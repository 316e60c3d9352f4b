"""Every route, asked for by everyone who should not get in."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotation.models import Role
from evaluation.figures.pages import PAGES
from foundation.accounts.services import api_token_create

METHODS = ("get", "post", "put", "patch", "delete")
# Routes outside a study, each with the reason why it may be reached without being a member.
OPEN_TO_ALL = {
    "healthz": "tells nothing",
    "readyz": "says only which parts work",
    "api/schema/": "describes the API",
    "sign-in/": "the way in",
    "sign-in/<str:secret>/": "the way in",
    "code/<slug:code>/": "needs the round's secret",
    "api/coding/rounds/<slug:code>/join": "needs the round's secret",
    "api/coding/rounds/<slug:code>/resume": "needs a one-time secret",
    "api/coding/step": "needs a coder's token",
    "api/coding/withdraw": "needs a coder's token",
    "api/coding/practice/<int:number>/video": "needs a coder's token",
    "api/coding/check/<int:squares>/<int:beeps>": "a generated test picture",
    "api/coding/sync": "needs a coder's token",
    "api/coding/trials/<int:number>/video": "needs a coder's token",
    "api/self-annotation/rounds/<slug:code>/join": "needs a subject's link",
    "api/self-annotation/sync": "needs a subject's link",
    "api/self-annotation/withdraw": "needs a subject's link",
    "api/self-annotation/videos/<str:signature>": "needs a fresh signature, from a link that still works",
    "shared/<slug:secret>/": "needs the link's secret, and shows no video, clip or coder",
    "charts/<str:wanted>/vega.js": "a public library",
}
FOR_ANY_RESEARCHER = {
    "",
    "studies/new/",
    "api/studies/",
    "sign-out/",
    "account/",
    "account/tokens/<int:token_id>/revoke/",
}
RESULT_PAGES = {page.slug for page in PAGES}  # posting to one only refreshes its report


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def study_routes():
    return [route for route in routes() if "<int:study_id>" in route]


def statuses(client, route, study, methods=METHODS):
    address = "/" + re.sub(r"<[^>]+>", "1", route.replace("<int:study_id>", str(study.pk)))
    return {getattr(client, method)(address).status_code for method in methods}


def client_of(user):
    client = Client(headers={"Authorization": f"Bearer {api_token_create(user, name='tests')[1]}"})
    client.force_login(user)
    return client


def test_every_route_has_a_stated_rule():
    assert set(routes()) - set(study_routes()) == OPEN_TO_ALL.keys() | FOR_ANY_RESEARCHER


def test_a_stranger_is_sent_to_sign_in(study, client):
    for route in [*study_routes(), *FOR_ANY_RESEARCHER]:
        assert statuses(client, route, study) == ({401} if route.startswith("api/") else {302}), route


def test_to_another_researcher_the_study_does_not_exist(study, outsider):
    client = client_of(outsider)
    for route in study_routes():
        assert statuses(client, route, study) <= {404, 405}, route
    assert "Pilot" not in client.get("/").text + client.get("/api/studies/").text


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_viewer_changes_nothing(study, outsider, method):
    study.memberships.create(user=outsider, role=Role.VIEWER)
    client = client_of(outsider)
    for route in study_routes():
        if route.split("/")[2] not in RESULT_PAGES and not (method == "post" and route.endswith("/report/")):
            assert statuses(client, route, study, [method]) <= {403, 405}, route
