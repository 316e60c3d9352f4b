import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from evaluation.stats import coder_pairs


@settings(max_examples=6)
@given(seed=st.integers(0, 999))
def test_pairs_who_share_twenty_clips_match_scikit_learn(run, simulate, seed):
    inputs = simulate(seed, clips=25, classifiers=0)
    wide = inputs.judgements.pivot(index="clip", columns="coder", values="label")
    shared = {(a, b): wide[[a, b]].dropna() for a in wide for b in wide if a < b}
    wanted = {pair: cohen_kappa_score(*rows.to_numpy().T) for pair, rows in shared.items() if len(rows) >= 20}
    pairs = run(inputs).tables["private_coder_pairs"].query("condition == 'all'")
    assert pairs.set_index(["first", "second"])["kappa"].to_dict() == pytest.approx(wanted)


def test_too_few_shared_clips_or_one_label_give_a_reason(run):
    assert "share 20 clips" in run(votes=[["joy", "fear"]] * 19).figure("mean_cohen_kappa", "coders").note
    assert "one label" in run(votes=[["joy", "joy"]] * 20).figure("mean_cohen_kappa", "coders").note


def test_a_crowd_too_dense_to_pair_keeps_its_busiest_coders_and_says_so(run, monkeypatch):
    monkeypatch.setattr(coder_pairs, "MOST_MEETINGS", 20 * 40**2)
    report = run(votes=np.random.default_rng(0).choice(["joy", "fear"], (20, 80)))
    assert report.left_out["coders_not_paired"] == 40
    assert report.figure("mean_cohen_kappa", "coders").n == 40 * 39 / 2
    assert len(report.tables["private_coder_pairs"]) == coder_pairs.MOST_PAIRS_KEPT
