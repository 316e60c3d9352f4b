import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.models import Role
from foundation.models import SignInLink, User


@pytest.fixture
def members(study):
    return f"/api/studies/{study.pk}/members/"


def test_an_existing_account_joins_without_a_link_and_each_change_is_logged(api, members, study, outsider):
    added = api.post(members, {"username": " Outsider ", "role": Role.VIEWER}).json()
    assert (added["username"], added["sign_in_link"], SignInLink.objects.count()) == ("outsider", None, 0)
    assert api.put(f"{members}{added['id']}/", {"role": Role.EDITOR}).json()["role"] == Role.EDITOR
    assert api.delete(f"{members}{added['id']}/").status_code == 204
    assert [member["username"] for member in api.get(members).json()["results"]] == ["owner"]
    assert [entry.action for entry in study.log.order_by("id")] == ["added", "changed", "removed"]


@pytest.mark.parametrize(
    ("username", "new_account", "refusal"),
    [
        ("OUTSIDER", True, "is taken"),
        ("nobody", False, "No account"),
        ("two words", True, "no spaces"),
        ("owner", False, "already a member"),
    ],
)
def test_refusals_change_nothing(api, members, study, outsider, username, new_account, refusal):
    assert refusal in api.post(members, {"username": username, "role": 1, "new_account": new_account}).json()["detail"]
    assert (study.memberships.get().role, User.objects.count(), SignInLink.objects.count()) == (Role.OWNER, 2, 0)


def test_the_last_owner_stays(api, members, study, outsider):
    own = f"{members}{study.memberships.get().pk}/"
    assert [api.delete(own).status_code, api.put(own, {"role": Role.EDITOR}).status_code] == [400, 400]
    study.memberships.create(user=outsider, role=Role.OWNER)
    assert api.put(own, {"role": Role.EDITOR}).status_code == 200
    assert [api.get(members).status_code, api.put(own, {"role": Role.OWNER}).status_code] == [403, 403]


def test_a_new_member_signs_in_by_their_link_until_removed(researcher, new_page, study):
    researcher.goto(f"/studies/{study.pk}/")
    researcher.get_by_role("link", name="Members").click()
    researcher.get_by_label("Username").fill("second")
    researcher.get_by_role("button", name="Add member").click()
    link = researcher.get_by_label("Sign-in link").input_value()
    assert not Axe().run(researcher).violations_count
    newcomer = new_page()
    newcomer.goto(link)
    expect(newcomer.get_by_text("Pilot")).to_be_visible()
    researcher.once("dialog", lambda question: question.accept())
    researcher.get_by_role("button", name="Remove").last.click()
    expect(researcher.get_by_text("no longer a member")).to_be_visible()
    assert newcomer.goto(f"/studies/{study.pk}/").status == 404
