import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Clip, Role, Round
from annotation.rounds.progress import Bar, Progress, progress_of
from annotation.services.rounds import round_add_clips, round_close, round_create, round_delete, round_open
from foundation.errors import InputError
from tests.coder_client import CoderClient, event


def add_clip(study, name, condition="", video="stored.mp4"):
    return Clip.objects.create(study=study, name=name, condition=condition, video=video, silent_video=video)


def test_a_round_takes_its_conditions_clips_that_have_video_when_it_opens(study, clips):
    round_ = round_create(study, name="Main", selection=[{"column": "condition", "values": ["posed"]}])
    add_clip(study, "d", "posed")
    round_open(round_)
    assert sorted(round_.coverage.values_list("clip__name", flat=True)) == ["a", "d"]


def test_later_clips_wait_for_the_researcher(web, study, running):
    coder = CoderClient(running)
    coder.judge_all()
    add_clip(study, "d")
    assert coder.sync()["state"] == "done"
    assert "1 clip came after this round opened" in web.get(reverse("round", args=[study.pk, running.pk])).text
    assert [round_add_clips(running), round_add_clips(running)] == [1, 0]
    assert (coder.sync()["state"], coder.status["total"]) == ("coding", 3)


def test_what_cannot_work_is_refused(study):
    draft = round_create(study, name="Main")
    imported = study.rounds.create(name="Imported", state=Round.State.IMPORTED)
    for attempt, message in [
        (lambda: round_open(draft), "no clip with a video"),
        (lambda: round_close(draft), "still a draft"),
        (lambda: round_open(imported), "imported"),
        (lambda: round_create(study, name=" Main "), "already has a round"),
        (
            lambda: round_create(study, name="Next", selection=[{"column": "condition", "values": ["acted"]}]),
            "condition “acted”",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()


def test_deleting_judgements_takes_a_closed_round_and_its_name(web, study, running):
    CoderClient(running).judge_all()
    address = reverse("round-delete", args=[study.pk, running.pk])
    assert "Close it first" in web.post(address, {"confirmed_name": "Main"}, follow=True).text
    round_close(running)
    assert "type its name: Main" in web.post(address, follow=True).text
    assert running.judgements.count() == 2
    assert "No rounds yet" in web.post(address, {"confirmed_name": "Main"}, follow=True).text


def test_a_round_whose_coders_judged_nothing_can_be_deleted(study, running):
    CoderClient(running).view()
    round_close(running)
    round_delete(running, by=None)
    assert (study.rounds.count(), study.coders.count(), study.clips.count()) == (0, 0, 3)


def test_progress_does_not_count_a_hold_as_a_judgement(running):
    coder = CoderClient(running)
    coder.sync(event("answer", coder.view()))
    assert progress_of(running) == Progress(
        clips=2,
        clips_complete=1,
        judgements=1,
        judgements_wanted=2,
        not_counted=0,
        coders=1,
        coders_active=1,
        coders_finished=0,
        playback_failures=0,
        coverage=[Bar(0, 0, 1), Bar(1, 1, 1)],
        per_minute=None,
        expected_finish=None,
    )


def test_the_api_makes_opens_and_closes_a_round(api, study, clips):
    address = reverse("api-rounds", args=[study.pk])
    assert api.post(address, {"name": "Main", "protocol": {"qouta": 2}}, format="json").status_code == 400
    made = api.post(address, {"name": "Main", "protocol": {"quota": 2, "sound": True}}, format="json").json()
    assert (made["state"], made["protocol"]["quota"], made["protocol"]["sound"]) == ("draft", 2, True)
    assert api.post(f"{address}{made['id']}/open/").json()["state"] == "open"
    assert api.get(f"{address}{made['id']}/progress/").json()["judgements_wanted"] == 4
    assert api.post(f"{address}{made['id']}/close/").json()["state"] == "closed"
    assert api.delete(f"{address}{made['id']}/").status_code == 204


def test_an_imported_round_is_listed_without_a_link(api, web, study):
    imported = study.rounds.create(name="From the lab", state=Round.State.IMPORTED)
    assert api.get(reverse("api-rounds", args=[study.pk])).json()["results"][0]["link"] is None
    assert "From the lab" in web.get(reverse("rounds", args=[study.pk])).text
    assert "no protocol and no link" in web.get(reverse("round", args=[study.pk, imported.pk])).text
    assert web.get(reverse("coding", args=[imported.code])).status_code == 404


def test_outsiders_see_nothing_and_viewers_get_no_link(client, study, running, outsider):
    client.force_login(outsider)
    addresses = [reverse(name, args=[study.pk, running.pk]) for name in ("round", "api-round")]
    assert [client.get(address).status_code for address in addresses] == [404, 404]
    study.memberships.create(user=outsider, role=Role.VIEWER)
    for address in addresses:
        assert "Main" in client.get(address).text
        assert running.code not in client.get(address).text
        assert client.post(f"{address}close/").status_code == 403


def test_a_researcher_opens_a_round_in_the_browser(researcher, study, clips):
    researcher.goto(reverse("rounds", args=[study.pk]))
    researcher.get_by_role("link", name="New round").click()
    researcher.get_by_label("Clips", exact=True).select_option("condition")
    researcher.get_by_label("spontaneous").check()
    researcher.get_by_label("Judgements a clip").fill("3")
    researcher.get_by_label("Consent", exact=True).fill("Two\nlines")
    researcher.get_by_role("button", name="Make the round").click()
    researcher.get_by_role("button", name="Open the round").click()
    expect(researcher.get_by_text("of 3 wanted")).to_be_visible()
    researcher.goto(researcher.get_by_label("Coding link").input_value())
    researcher.get_by_role("button", name="I agree").click()
    expect(researcher.get_by_role("heading", name="What to do")).to_be_visible()
