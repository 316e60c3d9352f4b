import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from affectbench.demo.simulation import EMOTIONS, LABELS, simulate


def scored(table, study):
    return table.merge(study.clips).assign(right=lambda rows: rows["label"] == rows["emotion"])


def test_the_seed_decides_everything():
    one, again = simulate(), simulate()
    again.frames(again.classifiers[1])
    pd.testing.assert_frame_equal(one.judgements, again.judgements)
    pd.testing.assert_frame_equal(one.frames(one.classifiers[0]), again.frames(again.classifiers[0]))
    assert not one.judgements.equals(simulate(seed=99).judgements)


def test_the_default_study_is_balanced_and_labelled_simulated():
    study = simulate()
    assert (pd.crosstab(study.clips["subject"], study.clips["emotion"]) == 1).all(axis=None)
    assert (pd.crosstab(study.clips["condition"], study.clips["emotion"]) == 3).all(axis=None)
    assert study.clips["clip"].str.fullmatch(r"clip-\d\d").all()
    assert study.coders["coder"].str.fullmatch(r"simulated-\d\d").all()
    assert len({name for name in study.classifiers if name.endswith("(simulated)")}) == 4
    assert len(study.judgements) == 36 * 12


@given(st.integers(1, 50), st.integers(1, 30), st.data())
def test_each_clip_gets_its_judgements_from_different_coders(clips, coders, data):
    per_clip = data.draw(st.integers(1, coders))
    judgements = simulate(clips=clips, coders=coders, judgements_per_clip=per_clip).judgements
    assert len(judgements) == clips * per_clip
    assert (judgements.groupby("clip")["coder"].nunique() == per_clip).all()
    assert judgements["label"].isin(LABELS).all()
    assert judgements["genuineness"].between(1, 7).all()
    assert judgements["confidence"].between(1, 10).all()
    assert (judgements["decision_ms"] > judgements["clip_end_ms"]).all()


def test_more_judgements_than_coders_are_refused():
    with pytest.raises(ValueError, match="at most one judgement"):
        simulate(coders=3, judgements_per_clip=4)


def test_coders_err_as_people_do():
    study = simulate(clips=1200)
    rows = scored(study.judgements, study)
    means = rows.groupby("condition")[["right", "genuineness"]].mean()
    assert 0.9 > means.loc["posed", "right"] > means.loc["spontaneous", "right"] > 0.5
    assert means.loc["posed", "genuineness"] < means.loc["spontaneous", "genuineness"]
    commonest_error = rows[~rows["right"]].groupby("emotion")["label"].agg(lambda labels: labels.mode()[0])
    assert list(commonest_error[["fear", "disgust"]]) == ["surprise", "anger"]
    assert 0.01 < (rows["label"] == "other").mean() < 0.1
    assert 0.6 < roc_auc_score(rows["right"], rows["confidence"]) < 0.95


def test_classifiers_differ_in_quality():
    study = simulate(clips=3000)
    accuracies = [scored(study.answers(name), study)["right"].mean() for name in study.classifiers]
    assert (np.diff(accuracies) < -0.04).all()


def test_every_demo_classifier_has_a_confidence_roc_in_each_condition():
    study = simulate()
    for name in study.classifiers:
        for _, rows in scored(study.answers(name), study).groupby("condition"):
            assert 0 < rows["right"].mean() < 1
            assert 0.4 < roc_auc_score(rows["right"], rows["confidence"]) < 1


def test_frames_hold_probabilities_that_agree_with_the_answers():
    study = simulate(clips=200)
    frames = study.frames(study.classifiers[0])
    scores = frames[list(EMOTIONS)]
    faceless = scores.isna().all(axis=1)
    assert 0 < faceless.mean() < 0.1
    assert scores[~faceless].sum(axis=1, skipna=False).to_numpy() == pytest.approx(1)
    assert not frames.duplicated(["clip", "time"]).any()
    pooled = scores.groupby(frames["clip"]).mean().idxmax(axis=1)
    assert (pooled == study.answers(study.classifiers[0]).set_index("clip")["label"]).mean() > 0.9
