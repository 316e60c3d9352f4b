import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from evaluation.stats import Inputs


@pytest.fixture
def rate(run):
    """A report on ratings given as clips by coders."""
    return lambda rows: run(votes=[[None if np.isnan(value) else ("joy", value) for value in row] for row in rows])


def values(report, *statistics):
    return [report.figure(name, "coders", detail="confidence").value for name in statistics]


def test_krippendorff_2011(rate, shared_data):
    report = rate(pd.read_csv(shared_data / "agreement/krippendorff2011.csv").to_numpy())
    alphas = values(report, "krippendorff_alpha_ordinal", "krippendorff_alpha_interval")
    assert alphas == pytest.approx([0.815388, 0.849107], abs=1e-6)


def test_shrout_and_fleiss_1979(rate, shared_data):
    report = rate(pd.read_csv(shared_data / "agreement/shrout_fleiss1979.csv").to_numpy())
    wanted = [0.16574, 0.28976, 0.71484, 0.62005]
    assert values(report, "icc_1_1", "icc_2_1", "icc_3_1", "icc_2_k") == pytest.approx(wanted, abs=1e-5)


@settings(max_examples=6)
@given(seed=st.integers(0, 999))
def test_alphas_and_published_tests_match_other_packages(run, simulate, seed):
    inputs = simulate(seed, classifiers=0)
    report = run(inputs, method="published")
    wide = inputs.judgements.pivot(index="coder", columns="clip", values="confidence").to_numpy(float)
    wanted = [krippendorff.alpha(wide, level_of_measurement=level) for level in ("ordinal", "interval")]
    assert values(report, "krippendorff_alpha_ordinal", "krippendorff_alpha_interval") == pytest.approx(wanted)
    posed, spontaneous = (rows for _, rows in inputs.judgements.merge(inputs.clips).groupby("condition")["confidence"])
    t, test = report.figure("confidence_t", "coders", "posed", "spontaneous"), stats.ttest_ind(posed, spontaneous)
    assert (t.value, t.p) == pytest.approx((test.statistic, test.pvalue))
    mean = report.figure("confidence_mean", "coders", "posed")
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(posed, 0).confidence_interval())


def test_a_sparse_design_has_the_one_way_icc_only(rate):
    report = rate([[1, 2, np.nan], [np.nan, 5, 6], [9, np.nan, 10]])
    assert values(report, "icc_1_1") == pytest.approx([31.5 / 32.5])
    assert "every coder" in report.figure("icc_2_1", "coders", detail="confidence").note


def test_ratings_that_never_vary_have_no_agreement(rate):
    report = rate(np.full((6, 3), 0.1))
    assert np.isnan(values(report, "icc_1_1", "icc_2_1", "krippendorff_alpha_interval")).all()
    assert report.figure("confidence_sd", "coders").value == 0


def test_genuineness_in_dupre_2020_with_coders_as_a_sample(run, shared_data):
    folder = shared_data / "dupre2020"
    inputs = Inputs(**{name: pd.read_csv(folder / f"{name}.csv") for name in ("clips", "judgements")})
    report = run(inputs, labels=inputs.clips["emotion"].unique(), scales=["genuineness"])
    expected = pd.read_csv(folder / "expected.csv").fillna({"detail": ""})
    expected = expected[expected["statistic"].str.match("genuineness")]
    assert len(expected) >= 10
    for row in expected.itertuples():
        got = report.figure(row.statistic, row.source, row.condition, row.detail).value
        assert got == pytest.approx(row.value, abs=row.tolerance)
    difference = report.figure("genuineness_difference", "coders", "posed", "spontaneous")
    assert (difference.high - difference.low) / 2 == pytest.approx(stats.t.ppf(0.975, 14) * 0.207, rel=0.1)
