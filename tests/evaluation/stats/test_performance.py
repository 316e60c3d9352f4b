from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from evaluation.stats import Inputs

LABELS = ["anger", "fear", "joy"]


def first_classifier(inputs):
    answers = inputs.outputs[inputs.outputs["classifier"] == "classifier0"]
    return inputs.clips.merge(answers, how="left").fillna({"label": "undetermined"})


def share_right(rows):
    return (rows["label"] == rows["emotion"]).mean()


def macro_f1(rows):
    return metrics.f1_score(rows["emotion"], rows["label"], labels=LABELS, average="macro")


@settings(max_examples=8)
@given(seed=st.integers(0, 999))
def test_figures_match_scikit_learn(run, simulate, seed):
    inputs = simulate(seed)
    report = run(inputs)
    for source, rows in {
        "classifier0": first_classifier(inputs),
        "average coder": inputs.clips.merge(inputs.judgements),
    }.items():
        truth, answer = rows["emotion"], rows["label"]
        ppv, tpr, f1, _ = metrics.precision_recall_fscore_support(truth, answer, labels=LABELS)
        tnr = [metrics.recall_score(truth != label, answer != label) for label in LABELS]
        for statistic, wanted in {"ppv": ppv, "tpr": tpr, "f1": f1, "tnr": tnr}.items():
            assert [report.figure(statistic, source, detail=label).value for label in LABELS] == pytest.approx(wanted)
        assert report.figure("accuracy", source).value == pytest.approx(metrics.accuracy_score(truth, answer))
        assert report.figure("balanced_accuracy", source).value == pytest.approx(tpr.mean())
        assert report.figure("macro_f1", source).value == pytest.approx(f1.mean())
        assert report.figure("coverage", source).value == pytest.approx((answer != "undetermined").mean())
        cells = report.tables["confusions"].query("condition == 'all' and source == @source")
        matrix = metrics.confusion_matrix(truth, answer, labels=[*LABELS, "other", "undetermined"])
        assert cells["count"].tolist() == matrix[:3].ravel().tolist()


@pytest.mark.parametrize(("subjects", "unit"), [(8, "subject"), (4, "clip")])
def test_default_intervals_are_the_jackknife_with_wilson_as_floor(run, simulate, jackknife_by_hand, subjects, unit):
    inputs = simulate(subjects=subjects)
    report, rows = run(inputs), first_classifier(inputs)
    low, high = jackknife_by_hand(rows, unit, share_right, kish=True)
    floor = proportion_confint(share_right(rows) * len(rows), len(rows), method="wilson")
    accuracy, f1 = report.figure("accuracy", "classifier0"), report.figure("macro_f1", "classifier0")
    assert (accuracy.low, accuracy.high) == pytest.approx((min(low, floor[0]), max(high, floor[1])))
    assert (f1.low, f1.high) == pytest.approx(jackknife_by_hand(rows, unit, macro_f1, kish=True))
    assert any("these subjects only" in note for note in report.notes) == (unit == "clip")


def test_a_perfect_score_has_wilsons_interval_over_clips(run):
    report = run(intended=["joy"] * 10, votes=[["joy"] * 6] * 10, outputs={"A": [("joy", 0.9)] * 10})
    for source in ("A", "average coder"):
        accuracy = report.figure("accuracy", source)
        assert (accuracy.low, accuracy.high) == pytest.approx(proportion_confint(10, 10, method="wilson"))


def test_coders_are_a_sample_too(run):
    # Every clip gets the same share of right answers, so only the coders vary.
    report = run(intended=["joy"] * 200, votes=[["joy"] * 6 + ["fear"] * 4] * 200)
    accuracy = report.figure("accuracy", "average coder")
    assert accuracy.low < 0.35 < 0.8 < accuracy.high


def test_default_intervals_cover_when_subjects_differ(run):
    # Each classifier is one independent simulated study, whose true accuracy is 0.5 by symmetry.
    random, studies, subject = np.random.default_rng(0), 300, np.arange(120) // 10
    right = random.random((studies, 120)) < random.beta(2, 2, (studies, 12))[:, subject]
    clips = pd.DataFrame({"clip": range(120), "emotion": "joy", "subject": subject})
    study, clip = np.indices(right.shape).reshape(2, -1)
    outputs = pd.DataFrame({"classifier": study, "clip": clip, "label": np.where(right.ravel(), "joy", "fear")})
    board = run(Inputs(clips=clips, outputs=outputs)).tables["leaderboard"].query("kind == 'classifier'")
    assert 0.93 <= ((board["accuracy_low"] <= 0.5) & (board["accuracy_high"] >= 0.5)).mean() <= 0.98


def test_failed_empty_and_partial_runs_never_outrank_a_complete_one(run):
    complete = [("joy", 0.9), ("joy", 0.8), ("joy", 0.4), ("fear", 0.5)]
    outputs = {"complete": complete, "twin": complete, "partial": complete[:2], "failed": [("undetermined", 0)] * 4}
    board = run(intended=["joy"] * 4, outputs=outputs).tables["leaderboard"].dropna(subset="rank")
    assert board[["source", "rank", "accuracy", "coverage"]].to_numpy().tolist() == [
        ["complete", 1, 0.75, 1],
        ["twin", 1, 0.75, 1],
        ["partial", 3, 0.5, 0.5],
        ["failed", 4, 0, 0],
    ]


def test_a_study_of_smiles_alone_does_not_narrow_the_labels(run):
    report = run(intended=["joy"] * 2, votes=[["fear", "fear", "joy"], ["joy"] * 3])
    assert report.figure("accuracy", "panel").value == report.figure("balanced_accuracy", "panel").value == 0.5
    assert "No clip" in report.figure("tpr", "panel", detail="fear").note
    assert "never gave" in report.figure("ppv", "panel", detail="anger").note
    assert "Every clip" in report.figure("tnr", "panel", detail="joy").note


def test_the_panel_on_escapes_ties_and_unjudged_clips(run):
    votes = [["joy", "other", "other", "other"], ["joy", "fear"], ["other"], []]
    report = run(intended=["joy"] * 4, votes=votes, outputs={"A": [("joy", 1)] * 4})
    assert report.figure("accuracy", "panel")[["value", "n"]].tolist() == [1 / 3, 3]
    assert report.figure("coverage", "panel").value == 2 / 3
    assert report.tables["roc"].query("source == 'panel'")["threshold"].dropna().tolist() == [0.5, 0.25]
    assert report.left_out["clips_without_judgements"] == 1


def test_clips_without_a_scored_intended_label_are_counted(run, simulate):
    inputs = simulate()
    emotion = [None, None, "other", *inputs.clips["emotion"][3:]]
    report = run(replace(inputs, clips=inputs.clips.assign(emotion=emotion)))
    assert report.figure("accuracy", "classifier0").n == 57
    assert (report.left_out["clips_without_intended_label"], report.left_out["clips_with_unscored_label"]) == (2, 1)
