import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from annotation.members.invitations import invitation_accept, invitation_create
from annotation.members.services import member_remove, member_set_role
from annotation.models import MemberInvitation, Role
from foundation.accounts.services import user_build, user_deactivate
from foundation.errors import InputError
from foundation.models import SignInLink, User

PASSWORD = "seven drawn faces"
NEWCOMER = {"username": "second", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def members(study):
    return f"/api/studies/{study.pk}/members/"


@pytest.fixture
def invited(api, members):
    return api.post(f"{members}invitations/", {"role": Role.VIEWER, "note": "A colleague"}).json()


def test_an_account_joins_by_a_post_and_each_change_is_logged(api, members, study, invited, outsider, client):
    client.force_login(outsider)
    assert "Join as outsider" in client.get(invited["link"]).text
    assert invited["link"].split("/")[-2] not in str(MemberInvitation.objects.values()) + api.get(members).text
    assert [each["note"] for each in api.get(f"{members}invitations/").json()["results"]] == ["A colleague"]
    assert client.post(invited["link"]).url == f"/studies/{study.pk}/"
    joined = api.get(members).json()["results"][1]
    assert (joined["username"], joined["role"], SignInLink.objects.count()) == ("outsider", Role.VIEWER, 0)
    assert api.put(f"{members}{joined['id']}/", {"role": Role.EDITOR}).json()["role"] == Role.EDITOR
    assert api.delete(f"{members}{joined['id']}/").status_code == 204
    assert client.post(invited["link"]).status_code == 404
    assert list(study.log.order_by("id").values_list("user__username", "action", "detail")) == [
        ("owner", "invited", f"Invitation {invited['id']}, for a new viewer"),
        ("outsider", "joined", "Member outsider, as viewer"),
        ("owner", "changed", "Member outsider, as editor"),
        ("owner", "removed", "Member outsider, as editor"),
    ]


@pytest.mark.parametrize("ending", ["revoked", "expired", "inviter demoted", "inviter removed"])
def test_an_ended_invitation_lets_nobody_in(api, members, study, invited, owner, outsider, client, ending):
    own = study.memberships.get()
    study.memberships.create(user=outsider, role=Role.OWNER)
    {
        "revoked": lambda: api.delete(f"{members}invitations/{invited['id']}/"),
        "expired": lambda: MemberInvitation.objects.update(expires_at=timezone.now()),
        "inviter demoted": lambda: member_set_role(own, role=Role.EDITOR, by=outsider),
        "inviter removed": lambda: member_remove(own, by=outsider),
    }[ending]()
    reply = client.post(invited["link"], NEWCOMER)
    assert (reply.status_code, "Pilot" in reply.text, User.objects.count()) == (404, False, 2)


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ({"username": "OUTSIDER"}, "is taken"),
        ({"username": "two words"}, "no spaces"),
        ({"password1": "short", "password2": "short"}, "too short"),
        ({"password2": "another one altogether"}, "match"),
    ],
)
def test_a_refused_account_leaves_the_link_unused(invited, outsider, client, typed, refusal):
    assert refusal in client.post(invited["link"], NEWCOMER | typed).text
    assert (User.objects.count(), MemberInvitation.objects.count()) == (2, 1)


def test_a_member_s_post_changes_no_role_and_uses_nothing_up(web, study, invited):
    assert "already a member" in web.post(invited["link"]).text
    assert (study.memberships.get().role, MemberInvitation.objects.count()) == (Role.OWNER, 1)


def test_a_post_from_another_site_does_not_join(invited):
    assert Client(enforce_csrf_checks=True).post(invited["link"], NEWCOMER).status_code == 403


def test_of_two_who_both_found_the_link_open_only_one_gets_an_account(study, owner):
    invitation, _ = invitation_create(study, role=Role.EDITOR, by=owner)
    first, second = user_build("first"), user_build("second")
    invitation_accept(invitation, first)
    with pytest.raises(InputError, match="already used"):
        invitation_accept(invitation, second)
    assert User.objects.count() == 2


def test_a_newcomer_s_address_waits_for_its_confirmation(invited, client, settings, mailoutbox):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", "http://lab.example.org"
    client.post(invited["link"], NEWCOMER | {"email": "second@example.org"})
    assert (mailoutbox[0].to, User.objects.get(username="second").email) == (["second@example.org"], "")


def test_the_last_owner_stays(api, members, study, outsider):
    own = f"{members}{study.memberships.get().pk}/"
    assert [api.delete(own).status_code, api.put(own, {"role": Role.EDITOR}).status_code] == [400, 400]
    study.memberships.create(user=outsider, role=Role.OWNER)
    assert api.put(own, {"role": Role.EDITOR}).status_code == 200
    assert [api.get(members).status_code, api.put(own, {"role": Role.OWNER}).status_code] == [403, 403]


def test_neither_a_deactivated_owner_nor_a_stale_role_lets_the_last_one_go(study, owner, outsider):
    own, stale = study.memberships.get(), study.memberships.create(user=outsider, role=Role.VIEWER)
    member_set_role(study.memberships.get(user=outsider), role=Role.OWNER, by=owner)
    user_deactivate(owner)
    with pytest.raises(InputError, match="needs an owner"):
        member_remove(stale, by=outsider)
    member_remove(own, by=outsider)


def test_a_newcomer_makes_an_account_by_their_link_and_works_until_removed(researcher, new_page, study):
    researcher.goto(f"/studies/{study.pk}/members/")
    researcher.get_by_label("Who it is for").fill("A colleague")
    researcher.get_by_role("button", name="Make an invitation link").click()
    newcomer = new_page()
    newcomer.goto(researcher.get_by_label("Invitation link").input_value())
    assert not Axe().run(researcher).violations_count
    newcomer.get_by_label("Username").fill("second")
    newcomer.get_by_label("Password", exact=True).fill(PASSWORD)
    newcomer.get_by_label("Password again").fill(PASSWORD)
    newcomer.get_by_role("button", name="Make the account and join").click()
    expect(newcomer.get_by_role("heading", name="Pilot")).to_be_visible()
    researcher.goto(f"/studies/{study.pk}/members/")
    researcher.once("dialog", lambda question: question.accept())
    researcher.get_by_role("button", name="Remove").last.click()
    expect(researcher.get_by_text("no longer a member")).to_be_visible()
    assert newcomer.goto(f"/studies/{study.pk}/").status == 404
