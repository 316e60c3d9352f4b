from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

from evaluation.stats import comparisons
from evaluation.stats.significance import holm

RIGHT, WRONG = ("joy", 0.9), ("fear", 0.5)


def side_by_side(inputs):
    rows = inputs.clips.set_index("clip")
    for side, name in (("a", "classifier0"), ("b", "classifier1")):
        answers = inputs.outputs[inputs.outputs["classifier"] == name].set_index("clip").reindex(rows.index)
        rows[f"{side}_right"] = answers["label"] == rows["emotion"]
        rows[f"{side}_confidence"] = answers["confidence"].where(answers["label"] != "undetermined")
    return rows


def accuracy_gap(rows):
    return rows["a_right"].mean() - rows["b_right"].mean()


def auc_gap(rows):
    return roc_auc_score(rows["a_right"], rows["a_confidence"]) - roc_auc_score(rows["b_right"], rows["b_confidence"])


@settings(max_examples=4)
@given(seed=st.integers(0, 999))
def test_default_tests_match_leaving_each_subject_out_by_hand(run, simulate, seed):
    inputs = simulate(seed, clips=90)
    report, everything = run(inputs), side_by_side(inputs)
    for statistic, gap, rows in (("accuracy", accuracy_gap, everything), ("auc", auc_gap, everything.dropna())):
        sizes = rows["subject"].value_counts()
        error = np.sqrt(np.var([gap(rows[rows["subject"] != name]) for name in sizes.index]) * (len(sizes) - 1))
        t = stats.t(sizes.sum() ** 2 / (sizes**2).sum() - 1)
        table = report.tables[f"{statistic}_comparisons"].query("condition == 'all'")
        d, margin = gap(rows) / error, t.ppf(0.975) * error
        assert table.iloc[0][["clips", "difference", "low", "d", "p_uncorrected"]].tolist() == pytest.approx(
            [len(rows), gap(rows), gap(rows) - margin, d, 2 * t.sf(abs(d))]
        )
        tested = table.dropna(subset="p")
        assert tested["p"].tolist() == pytest.approx(multipletests(tested["p_uncorrected"], method="holm")[1])
        figure = report.figure(f"{statistic}_d", "classifier0", detail="classifier1")
        assert (figure.value, figure.p) == (table["d"].iloc[0], table["p"].iloc[0])


def test_with_clips_as_units_accuracy_is_the_paired_t_test(run, simulate):
    inputs = simulate(subjects=1, coders=0)
    rows = side_by_side(inputs)
    wanted = stats.ttest_rel(rows["a_right"].astype(float), rows["b_right"].astype(float))
    figure = run(inputs).figure("accuracy_d", "classifier0", detail="classifier1")
    assert (figure.value, figure.p) == pytest.approx((wanted.statistic, wanted.pvalue))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_matches_statsmodels_and_skips_what_was_not_tested(p):
    assert holm(np.array([np.nan, *p])).tolist() == pytest.approx(
        [np.nan, *multipletests(p, method="holm")[1]], nan_ok=True
    )


@pytest.mark.parametrize("method", ["default", "published"])
def test_swapping_two_sources_flips_d_and_a_copy_gives_p_1(run, simulate, method):
    inputs = simulate(coders=0)
    copy = inputs.outputs.query("classifier == 'classifier0'").assign(classifier="copy")
    report = run(replace(inputs, outputs=pd.concat([inputs.outputs, copy])), method=method)
    for statistic in ("accuracy", "auc"):
        same = report.figure(f"{statistic}_d", "classifier0", detail="copy")
        assert (same.value, same.p) == (0, 1)
        forth = report.figure(f"{statistic}_d", "classifier0", detail="classifier1")
        back = report.figure(f"{statistic}_d", "classifier1", detail="copy")
        assert forth.value == pytest.approx(-back.value, rel=0.06 if method == "published" else 1e-9)


def test_the_published_d_is_unpaired_normal_and_uncorrected(run, simulate, monkeypatch):
    inputs = simulate(clips=200)
    drawn = run(inputs, method="published").tables["auc_comparisons"]
    monkeypatch.setattr(comparisons, "MOST_POINTS_RESAMPLED", 0)
    exact = run(inputs, method="published").tables["auc_comparisons"]
    assert drawn["d"].tolist() == pytest.approx(exact["d"].tolist(), rel=0.06)
    assert drawn["d"].tolist() != exact["d"].tolist()
    assert drawn["p"].tolist() == pytest.approx(2 * stats.norm.sf(drawn["d"].abs()))


def test_humans_are_compared_on_the_clips_that_they_judged_and_as_a_sample(run):
    votes = [["joy"] * 6 + ["fear"] * 4] * 100
    report = run(intended=["joy"] * 150, votes=votes, outputs={"A": [RIGHT] * 75 + [WRONG] * 75})
    coder = report.figure("accuracy_difference", "A", detail="average coder")
    assert (coder.value, coder.n) == pytest.approx((0.15, 100))
    assert coder.p > 0.3
    assert report.figure("accuracy_difference", "A", detail="panel").p < 0.001


def test_sources_with_no_answered_clip_in_common_have_no_auc_difference(run):
    report = run(intended=["joy"] * 4, outputs={"A": [RIGHT, WRONG], "B": [None, None, RIGHT, WRONG]})
    assert report.figure("auc_d", "A", detail="B").note == comparisons.NO_DIFFERENCE


def test_ranks_that_the_data_cannot_tell_apart(run):
    outputs = {"best": [RIGHT] * 40, "near": [RIGHT] * 39 + [WRONG], "far": [WRONG] * 40}
    report = run(intended=["joy"] * 40, outputs=outputs)
    board = report.tables["leaderboard"].dropna(subset="rank")
    assert board[["source", "best_rank", "worst_rank"]].to_numpy().tolist() == [
        ["best", 1, 2],
        ["near", 1, 2],
        ["far", 3, 3],
    ]


def test_past_the_limit_nothing_is_compared_and_a_note_says_so(run, simulate, monkeypatch):
    monkeypatch.setattr(comparisons, "MOST_CLASSIFIERS", 1)
    report = run(simulate())
    assert report.tables["accuracy_comparisons"].empty
    assert any("Pairs are compared for up to 1" in note for note in report.notes)
