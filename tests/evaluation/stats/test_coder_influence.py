import numpy as np
import pytest

from evaluation.stats import performance


def test_two_coders_a_clip_count_twice_in_the_interval_against_a_consensus(run, monkeypatch):
    # Each pair's agreement is both coders' score, so the coders' standard error doubles.
    random, factors, inflation = np.random.default_rng(0), [], performance.inflation
    votes = np.full((300, 6), None)
    for row in votes:
        for coder in random.choice(6, 2, replace=False):
            row[coder] = "joy" if random.random() < 0.5 + coder / 10 else "fear"
    monkeypatch.setattr(performance, "inflation", lambda *given: factors.append(inflation(*given)) or factors[-1])
    widened = run(votes=votes).figure("accuracy", "average coder")
    monkeypatch.setattr(performance, "inflation", lambda *given: 1)
    plain = run(votes=votes).figure("accuracy", "average coder")
    assert factors[0] == pytest.approx(4)
    assert widened.low < plain.low < plain.high < widened.high
