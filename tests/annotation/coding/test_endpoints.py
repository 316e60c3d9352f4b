import json

import pytest
from django.urls import reverse

from annotation.coding.desk import FAILURES_ALLOWED
from annotation.models import Coder, Judgement, Trial
from annotation.services.rounds import round_close
from tests.coder_client import CoderClient, event


def test_joining_stores_consent_and_only_a_digest_of_the_token(open_round):
    coder = CoderClient(open_round(consent="Ich stimme zu."))
    assert (coder.row.consent_text, bool(coder.row.consented_at)) == ("Ich stimme zu.", True)
    stored = str(Coder.objects.values().get())
    assert coder.token not in stored
    assert "127.0.0.1" not in stored


def test_nobody_joins_a_closed_round_or_under_another_consent_text(open_round, client):
    round_ = open_round()
    address = reverse("coding-join", args=[round_.code])
    assert client.post(address, {"consent": "An older text"}, "application/json").status_code == 400
    round_close(round_)
    assert client.post(address, {"consent": round_.protocol["consent"]}, "application/json").status_code == 400
    assert not Coder.objects.exists()


def test_an_unknown_link_or_token_opens_nothing(open_round, client):
    CoderClient(open_round()).sync()
    assert client.get(reverse("coding", args=["unknown"])).status_code == 404
    assert client.post(reverse("coding-sync"), {"events": []}, "application/json").status_code == 401
    assert client.get(reverse("coding-video", args=[1])).status_code == 404


def test_an_answer_is_stored_whole_and_once(open_round):
    coder = CoderClient(open_round(other_text="optional", ask_mixed=True, secondary_label=True))
    given = {"label": "other", "other_text": "überrascht?", "secondary_label": "anger", "mixed": False, "replays": 2}
    answer = event("answer", coder.view(), **given)
    coder.sync(answer)
    coder.sync(answer, answer | {"label": "sadness"})
    stored = Judgement.objects.values().get()
    expected = given | {"ratings": {"genuineness": 4, "confidence": 7}, "decision_ms": 1200.5, "timing_flags": ""}
    assert {name: stored[name] for name in expected} == expected
    assert coder.row.answered == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"label": "", "ratings": {}}, "Choose one of the labels"),
        ({"label": "contempt"}, "Choose one of the labels"),
        ({"label": ["fear"]}, "Choose one of the labels"),
        ({"label": "other", "other_text": " \0"}, "in your own words"),
        ({"label": "other", "other_text": "x" * 501}, "at most 500"),
        ({"secondary_label": "fear"}, "second label"),
        ({"mixed": None}, "more than one emotion"),
        ({"ratings": None}, "Rate genuineness"),
        *(({"ratings": {"genuineness": 4, "confidence": bad}}, "from 1 to 10") for bad in (0, 11, 2.5, "3", True)),
    ],
)
def test_a_faulty_answer_is_refused_and_can_be_corrected(open_round, fault, message):
    coder = CoderClient(open_round(other_text="required", ask_mixed=True, secondary_label=True))
    answer = event("answer", coder.view(), mixed=True)
    response = coder.post(answer | fault)
    assert (response.status_code, response.json()["event"]) == (400, 0)
    assert message in response.json()["detail"]
    assert not Judgement.objects.exists()
    assert coder.sync(answer)["answered"] == 1


@pytest.mark.parametrize(
    "body",
    ["", "[]", "{}", "[" * 100_000, '{"events": [1]}', json.dumps({"events": [event("view", 10**30)]})],
    ids=range(6),
)
def test_a_malformed_request_is_refused(open_round, body):
    assert CoderClient(open_round()).client.post(reverse("coding-sync"), body, "application/json").status_code == 400


@pytest.mark.parametrize("time", [None, -5, float("nan"), "soon", 9_000])
def test_a_faulty_time_flags_the_answer_but_keeps_it(open_round, time):
    coder = CoderClient(open_round())
    coder.sync(event("answer", coder.view(), decision_ms=time, flags=["hidden", "made up"]))
    assert Judgement.objects.get().timing_flags == "hidden untimed"


def test_a_clip_that_was_not_played_cannot_be_judged(open_round):
    coder = CoderClient(open_round())
    coder.sync()
    assert [coder.post(event("answer", number)).status_code for number in (1, 99)] == [400, 400]


