import time

import pytest
from django.test import Client

from annotation.models import SelfReport
from annotation.self_report import rating, subject_views
from annotation.self_report.services import self_round_update
from annotation.self_report.subjects import link_issue, link_revoke, subject_erase
from annotation.services.rounds import round_close


def fetch(address, byte_range=None):
    response = Client().get(address, headers={"Range": f"bytes={byte_range}"} if byte_range else {})
    return response.status_code, response.getvalue() if response.streaming else None


def test_nothing_is_shown_or_stored_before_consent(rater):
    one = rater(consents=False)
    assert one.join(consent="Something else").status_code == 400
    assert one.sync(one.answer(1)).status_code == 401
    assert one.join().status_code == 201
    one.subject.refresh_from_db()
    first = one.subject.consented_at
    one.join()
    one.subject.refresh_from_db()
    assert (one.subject.consent_text, one.subject.consented_at) == (one.protocol.consent, first)
    assert not SelfReport.objects.exists()


def test_the_last_short_interval_counts_and_a_repeat_is_stored_once(rater):
    one = rater()
    assert [(t["begin_s"], t["end_s"]) for t in one.sync().json()["trials"]] == [(0, 20), (20, 40), (40, 50)]
    one.sync(one.answer(1, fear=4), one.answer(1, fear=4))
    assert one.sync(one.answer(1, fear=2), one.answer(2)).json()["state"] == "rating"
    assert one.sync(one.answer(3, "a\0b\ud800")).json()["state"] == "done"
    stored = SelfReport.objects.order_by("interval")
    assert [(report.ratings["fear"], report.text) for report in stored] == [(4, ""), (1, ""), (1, "ab?")]


def test_a_bad_answer_is_refused_by_its_place(rater):
    one, other = rater(), rater("s2")
    good = one.answer(2)
    for bad in (
        *(one.answer(1, fear=value) for value in (0, 6, 2.5, "3", True, None)),
        *(one.answer(0), one.answer(4), one.answer(1, joy=1), one.answer(1, "x" * 2001), other.answer(1)),
        *(good | {key: value} for key in good for value in (None, [], {})),
        good | {"version": "earlier"},
        "text",
    ):
        reply = one.sync(good, bad)
        assert (reply.status_code, reply.json()["event"]) == (400, 1), bad
    assert one.post("sync", events=None).status_code == 400
    assert not SelfReport.objects.exists()


def test_a_subject_reaches_only_their_own_videos(rater, study, monkeypatch):
    (face, screen), (others, _) = rater().addresses(), rater("s2").addresses()
    assert (fetch(face), fetch(screen, "0-4")) == ((200, b"s1 face"), (206, b"s1 sc"))
    mixed = f"{others.split(':')[0]}:{face.split(':', 1)[1]}"
    assert fetch(mixed)[0] == fetch(mixed, "0-1")[0] == 404
    theirs = study.recordings.get(subject="s2")
    assert rater().client.get(f"/studies/{study.pk}/recordings/{theirs.pk}/").status_code == 302
    assert rater().client.get(f"/api/studies/{study.pk}/recordings/").status_code == 401
    monkeypatch.setattr(subject_views, "VIDEO_PIECE_BYTES", 2)
    assert fetch(face, "3-") == (206, b"fa")


@pytest.mark.parametrize("end", ["revoked", "replaced", "closed", "erased", "reassigned", "expired"])
def test_a_video_address_stops_working(rater, self_round, monkeypatch, end):
    one = rater()
    addresses, later = one.addresses(), time.time() + rating.ADDRESS_LIFE_S + 2
    {
        "revoked": lambda: link_revoke(one.subject, by=None),
        "replaced": lambda: link_issue(one.subject, by=None),
        "closed": lambda: round_close(self_round),
        "erased": lambda: subject_erase(one.subject),
        "reassigned": lambda: one.subject.recordings.update(subject="s2"),
        "expired": lambda: monkeypatch.setattr(time, "time", lambda: later),
    }[end]()
    assert {fetch(address, span)[0] for address in addresses for span in (None, "0-1")} == {404}


def test_a_closed_round_takes_answers_that_were_on_their_way(rater, self_round):
    one = rater()
    round_close(self_round)
    reply = one.sync(one.answer(1)).json()
    assert (reply["state"], reply["recordings"], SelfReport.objects.count()) == ("closed", {}, 1)
    assert rater("s2", consents=False).join().status_code == 400


def test_withdrawing_erases_one_subject_and_is_logged(rater, study):
    one, other = rater(), rater("s2")
    one.sync(one.answer(1))
    other.sync(other.answer(1))
    assert one.post("withdraw").status_code == 200
    assert one.sync().status_code == one.join().status_code == 401
    assert SelfReport.objects.get().subject == other.subject
    assert not one.round.subjects.get(name="s1").consent_text
    assert list(study.log.values_list("action", "detail")) == [
        ("withdrew", "A subject of “Own view”, with 1 self-report")
    ]


def test_a_new_consent_text_is_agreed_to_again(rater, self_round):
    one = rater()
    self_round_update(self_round, consent="New terms")
    assert one.sync().status_code == 401


def test_a_subject_is_no_coder(rater, self_round):
    one = rater()
    join = one.client.post(f"/api/coding/rounds/{self_round.code}/join", {"token": one.token}, "application/json")
    assert join.status_code == 404
    assert one.client.post("/api/coding/sync", {"events": []}, "application/json").status_code == 401
    assert one.token not in one.client.get(f"/code/{self_round.code}/").text
