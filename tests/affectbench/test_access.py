"""Every route and method, asked for by everyone who should not get in, with real objects behind the ids.

A new route needs a rule in one of the tables below. A new kind of id needs an object in `tests.furnished`.
"""

import re
from collections import defaultdict

import pytest
from django.db import transaction
from django.test import Client

from annotation.models import Invitation, Role
from benchmarks.routes import PARAMETER, address, routes
from evaluation.figures.pages import PAGES
from foundation.accounts.services import api_token_create
from foundation.models import User
from tests.furnished import furnish

METHODS = ("get", "post", "put", "patch", "delete")
ABSENT = {404, 405}
STUDY = "studies/<int:study_id>/"

# Routes outside a study, each with the reason why it may be reached without being a member.
OPEN_TO_ALL = {
    "healthz": "tells nothing",
    "readyz": "says only which parts work",
    "api/schema/": "describes the API",
    "sign-in/": "the way in",
    "sign-in/<str:secret>/": "the way in",
    "reset/": "answers alike whether or not an account exists",
    "reset/<str:uidb64>/<str:token>/": "needs the link's secret",
    "join/<slug:secret>/": "needs the invitation's secret",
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
    "imports/",
    "imports/<int:import_id>/dismiss/",
    "api/imports/",
    "api/imports/<int:import_id>/",
    "sign-out/",
    "account/",
    "account/email/<str:secret>/",
    "api/tokens/",
    "api/tokens/<int:token_id>/",
    "account/tokens/<int:token_id>/revoke/",
}

# Below a study a viewer reads and an editor writes. These differ, as pages and in the API: (to read, to write).
VIEWERS, EDITORS, OWNERS = (Role.VIEWER,) * 2, (Role.EDITOR,) * 2, (Role.OWNER,) * 2
USUAL_ROLES = (Role.VIEWER, Role.EDITOR)
ROLES = {
    **{f"{page.slug}/": VIEWERS for page in PAGES},  # posting to one only refreshes its report
    "report/": VIEWERS,
    "settings/": EDITORS,
    "delete/": (Role.VIEWER, Role.OWNER),
    "members/": OWNERS,
    "members/invitations/": OWNERS,
    "members/invitations/<int:member_invitation_id>/": OWNERS,
    "members/invitations/<int:member_invitation_id>/revoke/": OWNERS,
    "members/<int:member_id>/": OWNERS,
    "settings/log/": OWNERS,
    "log/": OWNERS,
    "archive/": OWNERS,
    "archive.zip": OWNERS,
    "jobs/<int:job_id>/columns/": EDITORS,
    "coders/search/": EDITORS,
    "rounds/new/": EDITORS,
    "rounds/column-values/": EDITORS,
    "rounds/clip-names/": EDITORS,
    "rounds/<int:round_id>/edit/": EDITORS,
    "rounds/<int:round_id>/payments.csv": EDITORS,
    "rounds/<int:round_id>/recruitment/": EDITORS,
    "rounds/<int:round_id>/invitations/": EDITORS,
    "rounds/self-annotation/new/": EDITORS,
    "rounds/self-annotation/<int:round_id>/edit/": EDITORS,
    "shares/": EDITORS,
    "shares/<int:share_id>/": EDITORS,
}
# The editor's pages, whose endpoints a viewer may read.
ROLES_OF_PAGE = {
    f"{STUDY}recordings/<int:recording_id>/layers/own/": EDITORS,
    f"{STUDY}recordings/<int:recording_id>/layers/final/": EDITORS,
}


def study_routes():
    return [route for route in routes() if STUDY in route]


def role_needed(route, method):
    if (route, method) == (f"api/{STUDY}", "delete"):
        return Role.OWNER
    read, write = ROLES_OF_PAGE.get(route) or ROLES.get(route.partition(STUDY)[2], USUAL_ROLES)
    return read if method == "get" else write


def client_of(user):
    client = Client(headers={"Authorization": f"Bearer {api_token_create(user, name='tests')[1]}"})
    client.force_login(user)
    return client


def status(client, method, route, values):
    """The body takes a request as far as looking up its objects. What the request changes is undone."""
    form = {"retry": ""} if "job_id" in route else {}
    body = ({"version": 0, "segments": []}, "application/json") if route.startswith("api/") else (form,)
    with transaction.atomic():
        response = getattr(client, method)(address(route, values), *(body if method in ("post", "put") else ()))
        transaction.set_rollback(True)
    assert "frame-ancestors" in response["Content-Security-Policy"], route
    return response.status_code


class Walk:
    def __init__(self, owner):
        self.owner, self.own, self.other = client_of(owner), furnish(owner, "Own"), furnish(owner, "Other")
        self.requests = [(route, method) for route in study_routes() for method in METHODS]
        # What the owner gets is the proof that a refusal is no accident.
        self.served = [request for request in self.requests if self.status(self.owner, *request) not in ABSENT]

    def status(self, client, route, method, **changed):
        return status(client, method, route, self.own.values_for(route) | changed)

    def member(self, role):
        user = User.objects.create_user(role.label)
        self.own.study.memberships.create(user=user, role=role)
        return client_of(user)


