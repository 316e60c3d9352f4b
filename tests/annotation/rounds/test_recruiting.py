import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Role
from annotation.services.recruitment import invitation_revoke, invitations_create, recruitment_update
from foundation.errors import InputError
from tests.coder_client import CoderClient


@pytest.mark.parametrize(
    ("service", "ending"),
    [("prolific", "?PROLIFIC_PID={{%PROLIFIC_PID%}}"), ("sona", "?id=%SURVEY_CODE%"), ("connect", "")],
)
def test_the_link_is_as_the_service_wants_it_even_after_judgements(api, web, study, running, service, ending):
    CoderClient(running).judge_all()
    address = reverse("api-round-recruitment", args=[study.pk, running.pk])
    api.patch(address, {"max_coders": 30}, format="json")
    saved = api.patch(address, {"service": service}, format="json").json()
    assert saved["link"] == f"http://testserver{reverse('coding', args=[running.code])}{ending}"
    assert saved["max_coders"] == 30
    assert f'value="{saved["link"]}"' in web.get(reverse("round", args=[study.pk, running.pk])).text


def test_what_cannot_work_is_refused(running):
    invitations_create(running, ["Expert 1"])
    for attempt, message in [
        (lambda: recruitment_update(running, max_coders=0), "cap on coders"),
        (lambda: recruitment_update(running, service="sona", invitation_only=True), "no invitation"),
        (lambda: recruitment_update(running, completion_url="example.org"), "must start with"),
        (lambda: invitations_create(running, ["Expert 2", "expert 1"]), "invited twice"),
        (lambda: invitations_create(running, [" "]), "at least one"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert running.invitations.count() == 1


def test_revoking_a_used_invitation_locks_its_coder_out_and_keeps_the_judgements(running):
    [invitation], coder = invitations_create(running, ["Expert 1"]), CoderClient(running)
    coder.judge_all()
    running.invitations.update(coder=coder.row)
    invitation_revoke(invitation, by=None)
    assert (coder.post().status_code, running.judgements.count(), running.invitations.count()) == (401, 2, 0)


def test_the_api_invites_lists_and_revokes(api, study, running):
    address = reverse("api-invitations", args=[study.pk, running.pk])
    first, second = api.post(address, {"names": ["Expert 1", "Expert 2"]}, format="json").json()
    assert second["link"].endswith(f"?invitation={running.invitations.get(name='Expert 2').secret}")
    assert second["coder"] is None
    assert api.delete(f"{address}{first['id']}/").status_code == 204
    assert api.get(address).json()["results"] == [second]


def test_viewers_see_no_link_code_or_invitation(client, study, running, outsider):
    recruitment_update(running, service="prolific", completion_code="C0DE-SECRET")
    [invitation] = invitations_create(running, ["Expert 1"])
    study.memberships.create(user=outsider, role=Role.VIEWER)
    client.force_login(outsider)
    for name in ("round", "api-round"):
        text = client.get(reverse(name, args=[study.pk, running.pk])).text
        assert not any(secret in text for secret in (running.code, "C0DE-SECRET", invitation.secret, "Expert 1"))
    for name in ("round-recruitment", "round-invitations", "api-round-recruitment", "api-invitations"):
        assert client.get(reverse(name, args=[study.pk, running.pk])).status_code == 403


def test_a_researcher_sets_up_prolific_and_invites_in_the_browser(researcher, study, running):
    researcher.goto(reverse("round", args=[study.pk, running.pk]))
    researcher.get_by_role("link", name="Recruitment").click()
    researcher.get_by_label("Recruitment service").select_option("prolific")
    expect(researcher.get_by_text("PROLIFIC_PID")).to_be_visible()
    researcher.get_by_label("Completion code").fill("C0DE")
    researcher.get_by_label("Completion redirect").fill("prolific")
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_role("alert")).to_contain_text("must start with")
    assert not Axe().run(researcher).violations_count
    researcher.get_by_label("Completion redirect").clear()
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_text("get the code C0DE")).to_be_visible()

    researcher.get_by_role("link", name="Invitations").click()
    researcher.get_by_label("Invite by name").fill("Expert 1\n\nExpert 2\n")
    researcher.get_by_role("button", name="Make the links").click()
    assert "?invitation=" in researcher.get_by_label("Link for Expert 2").input_value()
    researcher.on("dialog", lambda dialog: dialog.accept())
    researcher.get_by_role("button", name="Revoke Expert 1").click()
    expect(researcher.get_by_text("Not used")).to_have_count(1)
