import numpy as np
import pandas as pd
import pytest

from evaluation.stats import Inputs
from evaluation.stats.dawid_skene import PSEUDOCOUNT

pytestmark = pytest.mark.filterwarnings("error")


def test_the_accuracy_on_zheng_2017s_faces(run, shared_data):
    def read(name, columns):
        return pd.read_csv(shared_data / "agreement" / name, dtype="str").set_axis(columns, axis=1)

    inputs = Inputs(read("face_truth.csv", ["clip", "emotion"]), read("face_answers.csv", ["clip", "coder", "label"]))
    labels = run(inputs, labels=list("0123")).tables["labels"]
    assert (labels["dawid_skene"] == labels["intended"]).mean() == pytest.approx(0.6404, abs=5e-5)


def test_ties_stay_ties_and_unjudged_clips_have_no_label(run):
    votes = [["anger", "fear"], ["fear", "anger"], *[["anger", "anger"], ["fear", "fear"]] * 5]
    report = run(votes=votes, intended=["joy"] * 13)
    labels = report.tables["labels"].set_index("clip")
    assert labels.index[labels["dawid_skene_tie"]].tolist() == ["0", "1"]
    assert labels.index[labels["dawid_skene"].isna()].tolist() == ["0", "1", "12"]
    assert report.left_out["dawid_skene_ties"] == 2


def test_a_coder_who_always_gives_one_label_is_discounted(run):
    report = run(votes=[[label, label, "joy", "joy", "joy"] for label in ("anger", "fear", "joy")] * 10)
    labels = report.tables["labels"]
    assert set(labels["majority"]) == {"joy"}
    assert labels["dawid_skene"].value_counts().to_dict() == {"anger": 10, "fear": 10, "joy": 10}


def test_as_a_reference_each_coders_term_is_dropped_from_one_fit(run, simulate):
    inputs = simulate(3, clips=200)
    report = run(inputs, reference="dawid-skene")
    errors = report.tables["private_coder_errors"].pivot(index=["coder", "given"], columns="reference")["probability"]
    assert errors.groupby("coder").sum().to_numpy() == pytest.approx(1, abs=PSEUDOCOUNT)
    votes = inputs.judgements.reset_index(drop=True)
    terms = np.log(errors).loc[list(zip(votes["coder"], votes["label"], strict=True))].reset_index(drop=True)
    prior = pd.Series(1.0, terms.columns)
    for _ in range(200):
        belief = np.exp(terms.groupby(votes["clip"]).sum()) * prior
        prior = belief.div(belief.sum(axis=1), axis=0).mean()
    others = (terms.groupby(votes["clip"]).transform("sum") - terms + np.log(prior)).idxmax(axis=1)
    scored = (others != "other") & votes["clip"].duplicated(keep=False)
    expected = (others == votes["label"])[scored].mean()
    assert report.figure("accuracy", "average coder")["value"] == pytest.approx(expected)


def test_coders_with_few_judgements_are_warned_of(run):
    assert any("too few to learn their errors" in note for note in run(votes=[["joy", "fear", "joy"]]).notes)
