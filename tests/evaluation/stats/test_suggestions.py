from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.stats.suggestions import LONGEST_GAP_S, SHORTEST_S, stretches

NAMES = ["neutral", "joy", "fear"]


def scores_of(times, *events, rest=0.05):
    scores = np.tile([1 - 2 * rest, rest, rest], (len(times), 1))
    for begin, end, column, height in events:
        row = [1 - height, 0, 0]
        row[column] = height
        scores[(times >= begin) & (times < end)] = row
    return scores


def found(times, scores, names=NAMES, neutral=0):
    return [
        (pytest.approx(begin, abs=0.21), pytest.approx(end, abs=0.21), label)
        for begin, end, label in stretches(times, scores, names, neutral, 30)
    ]


@pytest.mark.parametrize("rate", [5, 25, 60])
def test_blips_are_dropped_and_short_gaps_joined_at_any_frame_rate(rate):
    times = np.arange(30 * rate) / rate
    scores = scores_of(times, (2, 4, 1, 0.9), (4.4, 6, 1, 0.9), (10, 10.2, 2, 1), (20, 30, 2, 0.9))
    assert found(times, scores) == [(2, 6, "joy"), (20, 30, "fear")]


def test_a_middling_score_extends_a_stretch_but_begins_none():
    times = np.arange(750) / 25
    scores = scores_of(times, (2, 6, 1, 0.5), (10, 14, 1, 0.5), (11, 12, 1, 0.9))
    assert found(times, scores) == [(10, 14, "joy")]


def test_without_a_neutral_score_a_resting_frown_is_the_baseline():
    times = np.arange(750) / 25
    scores = scores_of(times, (5, 8, 1, 0.7))[:, 1:]
    scores[:, 1] = 0.8
    assert found(times, scores, NAMES[1:], None) == [(5, 8, "joy")]


def test_a_long_loss_of_the_face_ends_a_stretch():
    times = np.arange(750) / 25
    scores = scores_of(times, (2, 12, 1, 0.9))
    scores[125:200] = np.nan
    assert found(times, scores) == [(2, 5, "joy"), (8, 12, "joy")]
    assert found(times, scores * np.nan) == found(times[:1], scores[:1]) == []


@given(st.integers(0, 999), st.sampled_from([0, None]))
def test_stretches_are_long_enough_apart_and_inside_the_recording(seed, neutral):
    random = np.random.default_rng(seed)
    times, scores = np.sort(random.uniform(0, 30.5, 600)), random.dirichlet([0.6, 0.3, 0.3], 60).repeat(10, axis=0)
    own = stretches(times, scores, NAMES, neutral, 30)
    assert own
    assert all(0 <= begin <= end - SHORTEST_S and end <= 30 for begin, end, _ in own)
    assert all(second.begin_s - first.end_s > LONGEST_GAP_S for first, second in pairwise(own))
