import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

pytestmark = pytest.mark.filterwarnings("error")
LABELS = ["anger", "fear", "joy"]


def test_it_is_pearsons_r_of_the_errors_on_the_judged_clips(run, simulate):
    inputs = simulate(4, clips=120, coders=1)
    judged = inputs.clips[inputs.clips["clip"].isin(inputs.judgements["clip"])]

    def errors(answers):
        rows = judged.merge(answers, on="clip", how="left").fillna({"label": "undetermined"})
        matrix = pd.crosstab(rows["emotion"], rows["label"], normalize="index")
        return matrix.loc[LABELS, LABELS].to_numpy()[~np.eye(3, dtype=bool)]

    expected = pearsonr(errors(inputs.judgements), errors(inputs.outputs.query("classifier == 'classifier1'")))
    figure = run(inputs).figure("confusion_similarity", "classifier1")
    assert figure["value"] == pytest.approx(expected.statistic)
    assert -1 <= figure["low"] < figure["value"] < figure["high"] <= 1


def test_a_source_without_errors_has_none(run):
    report = run(intended=LABELS, votes=[["fear"], ["fear"], ["joy"]], outputs={"A": [(label, 1) for label in LABELS]})
    assert np.isnan(report.figure("confusion_similarity", "A")["value"])
