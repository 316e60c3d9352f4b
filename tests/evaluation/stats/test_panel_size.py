from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from evaluation.stats import Inputs

LABELS = ["anger", "fear", "joy"]


def curve(report):
    return report.tables["panel_size"].query("condition == 'all'").set_index("size")


def by_hand(intended, votes, method):
    """One panel's accuracy and AUC."""
    earned, points = [], []
    for truth, row in zip(intended, votes, strict=True):
        cast = [vote for vote in row if vote]
        if not cast:
            continue
        top = max(map(cast.count, LABELS))
        tied = [label for label in LABELS if top and cast.count(label) == top]
        earned.append(credit := 1 / len(tied) if truth in tied else 0)
        if method == "published":
            points += [(label == truth, cast.count(label) / len(cast), 1) for label in set(cast)]
        elif top:
            points += [(True, top / len(cast), credit), (False, top / len(cast), 1 - credit)]
    right, share, weight = zip(*points, strict=True)
    return np.mean(earned), roc_auc_score(right, share, sample_weight=weight)


@settings(max_examples=6)
@given(seed=st.integers(0, 999), method=st.sampled_from(["default", "published"]))
def test_every_panel_matches_plain_counting(run, seed, method):
    random = np.random.default_rng(seed)
    intended, votes = random.choice(LABELS, 50), random.choice([*LABELS, "other"], (50, 4)).astype(object)
    votes[0, :2] = votes[1, 3] = None
    found = curve(run(intended=intended, votes=votes, method=method))
    for size in range(1, 5):
        panels = [by_hand(intended, votes[:, panel], method) for panel in combinations(range(4), size)]
        assert found.loc[size, ["accuracy", "auc"]].tolist() == pytest.approx(np.mean(panels, axis=0))
        assert found.loc[size, ["accuracy_sd", "auc_sd"]].tolist() == pytest.approx(np.std(panels, axis=0))


def test_all_the_panels_of_dupre_2020(run, shared_data):
    folder = shared_data / "dupre2020"
    inputs = Inputs(**{name: pd.read_csv(folder / f"{name}.csv") for name in ("clips", "judgements")})
    report = run(inputs, labels=inputs.clips["emotion"].unique(), method="published")
    assert curve(report)["panels"].sum() == 16_383
    assert curve(report)["accuracy"].head(3).tolist() == pytest.approx([0.725, 0.768, 0.808], abs=5e-4)
    expected = pd.read_csv(folder / "expected.csv").query("statistic == 'panel_size_auc'")
    got = [report.figure(row.statistic, "panel", row.condition, row.detail).value for row in expected.itertuples()]
    assert len(got) == 28
    assert got == pytest.approx(expected["value"].tolist(), abs=1e-4)


@pytest.mark.parametrize(("coders", "a_clip"), [(20, 20), (70, 70), (40, 5)])
def test_sampled_panels_follow_the_binomial(run, coders, a_clip):
    random = np.random.default_rng(0)
    votes = np.where(random.random((300, coders)) < 0.7, "joy", "fear")
    votes = np.where(random.random(votes.shape).argsort(axis=1) < a_clip, votes, None)
    found = curve(run(intended=["joy"] * 300, votes=votes))
    assert (len(found), found["exact"].any(), found["crossed"].all()) == (min(a_clip, 64), False, coders == 20)
    assert found["accuracy"].head(3).tolist() == pytest.approx([0.7, 0.7, 0.784], abs=0.03)


def test_a_sparse_curve_keeps_the_same_clips_at_every_size(run):
    votes = [["joy"] * 3 + [None], [None] + ["joy"] * 3] * 5 + [["fear"]] * 2
    found = curve(run(intended=["joy"] * 12, votes=votes))
    assert (found["clips"].tolist(), found["accuracy"].tolist()) == ([10] * 3, [1] * 3)


def test_panels_are_not_scored_against_their_own_consensus(run):
    assert curve(run(votes=[["joy"] * 3] * 4)).empty
