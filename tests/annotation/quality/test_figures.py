from itertools import combinations, groupby
from statistics import mean, median

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from annotation.quality.figures import coder_figures
from annotation.quality.flags import FLAGS

COLUMNS = ["coder", "clip", "round", "label", "usable", "decision_ms", "flagged"]
ROW = st.tuples(
    *(st.integers(1, 5), st.integers(1, 4), st.integers(1, 2), st.sampled_from("abc"), st.booleans()),
    *(st.none() | st.floats(0, 9000), st.booleans()),
)


def figures(rows, ids=range(1, 7), **counts):
    defaults = {"ordered": True, "failures": 0, "known_answered": 0, "known_right": 0}
    return coder_figures(pd.DataFrame(defaults | counts, index=ids), pd.DataFrame(rows, columns=COLUMNS), 7)


def plainly(rows, coder):
    own = [row for row in rows if row[0] == coder]
    labels = [row[3] for row in own]
    others = [[other[3] for other in rows if other[1] == row[1] and other[0] != coder and other[4]] for row in own]
    shares = [votes.count(label) / len(votes) for label, votes in zip(labels, others, strict=True) if votes]
    peers = [mean(a == b for a, b in combinations(votes, 2)) for votes in others if len(votes) > 1]
    times = [row[5] for row in own if row[5] is not None and not row[6]]
    return {
        "judged": len(own),
        "compared": len(shares),
        "agreement": mean(shares or [np.nan]),
        "peer_agreement": mean(peers or [np.nan]),
        "timed": len(times),
        "median_decision_ms": median(times or [np.nan]),
        "flagged_trials": sum(row[6] for row in own),
        "longest_run": max((len(list(run)) for _, run in groupby(labels)), default=np.nan),
        "commonest_share": max(map(labels.count, labels)) / len(own) if own else np.nan,
    }


@given(st.lists(ROW, max_size=40))
def test_the_figures_match_a_plain_computation(rows):
    table = figures(rows)
    for coder in table.index:
        expected = plainly(rows, coder)
        assert table.loc[coder, list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)
        labels = [row[3] for row in rows if row[0] == coder]
        assert labels.count(table.loc[coder, "commonest_label"]) == max(map(labels.count, labels), default=0)


def test_the_known_answer_flag_is_a_binomial_test():
    right, answered = np.array([(k, n) for n in range(15) for k in range(n + 1)]).T
    table = figures([], range(len(right)), known_right=right, known_answered=answered)
    assert list(table["flags"] == "known") == list(binom.cdf(right, answered, 0.8) < 0.01)


def simulated_crowd(coders, trials, seed=0):
    """Honest coders, right seven times in ten, with about nine judgements a clip."""
    dice = np.random.default_rng(seed)
    clips = max(coders * trials // 9, trials)
    return [
        [coder, clip, 1, "abcdefg"[clip % 7 if dice.random() < 0.7 else dice.integers(7)], True, time, False]
        for coder in range(coders)
        for clip, time in zip(dice.choice(clips, trials, False), dice.lognormal(7.5, 0.4, trials), strict=True)
    ]


@pytest.mark.parametrize("trials", [3, 20, 100])
def test_honest_coders_are_rarely_flagged(trials):
    assert (figures(simulated_crowd(500, trials), range(500))["flag_count"] > 0).mean() < 0.02


def test_each_kind_of_careless_coder_is_flagged():
    rows, dice = simulated_crowd(60, 40), np.random.default_rng(1)
    for row in rows:
        row[3] = {0: "abcdefg"[dice.integers(7)], 1: "a"}.get(row[0], row[3])
        row[5] = 300 if row[0] == 2 else row[5]
        row[6] = row[0] == 3
    table = figures(rows, range(60), failures=[0, 0, 0, 0, 15] + [0] * 55)
    assert list(table["flags"][:6]) == ["agreement", "agreement repeats", "speed", "timing", "failures", ""]
    assert set(" ".join(table["flags"]).split()) | {"known"} == set(FLAGS)


def test_two_odd_answers_prove_nothing():
    rows = simulated_crowd(30, 20) + [[30, clip, 1, "g", True, 50, False] for clip in (0, 1)]
    assert figures(rows, range(31)).loc[30, "flags"] == ""
