import pandas as pd
import pytest

from evaluation.tables.inputs import read_inputs
from evaluation.vendors import SIX_EMOTIONS
from foundation.errors import InputError

FRAMES = pd.DataFrame({"clip": ["a", "b"], "frame": 0, "joy": 0.2, "anger": 0.7, "neutral": 0.1})


def clips(*emotions):
    return pd.DataFrame({"clip": ["a", "b"], "emotion": emotions})


def judgements(*labels):
    return pd.DataFrame({"clip": "A.mp4", "coder": [f"p{n}" for n in range(len(labels))], "label": labels})


def test_the_2020_data(shared_data):
    names = ("clips", "judgements", "coders", "outputs")
    inputs = read_inputs(*(shared_data / "dupre2020" / f"{name}.csv" for name in names))
    assert [len(getattr(inputs, name)) for name in names] == [937, 13_116, 14, 7_495]
    assert (inputs.labels, inputs.scales) == (list(SIX_EMOTIONS), ["genuineness"])
    emotient = inputs.outputs.query("classifier == 'Emotient'").merge(inputs.clips)
    assert (emotient["label"] == emotient["emotion"]).mean() == pytest.approx(0.6190, abs=5e-5)


@pytest.mark.parametrize("intended", [("happiness", "happiness"), ("Happy", "happy"), ("happiness", "neutral")])
def test_the_scored_labels_are_never_narrowed_to_the_intended_ones(intended):
    inputs = read_inputs(clips(*intended), outputs=FRAMES)
    assert set(inputs.outputs["label"]) == {"anger"}
    assert inputs.clips["emotion"].iloc[0] == "happiness"


def test_all_tables_get_one_spelling():
    coders = pd.DataFrame({"coder": ["P0"]})
    inputs = read_inputs(clips("Anger", "Happiness"), judgements("HAPPY", "Other", "bored"), coders)
    assert inputs.judgements[["clip", "label"]].to_numpy().tolist() == [
        ["a", x] for x in ("happiness", "other", "bored")
    ]
    assert inputs.coders["coder"].tolist() == ["p0"]
    assert all(any(word in warning for warning in inputs.warnings) for word in ("HAPPY", "bored", "p1"))


def test_other_schemes_score_every_label_seen_but_the_escape_label():
    inputs = read_inputs(judgements=judgements("B-", "B+", "none", "b+"), escape="none")
    assert (inputs.labels, inputs.clips, inputs.outputs) == (["B+", "B-"], None, None)
    assert inputs.judgements["label"].tolist() == ["B-", "B+", "none", "B+"]


def test_given_labels_are_the_scheme():
    assert read_inputs(judgements=judgements("A", "other"), labels=["a", "b", "Other"]).labels == ["a", "b"]
    with pytest.raises(InputError, match="“c” is not one of the labels"):
        read_inputs(judgements=judgements("c"), labels=["a", "b"])
