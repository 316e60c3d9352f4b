import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import fleiss_kappa

from evaluation.stats import Inputs


@pytest.fixture(scope="session")
def agree(run):
    def report(rows, columns):
        judgements = rows[columns].set_axis(["clip", "coder", "label"], axis=1).astype("str")
        return run(Inputs(judgements=judgements), labels=sorted(judgements["label"].unique()))

    return report


def kappas(report):
    return report.figures.query("statistic == 'fleiss_kappa'")["value"].tolist()


def test_fleiss_1971(agree, shared_data):
    rows = pd.read_csv(shared_data / "agreement/fleiss1971_diagnoses.csv").reset_index().melt("index")
    report = agree(rows, ["index", "variable", "value"])
    overall, *by_label = kappas(report)
    assert report.figure("gwet_ac1", "coders").value == pytest.approx(0.44788, abs=1e-5)
    assert overall == pytest.approx(0.4302445, abs=1e-7)
    assert by_label == pytest.approx([0.245, 0.245, 0.520, 0.471, 0.566], abs=5e-4)


def test_unequal_numbers_of_ratings(run, shared_data):
    counts = pd.read_csv(shared_data / "agreement/flp_unequal_binary_counts.csv")
    report = run(votes=[["joy"] * pos + ["fear"] * neg for pos, neg in counts.to_numpy()], labels=["joy", "fear"])
    assert report.figure("krippendorff_alpha", "coders").value == pytest.approx(0.552795, abs=1e-6)
    assert report.figure("gwet_ac1", "coders").value == pytest.approx(0.57387, abs=1e-5)
    assert kappas(report)[0] == pytest.approx(0.541545, abs=1e-6)


def test_crowd_workers_on_faces(agree, shared_data):
    rows = pd.read_csv(shared_data / "agreement/face_answers.csv")
    assert kappas(agree(rows, ["question", "worker", "answer"]))[0] == pytest.approx(0.494855, abs=1e-6)


def test_a_psychopy_validation_study(run, shared_data):
    rows = pd.read_csv(shared_data / "agreement/genuine_validation.csv").rename(columns={"File.name": "clip"})
    rows = rows.assign(
        coder=rows["Pt.id"],
        label=rows["EIJ.label"],
        emotion=rows["File.emotion"].str.lower().replace("fearful", "fear"),
    )
    inputs = Inputs(clips=rows[["clip", "emotion"]].drop_duplicates(), judgements=rows[["clip", "coder", "label"]])
    report = run(inputs, labels=rows["emotion"].unique())
    assert kappas(report)[0] == pytest.approx(0.872460, abs=1e-6)
    assert report.figure("accuracy", "average coder").value == pytest.approx(0.954167, abs=1e-6)


@settings(max_examples=10)
@given(seed=st.integers(0, 999), coders=st.integers(2, 6))
def test_complete_designs_match_statsmodels(run, seed, coders):
    votes = np.random.default_rng(seed).choice(["anger", "fear", "joy", "other"], (25, coders))
    counts = pd.DataFrame({label: (votes == label).sum(axis=1) for label in np.unique(votes)})
    report = run(votes=votes)
    kappa = report.figure("fleiss_kappa", "coders")
    assert kappa.value == pytest.approx(fleiss_kappa(counts))
    against_rest = np.stack([counts["joy"], coders - counts["joy"]], axis=1)
    assert report.figure("fleiss_kappa", "coders", detail="joy").value == pytest.approx(fleiss_kappa(against_rest))
    pairs = [row[a] == row[b] for row in votes for a in range(coders) for b in range(a)]
    assert report.figure("raw_agreement", "coders").value == pytest.approx(np.mean(pairs))


def test_a_clip_with_one_judgement_is_left_out_and_counted(run):
    votes = [["joy"] * 7 + ["fear"], ["fear"] * 7 + ["joy"] * 2, ["joy"]]
    report = run(votes=votes)
    kappa = report.figure("fleiss_kappa", "coders")
    assert kappa.value == pytest.approx(1 - (7 / 8 + 14 / 9) / (15 * 9 / 17 * 8 / 17))
    assert (kappa.n, report.left_out["clips_with_under_two_judgements"]) == (2, 1)


