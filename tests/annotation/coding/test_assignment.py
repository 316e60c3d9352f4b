import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.coding.places import HOLD, coder_exclude, coder_reinstate
from annotation.models import Coder, Judgement, Trial
from annotation.selectors import inputs_version
from annotation.services.rounds import round_close, round_open
from tests.coder_client import CoderClient, event


def fall_silent(coder):
    Coder.objects.filter(pk=coder.row.pk).update(seen_at=F("seen_at") - HOLD * 1.1)


def usable_per_clip():
    return sorted(Counter(Judgement.objects.usable().values_list("clip", flat=True)).values())


def assert_places_add_up(round_):
    taken = Counter(Judgement.objects.usable().values_list("clip", flat=True))
    taken.update(Trial.objects.filter(holding=True).values_list("clip", flat=True))
    assert Counter(dict(round_.coverage.values_list("clip", "taken"))) == taken


def all_at_once(coders, work):
    gate = threading.Barrier(len(coders))

    def run(coder):
        gate.wait()
        try:
            return work(coder)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(coders)) as pool:
        return list(pool.map(run, coders))


def test_fifty_coders_at_once_fill_ten_clips_exactly(open_round, transactional_db):
    round_ = open_round(10, quota=3)

    def work(coder):
        while coder.judge_all() == "wait":
            time.sleep(0.3)

    all_at_once([CoderClient(round_) for _ in range(50)], work)
    assert usable_per_clip() == [3] * 10
    assert Judgement.objects.values("coder", "clip").distinct().count() == Judgement.objects.count() == 30
    assert sum(Coder.objects.values_list("answered", flat=True)) == 30


def test_one_answer_sent_many_times_at_once_is_stored_once(open_round, transactional_db):
    coder = CoderClient(open_round())
    answer = event("answer", coder.view())
    assert set(all_at_once([coder] * 6, lambda coder: coder.post(answer).status_code)) == {200}
    assert Judgement.objects.count() == coder.row.answered == 1


