from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon

pytestmark = pytest.mark.filterwarnings("error")
LABELS = ["anger", "fear", "joy"]


def test_expected_agreement_is_the_share_of_matching_pairs(run, simulate, jackknife_by_hand):
    inputs = simulate(1)
    report, votes = run(inputs), inputs.judgements
    answers = inputs.outputs.query("classifier == 'classifier0'")
    pairs = votes.merge(answers, on="clip", how="left")
    clips = inputs.clips.set_index("clip").assign(
        score=(pairs["label_x"] == pairs["label_y"]).groupby(pairs["clip"]).mean()
    )
    figure = report.figure("expected_agreement", "classifier0")
    assert figure["value"] == pytest.approx(clips["score"].mean())
    assert [figure["low"], figure["high"]] == pytest.approx(
        jackknife_by_hand(clips, "subject", lambda t: t["score"].mean())
    )

    pairs = votes.merge(votes, on="clip").query("coder_x != coder_y")
    expected = (pairs["label_x"] == pairs["label_y"]).groupby(pairs["clip"]).mean().mean()
    assert report.figure("expected_agreement", "average coder")["value"] == pytest.approx(expected)


def test_divergence_is_scipys_and_a_skipped_clip_gets_the_worst(run, simulate):
    inputs = simulate(2)
    outputs = inputs.outputs.copy()
    columns = [f"share:{label}" for label in LABELS]
    outputs[columns] = np.random.default_rng(0).dirichlet([1, 1, 1], len(outputs))
    outputs.loc[(outputs["label"] == "undetermined") | (outputs["classifier"] == "classifier1"), columns] = np.nan
    shares = outputs.dropna().set_index("clip")[columns].assign(other=0)
    votes = pd.crosstab(inputs.judgements["clip"], inputs.judgements["label"])[[*LABELS, "other"]]
    bits = [
        jensenshannon(row, shares.loc[clip], 2) ** 2 if clip in shares.index else 1 for clip, row in votes.iterrows()
    ]
    report = run(replace(inputs, outputs=outputs))
    assert report.figure("js_divergence", "classifier0")["value"] == pytest.approx(np.mean(bits))
    assert "needs a share" in report.figure("js_divergence", "classifier1")["note"]