def test_when_everyone_chose_one_label_kappa_is_undefined(run):
    report = run(votes=[["joy"] * 3] * 4)
    assert np.isnan(kappas(report)).all()
    assert "Everyone chose one label" in report.figure("fleiss_kappa", "coders").note
    assert "Nobody chose" in report.figure("fleiss_kappa", "coders", detail="fear").note
    assert report.figure("raw_agreement", "coders").value == 1


def test_a_label_on_which_nobody_ever_agreed_has_no_interval(run):
    report = run(votes=[["joy", "joy"], ["fear", "fear"], ["joy", "fear"]] * 10 + [["joy", "anger"]] * 3)
    assert "too little data" in report.figure("fleiss_kappa", "coders", detail="anger").note
    assert report.figure("fleiss_kappa", "coders", detail="fear").note == ""


def test_one_coder_has_nobody_to_agree_with(run):
    assert "two or more" in run(votes=[["joy"], ["fear"]]).figure("fleiss_kappa", "coders").note


def test_a_missing_rating_is_no_category(run):
    report = run(votes=[["joy", "joy", None], ["joy"] * 3, ["fear", None, "fear"]])
    assert kappas(report)[0] == report.figure("krippendorff_alpha", "coders").value == 1


def test_among_classifiers_undetermined_is_a_label_and_unreported_is_not(run):
    first = [("joy", 1), ("undetermined", 0), ("joy", 1), ("joy", 1)]
    report = run(outputs={"A": first, "B": [("joy", 1), ("undetermined", 0), ("undetermined", 0), None]})
    assert report.figure("fleiss_kappa", "classifiers").value == pytest.approx(fleiss_kappa([[2, 0], [0, 2], [1, 1]]))
    assert report.left_out["clips_with_under_two_outputs"] == 1


def test_krippendorff_2011(agree, shared_data):
    rows = pd.read_csv(shared_data / "agreement/krippendorff2011.csv").reset_index().melt("index").dropna()
    report = agree(rows.astype({"value": int}), ["index", "variable", "value"])
    assert report.figure("krippendorff_alpha", "coders").value == pytest.approx(0.743421, abs=1e-6)
    assert report.figure("gwet_ac1", "coders").value == pytest.approx(0.77544, abs=1e-5)


@settings(max_examples=8)
@given(seed=st.integers(0, 999))
def test_alpha_with_gaps_matches_the_krippendorff_package(run, seed):
    codes = np.random.default_rng(seed).choice([0, 1, 2, np.nan], (20, 4))
    report = run(votes=[[{0: "anger", 1: "fear", 2: "joy"}.get(code) for code in row] for row in codes])
    wanted = krippendorff.alpha(codes.T, level_of_measurement="nominal")
    assert report.figure("krippendorff_alpha", "coders").value == pytest.approx(wanted)


def test_kappa_is_tested_against_chance(run, simulate):
    inputs = simulate(clips=300, subjects=50)
    shuffled = inputs.judgements.assign(label=inputs.judgements["label"].sample(frac=1, random_state=0).to_numpy())
    assert run(inputs).figure("fleiss_kappa", "coders").p < 0.001
    assert run(Inputs(judgements=shuffled)).figure("fleiss_kappa", "coders").p > 0.05


def test_only_the_default_interval_widens_for_coders_who_differ(run):
    random = np.random.default_rng(0)
    truth = random.choice(["anger", "fear", "joy"], (400, 1))
    votes = np.where(random.random((400, 5)) < [1, 0.9, 0.8, 0.6, 0.2], truth, random.permutation(truth))
    default, published = (run(votes=votes, method=m).figure("fleiss_kappa", "coders") for m in ("default", "published"))
    assert default.high - default.low > 4 * (published.high - published.low)