@pytest.mark.parametrize("play_once", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_quotas_end_exact_after_any_mishaps(open_round, seed, play_once):
    round_, dice = open_round(6, quota=2, play_once=play_once), random.Random(seed)
    coders, viewed = [CoderClient(round_) for _ in range(5)], {}
    for _ in range(60):
        coder, roll = dice.choice(coders), dice.random()
        if roll < 0.2:
            fall_silent(coder)
        elif roll < 0.3:
            dice.choice([coder_exclude, coder_reinstate])(coder.row)
        elif trial := viewed.pop(coder, None):
            failure = event("failure", trial["number"], reason="stall", attempt=trial["attempt"])
            coder.sync(failure if roll < 0.45 else event("answer", trial["number"]))
        elif trials := coder.sync()["trials"]:
            coder.view()
            viewed[coder] = trials[0]
        assert_places_add_up(round_)
    for coder in coders:
        fall_silent(coder)
    assert [CoderClient(round_).judge_all() for _ in range(2)] == ["done", "done"]
    assert usable_per_clip() == [2] * 6


def test_the_database_itself_refuses_a_place_over_quota(open_round):
    round_ = open_round(quota=2)
    with pytest.raises(IntegrityError):
        round_.coverage.update(taken=3)


def test_the_least_covered_clips_go_first(open_round):
    round_ = open_round(12, quota=9, clips_per_coder=5)
    for _ in range(5):
        assert CoderClient(round_).judge_all() == "done"
        taken = round_.coverage.values_list("taken", flat=True)
        assert max(taken) - min(taken) <= 1
    assert set(Coder.objects.values_list("answered", flat=True)) == {5}


def test_without_a_quota_each_coder_sees_every_clip_in_their_own_order(open_round):
    round_ = open_round(14)
    orders = set()
    for coder in [CoderClient(round_) for _ in range(3)]:
        assert coder.judge_all() == "done"
        orders.add(tuple(coder.row.judgements.order_by("pk").values_list("clip", flat=True)))
    clips = tuple(round_.coverage.order_by("clip").values_list("clip", flat=True))
    assert {tuple(sorted(order)) for order in orders} == {clips}
    assert len(orders - {clips}) == 3


def test_a_coder_waits_while_the_last_clips_are_merely_held(open_round):
    round_ = open_round(2, quota=1)
    first, second = CoderClient(round_), CoderClient(round_)
    first.sync()
    assert second.sync()["state"] == "wait"
    first.judge_all()
    assert second.sync()["state"] == "done"


def test_a_coder_who_is_there_keeps_their_holds(open_round):
    round_ = open_round(1, quota=1)
    first, second = CoderClient(round_), CoderClient(round_)
    first.sync()
    fall_silent(first)
    first.sync()
    assert second.sync()["state"] == "wait"


def test_a_late_answer_is_kept_as_surplus(open_round):
    round_ = open_round(1, quota=1)
    late, other = CoderClient(round_), CoderClient(round_)
    number = late.view()
    fall_silent(late)
    assert other.judge_all() == "done"
    assert late.sync(event("answer", number))["state"] == "done"
    assert dict(Judgement.objects.values_list("coder", "surplus")) == {late.row.pk: True, other.row.pk: False}


def test_a_late_answer_counts_while_its_place_is_free(open_round):
    round_ = open_round(1, quota=1)
    late = CoderClient(round_)
    number = late.view()
    fall_silent(late)
    CoderClient(round_)  # joining returns expired holds to the pool
    assert not Trial.objects.get().holding
    late.sync(event("answer", number))
    assert usable_per_clip() == [1]
    assert_places_add_up(round_)


def test_a_late_answer_does_not_lift_a_coder_over_their_limit(open_round):
    round_ = open_round(5, clips_per_coder=2, play_once=True)
    coder = CoderClient(round_)
    number = coder.view()
    fall_silent(coder)
    CoderClient(round_)
    coder.sync()
    coder.sync(event("answer", number))
    coder.judge_all()
    assert coder.row.answered == 2


def test_a_clip_that_was_only_fetched_does_not_count_as_seen(open_round):
    round_ = open_round(3, quota=1, play_once=True)
    coder = CoderClient(round_)
    seen = coder.view()
    assert all(coder.video(number).status_code == 200 for number in coder.numbers[1:])
    fall_silent(coder)
    CoderClient(round_)
    coder.sync()
    assert sorted(coder.numbers) == [number for number in (1, 2, 3) if number != seen]


def test_exclusion_reopens_places_and_can_be_undone(open_round):
    round_ = open_round(2, quota=1)
    first, second = CoderClient(round_), CoderClient(round_)
    first.judge_all()
    before = inputs_version(round_.study)
    coder_exclude(first.row)
    assert inputs_version(round_.study) != before
    second.judge_all()
    coder_reinstate(first.row)
    assert set(Judgement.objects.usable().values_list("coder", flat=True)) == {second.row.pk}
    coder_exclude(second.row)
    assert list(Judgement.objects.usable().values_list("coder", flat=True)) == [first.row.pk] * 2
    assert_places_add_up(round_)


def test_closing_takes_the_answer_in_hand_and_shows_nothing_more(open_round):
    round_ = open_round(4, quota=1)
    coder = CoderClient(round_)
    number = coder.view()
    round_close(round_)
    assert coder.video(number + 1).status_code == 404
    status = coder.sync(event("answer", number), event("view", number + 1))
    assert (status["state"], status["viewing"], status["trials"], usable_per_clip()) == ("closed", "gone", [], [1])
    round_open(round_)
    assert coder.judge_all() == "done"
    assert usable_per_clip() == [1] * 4


def test_a_finished_coder_stays_finished_after_the_round_closes(open_round):
    round_ = open_round(4, quota=1)
    other, coder = CoderClient(round_), CoderClient(round_)
    other.sync()
    coder.judge_all()
    other.judge_all()
    assert coder.sync()["state"] == "done"
    round_close(round_)
    coder.sync()
    assert coder.row.finished_at


@pytest.mark.parametrize("clips", [10, 2_000])
def test_a_judgement_takes_one_request_of_eight_statements(open_round, clips):
    coder = CoderClient(open_round(clips, quota=3))
    number = coder.view()
    with CaptureQueriesContext(connection) as queries:
        status = coder.sync(event("answer", number), event("view", coder.numbers[1]))
    assert (status["answered"], status["viewing"], len(status["trials"])) == (1, "granted", 3)
    assert len([query for query in queries if "SAVEPOINT" not in query["sql"]]) == 8
