"""Participant ids, invitations, the cap on coders, and handing back."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from annotation.coding import joining
from annotation.coding.places import holds_expire
from annotation.models import Coder, Judgement, Round
from annotation.rounds.recruitment import Recruitment
from annotation.services.rounds import round_close
from foundation.errors import InputError
from tests.coder_client import CoderClient, event, join

PROLIFIC = {"service": "prolific", "completion_code": "FINISHED", "incomplete_code": "PARTIAL"}
SONA = "https://school.example/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="
TOKEN = "a" * 32


def change(round_, **fields):
    Round.objects.filter(pk=round_.pk).update(**fields)
    return round_


def fall_silent(coder):
    Coder.objects.filter(pk=coder.row.pk).update(seen_at=timezone.now() - timedelta(hours=1))


def all_at_once(work, count):
    def attempt(number):
        try:
            return work(number).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        return sorted(pool.map(attempt, range(count)))


@pytest.mark.parametrize(
    ("service", "query"),
    [("prolific", "?PROLIFIC_PID={{%PROLIFIC_PID%}}"), ("sona", "?id=%SURVEY_CODE%"), ("connect", ""), ("none", "")],
)
def test_the_link_to_paste_has_the_services_placeholder(service, query):
    assert Recruitment(service).link_to_paste("https://a.example/c/") == f"https://a.example/c/{query}"


@pytest.mark.parametrize("ending", ["XXXX", "", "{id}"])
def test_sona_gets_the_id_back(ending):
    recruitment = Recruitment.checked({"service": "sona", "completion_url": SONA + ending})
    assert recruitment.hand_back("4711", complete=True)["url"] == SONA + "4711"


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "//a.example", "https://", "http://[", "https://{id}/", "https://a.example/{x}"]
)
def test_only_a_web_address_can_be_a_redirect(address):
    with pytest.raises(InputError, match="redirect address"):
        Recruitment.checked({"service": "other", "incomplete_url": address})


@pytest.mark.parametrize(
    ("given", "message"), [("", "lacks"), (7, "lacks"), ("{{%PROLIFIC_PID%}}", "placeholder"), ("a\0", "placeholder")]
)
def test_a_faulty_id_is_explained(open_round, given, message):
    round_ = change(open_round(), recruitment=PROLIFIC)
    assert message in join(round_, participant_id=given).json()["detail"]
    assert not Coder.objects.exists()


def test_an_id_alone_reopens_nothing_but_a_join_can_be_repeated(open_round):
    round_ = change(open_round(), recruitment=PROLIFIC, max_coders=1)
    assert [join(round_, participant_id="p1", token=TOKEN).status_code for _ in range(2)] == [201, 201]
    assert "resume link" in join(round_, participant_id=" P1").json()["detail"]
    assert Coder.objects.get().participant_id == "p1"


def test_the_code_comes_only_with_the_last_answer_and_outlasts_closing(open_round, client):
    round_ = change(open_round(1), recruitment=PROLIFIC)
    coder, late = (CoderClient(round_, participant_id=name) for name in ("p1", "p2"))
    number = coder.view()
    assert "FINISHED" not in f"{client.get(round_.link + '?PROLIFIC_PID=p1').text}{coder.status}"
    expected = {"code": "FINISHED", "url": "https://app.prolific.com/submissions/complete?cc=FINISHED"}
    assert coder.sync(event("answer", number))["hand_back"] == expected
    round_close(round_)
    assert (coder.sync()["hand_back"], late.sync()["hand_back"]["code"]) == (expected, "PARTIAL")


def test_a_resume_link_works_once_and_shuts_out_the_old_browser(open_round, client):
    round_ = open_round()
    coder = CoderClient(round_)
    row = coder.row
    secret = joining.resume_secret_issue(row)
    address = reverse("coding-resume", args=[round_.code])
    replies = [
        client.post(address, {"secret": secret, "token": t}, "application/json") for t in (TOKEN, TOKEN, "b" * 32)
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 400]
    assert (coder.sync()["state"], coder.numbers, coder.step("word_list").status_code) == ("moved", [], 401)
    assert CoderClient(round_, token=TOKEN).row == row


def test_the_old_browser_hands_in_only_what_it_was_dealt(open_round):
    round_ = open_round(6, quota=1)
    old = CoderClient(round_)
    number = old.view()
    joining.coder_resume(round_, secret=joining.resume_secret_issue(old.row), token=TOKEN)
    assert old.video(2).status_code == 404
    assert old.sync(event("answer", number), event("view", 2))["viewing"] == "gone"
    new = CoderClient(round_, token=TOKEN)
    assert new.sync(event("view", 2))["answered"] == 1
    new.sync(event("view", 4))
    old.sync(event("answer", 4))
    assert Judgement.objects.count() == 1
    assert (new.judge_all(), set(round_.coverage.values_list("taken", flat=True))) == ("done", {1})


def test_an_invitation_admits_one_coder_and_nobody_else_gets_in(open_round):
    round_ = change(open_round(), invitation_only=True)
    invitation = round_.invitations.create(name="First expert")
    assert "by invitation" in join(round_, token=TOKEN).json()["detail"]
    rows = {CoderClient(round_, token=invitation.secret).row for _ in range(2)}
    assert rows == {round_.invitations.get().coder}


def test_the_cap_and_one_coder_an_id_hold_under_concurrency(open_round, transactional_db):
    round_ = change(open_round(), recruitment=PROLIFIC, max_coders=7)
    assert all_at_once(lambda number: join(round_, participant_id=f"p{number // 3}"), 36) == [201] * 7 + [400] * 29
    assert Coder.objects.values("participant_id").distinct().count() == 7


def test_the_seat_of_someone_who_judged_nothing_comes_back(open_round):
    round_ = change(open_round(), max_coders=2)
    worker, leaver = CoderClient(round_), CoderClient(round_)
    worker.sync(event("answer", worker.view()))
    assert join(round_).status_code == 400
    fall_silent(worker)
    fall_silent(leaver)
    newcomer = CoderClient(round_)
    assert (join(round_).status_code, leaver.sync()["state"]) == (400, "full")
    fall_silent(newcomer)
    assert (leaver.sync()["state"], newcomer.sync()["state"]) == ("coding", "full")


def test_a_drop_out_gives_up_their_seat_but_not_their_answers_and_a_finisher_keeps_theirs(open_round):
    round_ = change(open_round(clips_per_coder=3), max_coders=2)
    finisher, leaver = CoderClient(round_), CoderClient(round_)
    finisher.judge_all()
    leaver.sync(event("answer", leaver.view()))
    unsent = leaver.view()
    fall_silent(finisher)
    fall_silent(leaver)
    assert [join(round_).status_code for _ in range(2)] == [201, 400]
    holds_expire(round_.pk)
    assert leaver.sync(event("answer", unsent))["state"] == "full"
    assert leaver.row.judgements.filter(surplus=False).count() == 2


def test_joining_is_limited_by_the_minute(open_round, monkeypatch):
    monkeypatch.setattr(joining, "JOIN_LIMITS", [(3, timedelta(minutes=1))])
    round_ = open_round()
    assert [join(round_).status_code for _ in range(4)] == [201, 201, 201, 429]
    Coder.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    assert join(round_).status_code == 201


def test_a_classroom_behind_one_address_gets_in(open_round):
    round_ = open_round()
    assert {join(round_).status_code for _ in range(300)} == {201}


def test_withdrawing_erases_the_coder_and_frees_their_places(open_round):
    round_ = open_round(quota=1)
    coder = CoderClient(round_)
    coder.sync(event("answer", coder.view()))
    assert [coder.client.post(reverse("coding-withdraw")).status_code for _ in range(2)] == [200, 401]
    assert (Coder.objects.count(), Judgement.objects.count(), round_.coverage.exclude(taken=0).count()) == (0, 0, 0)


def test_the_api_document_has_every_coder_endpoint(client, db):
    paths = client.get(reverse("api-schema"), {"format": "json"}).json()["paths"]
    assert len([path for path in paths if path.startswith("/api/coding/")]) == 8
