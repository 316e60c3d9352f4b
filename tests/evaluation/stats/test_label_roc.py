from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

LABELS = ["anger", "fear", "joy"]


def test_each_labels_auc_matches_scikit_learn_for_sources_with_shares(run, simulate, jackknife_by_hand):
    inputs = simulate()
    first = inputs.outputs.query("classifier == 'classifier0'")
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], len(first)).round(1)
    outputs = inputs.outputs.join(pd.DataFrame(shares, first.index, [f"share:{label}" for label in LABELS]))
    report = run(replace(inputs, outputs=outputs))
    rows = inputs.clips.merge(outputs.dropna())
    votes = pd.crosstab(inputs.judgements["clip"], inputs.judgements["label"], normalize="index")
    intended = inputs.clips.set_index("clip")["emotion"][votes.index]
    for label in LABELS:

        def area(rows, label=label):
            return roc_auc_score(rows["emotion"] == label, rows[f"share:{label}"])

        figure = report.figure("one_against_rest_auc", "classifier0", detail=label)
        assert (figure.value, figure.low, figure.high) == pytest.approx(
            (area(rows), *jackknife_by_hand(rows, "subject", area, kish=True))
        )
        panel = report.figure("one_against_rest_auc", "panel", detail=label)
        assert panel.value == pytest.approx(roc_auc_score(intended == label, votes[label]))
    assert set(report.tables["one_against_rest_roc"]["source"]) == {"classifier0", "panel"}


def test_a_label_that_no_clip_has_is_undefined(run):
    figure = run(intended=["joy", "fear"], votes=[["joy"], ["joy"]]).figure(
        "one_against_rest_auc", "panel", "all", "anger"
    )
    assert np.isnan(figure.value)
    assert "no clip" in figure.note