@pytest.fixture(scope="module")
def walk(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield Walk(User.objects.create_user("walker"))
        transaction.set_rollback(True)


def test_every_route_has_a_stated_rule():
    assert routes().keys() - set(study_routes()) == OPEN_TO_ALL.keys() | FOR_ANY_RESEARCHER
    for route, view in routes().items():
        assert STUDY not in route or hasattr(getattr(view, "cls", view), "read_role"), route
    assert ROLES.keys() <= {route.partition(STUDY)[2] for route in study_routes()}


@pytest.mark.django_db
class TestWalk:
    def test_the_owner_finds_something_at_every_route(self, walk):
        assert set(study_routes()) - {route for route, _ in walk.served} == set()

    @pytest.mark.parametrize("who", ["stranger", "coder", "subject"])
    def test_without_an_account_one_is_sent_to_sign_in(self, walk, who):
        client = {
            "stranger": Client(),
            "coder": Client(headers={"Authorization": f"Bearer {walk.own.coder.token}"}),
            "subject": Client(headers={"Authorization": f"Bearer {walk.own.subject_token}"}),
        }[who]
        requests = walk.served if who == "subject" else walk.requests
        for route, method in [*requests, *((route, method) for route in FOR_ANY_RESEARCHER for method in METHODS)]:
            response = getattr(client, method)(address(route, defaultdict(lambda: 1, walk.own.values_for(route))))
            refusal = (401, "") if route.startswith("api/") else (302, "/sign-in/")
            assert (response.status_code, response.get("Location", "").partition("?")[0]) == refusal, (route, method)

    def test_to_another_study_s_researcher_the_study_does_not_exist(self, walk, outsider):
        walk.other.study.memberships.create(user=outsider, role=Role.OWNER)
        client = client_of(outsider)
        assert [request for request in walk.requests if walk.status(client, *request) not in ABSENT] == []
        assert [study["name"] for study in client.get("/api/studies/").json()["results"]] == ["Other"]
        assert f'"/studies/{walk.own.study.pk}/' not in client.get("/").text

    def test_another_study_s_object_is_not_found_under_one_s_own_study(self, walk):
        found = [
            (route, method, name)
            for route, method in walk.served
            for name in PARAMETER.findall(route)
            if name.endswith("_id") and name != "study_id"
            if walk.status(walk.owner, route, method, **{name: walk.other.values_for(route)[name]}) != 404
        ]
        assert not found, "\n".join(map(str, found))

    def test_a_viewer_is_refused_just_what_the_rules_say(self, walk):
        client = walk.member(Role.VIEWER)
        refused = {request for request in walk.served if walk.status(client, *request) == 403}
        assert refused == {request for request in walk.served if role_needed(*request) > Role.VIEWER}

    def test_a_viewer_is_shown_no_link_that_would_let_them_do_more(self, walk):
        client, own = walk.member(Role.VIEWER), walk.own
        secrets = [own.round.code, own.values["secret"], *Invitation.objects.values_list("secret", flat=True)]
        for route in (route for route, method in walk.served if method == "get" and re.search("round|share", route)):
            shown = client.get(address(route, own.values_for(route))).getvalue().decode()
            assert not any(secret in shown for secret in secrets), route

    def test_nobody_revokes_another_s_token(self, walk, outsider):
        token = {"token_id": api_token_create(outsider, name="theirs")[0].pk}
        for route in (route for route in FOR_ANY_RESEARCHER if "token_id" in route):
            for method in METHODS:
                getattr(walk.owner, method)(address(route, token))
        assert outsider.api_tokens.count() == 1

    def test_an_editor_is_refused_what_is_the_owner_s(self, walk):
        client = walk.member(Role.EDITOR)
        owners = [request for request in walk.served if role_needed(*request) == Role.OWNER]
        assert {walk.status(client, *request) for request in owners} == {403}

    def test_only_a_coder_s_or_subject_s_own_token_opens_their_endpoints(self, walk):
        coder, subject = walk.own.coder.client, Client(headers={"Authorization": f"Bearer {walk.own.subject_token}"})
        others = {"needs a coder's token": subject, "needs a subject's link": coder}
        for route in (route for route, reason in OPEN_TO_ALL.items() if reason in others):
            path = address(route, walk.own.values_for(route))
            for client in (Client(), walk.owner, others[OPEN_TO_ALL[route]]):
                replies = [getattr(client, method)(path, {"events": []}, "application/json") for method in METHODS[1:]]
                assert {reply.status_code for reply in (client.get(path), *replies)} <= {401, *ABSENT}, route
        assert walk.own.coder.video(walk.own.values["number"]).status_code == 200
