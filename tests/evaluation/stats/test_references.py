from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score


def consensus(judgements, rule, quorum):
    totals = Counter()
    for label, confidence in zip(judgements["label"], judgements["confidence"], strict=True):
        totals[label] += confidence if rule == "weighted" else 1
    (label, top), (_, second), *_ = [*totals.most_common(), (None, 0), (None, 0)]
    return label if top > second and top >= quorum and label != "other" else None


@pytest.mark.parametrize(("rule", "quorum"), [("majority", 1), ("majority", 3), ("weighted", 1)])
def test_coders_and_classifiers_are_scored_on_the_other_coders_consensus(
    run, simulate, jackknife_by_hand, rule, quorum
):
    inputs = simulate()
    judgements = pd.concat([inputs.judgements, simulate(seed=1).judgements.head(20)], ignore_index=True)
    report = run(replace(inputs, judgements=judgements), reference=rule, quorum=quorum)

    by_clip = dict(iter(judgements.groupby("clip")))
    others = [by_clip[row.clip][by_clip[row.clip]["coder"] != row.coder] for row in judgements.itertuples()]
    scored = judgements.assign(reference=[consensus(rows, rule, quorum) for rows in others]).dropna()
    outputs = inputs.outputs.query("classifier == 'classifier0'")
    answers = scored[["clip", "reference"]].merge(outputs, how="left").merge(inputs.clips)
    for source, rows in {"average coder": scored, "classifier0": answers}.items():
        accuracy = report.figure("accuracy", source)
        assert (accuracy.value, accuracy.n) == pytest.approx(((rows["label"] == rows["reference"]).mean(), len(scored)))

    def auc(rows):
        return roc_auc_score(rows["label"] == rows["reference"], rows["confidence"])

    answered, got = answers[answers["confidence"] > 0], report.figure("auc", "classifier0")
    assert (got.value, got.low, got.high) == pytest.approx(
        (auc(answered), *jackknife_by_hand(answered, "subject", auc, kish=True))
    )

    whole = pd.Series({clip: consensus(rows, rule, quorum) for clip, rows in by_clip.items()}).dropna()
    right = outputs.set_index("clip")["label"].reindex(whole.index) == whole
    assert report.figure("consensus_accuracy", "classifier0").value == pytest.approx(right.mean())
    assert report.left_out["judgements_without_consensus"] == len(judgements) - len(scored)
    assert "panel" not in set(report.figures["source"])
    assert any("judged before" in note for note in report.notes)


def test_automatic_is_intended_if_clips_have_such_labels_else_majority(run):
    votes = [["joy", "joy"], ["joy", "fear"]]
    assert run(intended=["joy", None], votes=votes).settings.reference == "intended"
    assert run(intended=[None, None], votes=votes).settings.reference == "majority"


def test_a_coder_is_never_right_by_their_own_vote(run):
    assert run(votes=[["joy", "joy"], ["joy", "fear"]]).figure("accuracy", "average coder").value == 0.5


def test_a_single_coder_can_be_the_reference_but_is_not_scored(run):
    report = run(votes=[["joy"], ["fear"]], outputs={"A": [("joy", 1), ("joy", 1)]})
    assert report.figure("accuracy", "A").value == 0.5
    assert np.isnan(report.figure("accuracy", "average coder").value)
    assert any("too few coders" in note for note in report.notes)
