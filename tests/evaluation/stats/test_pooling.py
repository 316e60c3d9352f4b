from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.stats.pooling import POOLINGS, add_frames, decide

SCORE = st.sampled_from([Fraction(tenths, 10) for tenths in (0, 1, 2, 3, 7, 10)])


def pooled(scores, clips, block=100):
    totals = np.zeros((3, len(POOLINGS), scores.shape[1]))
    for start in range(0, len(clips), block):
        add_frames(totals, scores[start : start + block], clips[start : start + block])
    return decide(totals)


def exact_totals(frames, name):
    """The definitions, in exact arithmetic."""
    evidence = {
        "odds": lambda p, frame: min(p, Fraction(999_999, 10**6)) / (1 - min(p, Fraction(999_999, 10**6))),
        "vote": lambda p, frame: Fraction(1, frame.count(p)) if 0 < p == max(frame) else 0,
    }.get(name, lambda p, frame: p)
    combine = max if name == "peak" else sum
    return [combine([0, *(evidence(frame[label], frame) for frame in frames)]) for label in range(3)]


@given(st.lists(st.tuples(st.integers(0, 2), st.tuples(SCORE, SCORE, SCORE)), max_size=20), st.integers(1, 20))
def test_every_pooling_matches_its_definition_in_blocks_of_any_size(frames, block):
    scores = np.array([frame for _, frame in frames], float).reshape(-1, 3)
    decision = pooled(scores, np.array([clip for clip, _ in frames], int), block)
    for clip in range(3):
        for at, name in enumerate(POOLINGS):
            totals = exact_totals([frame for own, frame in frames if own == clip], name)
            top = max(totals)
            assert decision.winner[clip, at] == (totals.index(top) if totals.count(top) == 1 else -1)
            assert decision.confidence[clip, at] == pytest.approx(top / sum(totals) if top else 0)
            assert np.isnan(decision.shares[clip, at]).all() == (top == 0)


def test_rounding_does_not_break_a_tie():
    decision = pooled(np.array([[0.1, 0.3], [0.2, 0.2], [0.3, 0.1]]), np.zeros(3, int))
    assert decision.winner[0].tolist() == [-1, -1, -1, -1]


def test_one_saturated_frame_decides_odds_and_peak_only():
    scores = np.array([[1.0, 0.0], *[[0.1, 0.9]] * 10])
    assert pooled(scores, np.zeros(11, int)).winner[0].tolist() == [0, 1, 0, 1]
