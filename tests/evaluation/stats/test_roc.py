import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve

from evaluation.stats import roc


def auc_of(rows):
    return roc_auc_score(rows["label"] == rows["emotion"], rows["confidence"])


@pytest.fixture(scope="session")
def score(run):
    def report(right, confidence, **settings):
        answers = [("joy" if hit else "fear", level) for hit, level in zip(right, confidence, strict=True)]
        return run(intended=["joy"] * len(answers), outputs={"A": answers}, **settings)

    return report


@settings(max_examples=8)
@given(seed=st.integers(0, 999))
def test_auc_curve_and_interval_match_scikit_learn(run, simulate, jackknife_by_hand, seed):
    inputs = simulate(seed)
    reported = inputs.clips.merge(inputs.outputs.query("classifier == 'classifier0'"))
    answered = reported[reported["label"] != "undetermined"]
    report = run(inputs)
    auc = report.figure("auc", "classifier0")
    assert (auc.value, auc.n) == pytest.approx((auc_of(answered), len(answered)))
    assert (auc.low, auc.high) == pytest.approx(jackknife_by_hand(answered, "subject", auc_of, kish=True))
    points = report.tables["roc"].query("condition == 'all' and source == 'classifier0'")
    wanted = roc_curve(answered["label"] == answered["emotion"], answered["confidence"], drop_intermediate=False)
    np.testing.assert_allclose(points[["fpr", "tpr"]].T, wanted[:2])
    assert run(inputs, method="published").figure("auc", "classifier0").value == pytest.approx(auc_of(reported))


def test_an_inverted_classifier_has_auc_0(score):
    assert score([1, 1, 0, 0], [0, 0.2, 0.8, 1]).figure("auc", "A").value == 0


def test_noise_is_near_a_half_and_its_curve_is_thinned(score):
    right, confidence = np.random.default_rng(0).random((2, 20_000))
    report = score(right < 0.6, confidence)
    auc, points = report.figure("auc", "A"), report.tables["roc"]
    assert 0.48 < auc.low < 0.5 < auc.high < 0.52
    assert len(points) <= 2 * roc.DRAWN_STEPS + 2
    assert points[["fpr", "tpr"]].iloc[[0, -1]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert np.trapezoid(points["tpr"], points["fpr"]) == pytest.approx(auc.value, abs=1e-3)


@pytest.mark.parametrize(
    ("right", "confidence", "reason"),
    [([1, 1], [0.5, 0.9], "is right"), ([0, 0], [0.5, 0.9], "is wrong"), ([1, 0], [None, None], "no confidence")],
)
def test_with_nothing_to_separate_there_is_no_roc(score, right, confidence, reason):
    report = score(right, confidence)
    assert np.isnan(report.figure("auc", "A").value)
    assert reason in report.figure("auc", "A").note
    assert report.tables["roc"].empty


def test_answers_without_confidence_are_counted(score):
    report = score([1, 0, 0], [0.9, 0.2, None])
    assert report.figure("auc", "A").n == 2
    assert report.left_out["clips_without_confidence:A"] == 1


def test_the_published_panel_has_a_point_for_every_label_voted_for(run):
    votes = [["joy", "joy", "joy", "other"], ["fear", "fear", "joy", "anger"]]
    auc = run(intended=["joy"] * 2, votes=votes, method="published").figure("auc", "panel")
    assert auc.value == pytest.approx(roc_auc_score([1, 0, 0, 1, 0], [3, 1, 2, 1, 1]))


@pytest.mark.parametrize("most_resampled", [roc.MOST_POINTS_RESAMPLED, 0])
def test_the_published_interval_matches_scipys_bootstrap(score, monkeypatch, most_resampled):
    monkeypatch.setattr(roc, "MOST_POINTS_RESAMPLED", most_resampled)
    random = np.random.default_rng(0)
    right = random.random(300) < 0.6
    confidence = (random.random(300) * 0.7 + right * 0.2).round(1)

    def auc(hits, misses, axis):
        return stats.mannwhitneyu(hits, misses, axis=axis).statistic / (right.sum() * (~right).sum())

    samples = confidence[right], confidence[~right]
    wanted = stats.bootstrap(samples, auc, n_resamples=4000, method="percentile", rng=random).confidence_interval
    got = score(right, confidence, method="published").figure("auc", "A")
    assert (got.low, got.high) == pytest.approx(wanted, abs=0.005)


def test_the_seed_moves_a_resampled_interval_and_another_classifier_does_not(run, simulate):
    inputs = simulate()
    alone = type(inputs)(clips=inputs.clips, outputs=inputs.outputs.query("classifier == 'classifier1'"))
    first, apart, reseeded = (
        run(tables, method="published", seed=seed).figure("auc", "classifier1")[["low", "high"]].tolist()
        for tables, seed in ((inputs, 1), (alone, 1), (inputs, 2))
    )
    assert first == apart != reseeded
