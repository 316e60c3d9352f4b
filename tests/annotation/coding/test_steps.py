"""Questions, the playback check, practice and known answers, as the server sees them."""

import subprocess

import imageio_ffmpeg
import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.coding.check_clip import HEIGHT, WIDTH, check_clip
from annotation.models import Judgement, Trial
from foundation.errors import InputError
from tests.coder_client import CoderClient, event

QUESTIONS = [
    {"name": "age", "text": "Age?", "kind": "number"},
    {"name": "hand", "text": "Hand?", "kind": "choice", "choices": ["left", "right"]},
    {"name": "town", "text": "Town?"},
]
PRACTICE = [{"clip": "secret-name-0", "label": "anger", "feedback": "Look at the brows."}]
KNOWN = [{"clip": "secret-name-0", "label": "anger"}, {"clip": "secret-name-1", "label": "fear"}]


def test_answers_are_stored_once_and_may_be_skipped(open_round):
    coder = CoderClient(open_round(questions=QUESTIONS))
    for faulty in ({"age": "old"}, {"age": 3}, {"hand": "both"}, {"town": "x" * 501}, None):
        assert coder.step("questions", answers=faulty).status_code == 400
    coder.step("questions", answers={"age": "31", "hand": "left", "town": " ", "unasked": "x"})
    coder.step("questions", answers={"age": "99"})
    assert (coder.row.attributes, coder.sync()["steps_done"]) == ({"age": "31", "hand": "left"}, ["questions"])


@pytest.mark.parametrize(
    "settings",
    [
        {"questions": [{"name": "coder", "text": "Who?"}]},
        {"questions": QUESTIONS * 2},
        {"questions": [{"name": "a", "text": "A?", "kind": "choice", "choices": ["one"]}]},
        {"questions": [{"name": 3}]},
        {"practice": PRACTICE, "known_answers": KNOWN},
        {"known_answers": [{"clip": "secret-name-0", "label": "awe"}]},
        {"words": {"count": "Clip {number}"}},
        {"words": {"unknown": "x"}},
        {"language": '"><b>'},
    ],
)
def test_a_faulty_protocol_is_refused(open_round, settings):
    with pytest.raises(InputError):
        open_round(**settings)


def test_practice_tells_the_right_label_only_after_the_answer_and_is_never_judged(open_round, client):
    round_ = open_round(practice=PRACTICE)
    coder, video = CoderClient(round_), reverse("coding-practice", args=[1])
    assert "the brows." not in f"{client.get(round_.link).text}{coder.sync()}{coder.step('practice:1').text}"
    assert (client.get(video).status_code, coder.client.get(video).status_code) == (401, 200)
    assert coder.step("practice:1", label="fear").json() == {"label": "anger", "feedback": "Look at the brows."}
    assert (coder.client.get(video).status_code, coder.step("practice:2", label="fear").status_code) == (404, 400)
    assert coder.judge_all() == "done"
    assert set(Judgement.objects.values_list("clip__name", flat=True)) == {"secret-name-1", "secret-name-2"}


@pytest.mark.parametrize(("settings", "judged"), [({}, 10), ({"quota": 4, "clips_per_coder": 5}, 5)])
def test_every_coder_gets_the_known_answers_at_their_own_positions(open_round, settings, judged):
    round_, positions = open_round(12, known_answers=KNOWN, **settings), set()
    for _ in range(7):
        coder = CoderClient(round_)
        assert {tuple(trial) for trial in coder.sync()["trials"]} == {("number", "attempt", "viewed")}
        assert (coder.judge_all(), coder.status["answered"], coder.status["total"]) == ("done", judged + 2, judged + 2)
        known = coder.row.trials.exclude(right_label="")
        assert sorted(known.values_list("right_label", "given_label")) == [("anger", "fear"), ("fear", "fear")]
        assert coder.row.answered == coder.row.judgements.count() == judged
        positions.add(frozenset(known.values_list("number", flat=True)))
    assert len(positions) > 1
    assert not Judgement.objects.filter(clip__name__in=["secret-name-0", "secret-name-1"]).exists()
    assert sum(round_.coverage.values_list("taken", flat=True)) == 7 * judged


def test_known_answers_come_even_when_clips_run_out_but_never_alone(open_round):
    round_ = open_round(3, known_answers=KNOWN, quota=1)
    first, second = CoderClient(round_), CoderClient(round_)
    assert (first.judge_all(), first.row.known_answered) == ("done", 2)
    assert (second.judge_all(), second.row.trials.count()) == ("done", 0)


def test_a_known_answer_sent_twice_counts_once(open_round):
    coder = CoderClient(open_round(3, known_answers=KNOWN))
    coder.judge_all()
    coder.sync(event("answer", Trial.objects.get(right_label="anger").number, label="anger"))
    assert (coder.row.known_answered, Trial.objects.get(right_label="anger").given_label) == (2, "fear")


def test_known_answers_add_no_query_to_a_request(open_round):
    coder, counts = CoderClient(open_round(14, known_answers=KNOWN)), []
    coder.view()
    while len(coder.numbers) > 1:
        with CaptureQueriesContext(connection) as queries:
            coder.sync(event("answer", coder.numbers[0]), event("view", coder.numbers[1]))
        counts.append(len([query for query in queries if "SAVEPOINT" not in query["sql"]]))
    assert max(counts) == 8


def test_a_coder_whose_check_fails_is_stopped_and_holds_nothing(open_round):
    round_ = open_round(playback_check=True, quota=1)
    coder = CoderClient(round_)
    coder.sync()
    coder.step("playback_failed")
    assert coder.sync()["state"] == "stopped"
    assert not round_.coverage.exclude(taken=0).exists()


@pytest.mark.parametrize(("squares", "beeps"), [(1, 4), (4, 1)])
def test_the_check_clip_has_what_it_asks_about(tmp_path, squares, beeps):
    (tmp_path / "check.mp4").write_bytes(check_clip(squares, beeps))

    def decoded(*arguments):
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", tmp_path / "check.mp4", *arguments, "-"]
        return np.frombuffer(subprocess.run(command, check=True, capture_output=True).stdout, np.uint8).astype(int)

    row = decoded("-f", "rawvideo", "-pix_fmt", "gray").reshape(-1, HEIGHT, WIDTH)[25, HEIGHT // 2]
    loudness = abs(decoded("-f", "u8", "-ar", "8000")[:16_000] - 128).reshape(-1, 160).max(axis=1)
    assert [(np.diff(on.astype(int)) == 1).sum() for on in (row > 200, loudness > 15)] == [squares, beeps]