def test_a_failure_in_a_second_tab_does_not_cost_the_first_tabs_answer(open_round):
    round_ = open_round(1, quota=1)
    coder = CoderClient(round_)
    number = coder.view()
    coder.sync(event("view", number, ticket="second"))
    coder.sync(event("failure", number, ticket="second", reason="decode", attempt=0))
    assert coder.sync(event("answer", number))["state"] == "done"
    assert (Judgement.objects.get().surplus, round_.coverage.get().taken) == (False, 1)


def test_play_once_gives_no_second_viewing_but_allows_a_retried_request(open_round):
    coder = CoderClient(open_round(play_once=True))
    number = coder.view()
    assert coder.sync(event("view", number))["viewing"] == "granted"
    assert coder.sync(event("view", number, ticket="second"))["viewing"] == "spent"
    assert coder.video(number).status_code == 404
    coder.sync(event("unplayed", number, ticket="second"))
    assert coder.sync(event("view", number, ticket="third"))["viewing"] == "spent"


def test_a_viewing_that_never_began_is_given_back(open_round):
    coder = CoderClient(open_round(play_once=True))
    number = coder.view()
    assert coder.sync(event("unplayed", number), event("view", number, ticket="second"))["viewing"] == "granted"
    coder.sync(event("unplayed", number), event("answer", number, ticket="second"))
    assert Judgement.objects.get().timing_flags == ""


def test_a_failed_clip_comes_once_more_and_a_repeated_report_counts_once(open_round):
    round_ = open_round(1, quota=1, play_once=True)
    coder = CoderClient(round_)
    failure = event("failure", coder.view(), reason="decode", attempt=0)
    coder.sync(failure)
    coder.view()
    assert coder.sync(failure)["trials"] == [{"number": 1, "attempt": 1, "viewed": True}]
    assert coder.sync(failure | {"attempt": 1})["state"] == "done"
    assert Trial.objects.values_list("failures", "failure").get() == (2, "decode")
    assert round_.coverage.get().taken == 0


def test_a_coder_cannot_pass_over_clips_without_end(open_round):
    round_ = open_round(30, quota=1)
    coder = CoderClient(round_)
    while trials := coder.sync()["trials"]:
        coder.sync(event("failure", trials[0]["number"], reason="stall", attempt=trials[0]["attempt"]))
    assert (coder.status["state"], coder.row.failures) == ("stopped", FAILURES_ALLOWED)
    assert not round_.coverage.filter(taken__gt=0).exists()


def test_a_coder_reaches_only_the_videos_of_their_current_trials(open_round, short_video):
    round_ = open_round(6)
    coder, other = CoderClient(round_), CoderClient(round_)
    coder.sync(event("answer", coder.view()))
    assert [coder.video(number).status_code for number in (1, 2, 4, 5, 10**30)] == [404, 200, 200, 404, 404]
    assert other.video(2).status_code == 404
    assert coder.video(2).getvalue() == short_video


@pytest.mark.parametrize(("wanted", "content"), [("0-1", b"wi"), ("5-", b"sound"), ("-3", b"und")])
def test_a_round_with_sound_serves_that_video_in_byte_ranges(open_round, wanted, content):
    coder = CoderClient(open_round(sound=True))
    response = coder.video(coder.view(), Range=f"bytes={wanted}")
    assert (response.status_code, response.getvalue(), response["Content-Range"][-3:]) == (206, content, "/10")


def test_nothing_sent_to_a_coder_tells_of_the_clip(open_round, client):
    round_ = open_round()
    coder = CoderClient(round_)
    page, video = client.get(round_.link), coder.video(coder.view())
    sent = f"{page.text} {page.headers} {video.headers} {coder.status}"
    assert not any(secret in sent for secret in ("secret-", ".mp4", "Pilot", "Main"))
    assert "fear" not in f"{video.headers} {coder.status}"
    assert coder.numbers == [1, 2, 3]
    assert not page.cookies


def test_labels_are_shuffled_for_each_coder_with_the_escape_last(open_round):
    round_ = open_round(shuffle_labels=True)
    orders = {tuple(CoderClient(round_).sync()["label_order"]) for _ in range(6)}
    assert len(orders) > 1
    assert {(order[-1], len(set(order))) for order in orders} == {("other", 7)}


def test_a_simulated_study_says_so(open_round, client, study):
    link = open_round().link
    assert "imulated" not in client.get(link).text
    study.simulated = True
    study.save()
    assert "Simulated study" in client.get(link).text
