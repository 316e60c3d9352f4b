import json
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from django.test import Client

from affectbench.cli import main
from annotation.members.invitations import invitation_accept, invitation_create
from annotation.models import Layer, LogEntry, Role
from foundation.accounts.services import reset_link, sign_in_link_create
from foundation.models import User

NEW = {"new_password1": "eight other faces", "new_password2": "eight other faces"}


@pytest.fixture
def run(db):
    with patch("affectbench.startup.open_installation"):
        yield lambda *arguments: CliRunner().invoke(main, ["accounts", *map(str, arguments)]).output


def sets_a_password(link):
    client = Client()
    page = client.get(link.strip().removeprefix("http://127.0.0.1:8000"))
    return page.status_code == 302 and client.post(page.url, NEW).url == "/account/"


def test_a_printed_token_opens_the_api_until_its_account_is_deactivated(run, owner):
    client = Client(headers={"Authorization": f"Bearer {run('token', 'owner').strip()}"})
    assert client.get("/api/studies/").status_code == 200
    run("deactivate", "owner")
    assert client.get("/api/studies/").status_code == 401
    assert "is deactivated" in run("token", "owner")
    assert not owner.api_tokens.exists()


def test_adding_and_resetting_print_links_that_work_once(run):
    link = run("add", "second")
    assert [sets_a_password(link), sets_a_password(link)] == [True, False]
    assert sets_a_password(run("reset", "SECOND"))
    assert "is taken" in run("add", "Second")
    assert "no account named" in run("reset", "third")
    assert [line.split()[:2] for line in run("list").splitlines()[1:]] == [
        ["researcher", "active"],
        ["second", "active"],
    ]


def test_deactivating_ends_every_way_in_for_good(run, web, api, study, owner, outsider):
    links = [sign_in_link_create(owner), invitation_create(study, role=Role.OWNER, by=owner)[1]]
    reset = reset_link(User.objects.get(pk=owner.pk))
    assert f"appoint USERNAME {study.pk}" in run("deactivate", "owner")
    assert "deactivated" in run("list")
    assert "is deactivated" in run("reset", "owner")
    fresh = run("activate", "owner")
    assert [web.get("/").status_code, api.get("/api/studies/").status_code] == [302, 401]
    assert (Client().get(links[0]).url, Client().get(links[1]).status_code) == ("/sign-in/", 404)
    assert [sets_a_password(reset), sets_a_password(fresh)] == [False, True]


def test_only_a_whole_study_is_given_an_owner_and_only_an_active_one(run, study, outsider):
    run("deactivate", "outsider")
    assert "is deactivated" in run("appoint", "outsider", study.pk)
    study.memberships.all().delete()
    assert "being imported or deleted" in run("appoint", "owner", study.pk)
    assert not study.memberships.exists()


def test_an_account_is_exported_and_then_erased_without_its_work(run, study, owner):
    leaver = User.objects.create_user("leaver", "leaver@example.org")
    invitation_accept(invitation_create(study, role=Role.OWNER, by=owner)[0], leaver)
    study.recordings.create(name="s1").layers.create(kind=Layer.Kind.OWN, segmenter=leaver, name="leaver")
    study.memberships.filter(user=owner).delete()
    data = json.loads(run("export", "leaver"))
    assert (data["email"], data["studies"]) == ("leaver@example.org", [{"study": "Pilot", "role": "Owner"}])
    assert [entry["action"] for entry in data["log"]] == ["joined"]
    assert "only owner" in run("erase", "leaver", "--yes")
    run("appoint", "owner", study.pk)
    assert "is erased" in run("erase", "leaver", "--yes")
    assert [entry.action for entry in study.log.order_by("id")] == ["invited", "joined", "appointed", "removed"]
    assert Layer.objects.count() == 1
    assert "leaver" not in str([list(model.objects.values()) for model in (User, LogEntry, Layer)])
