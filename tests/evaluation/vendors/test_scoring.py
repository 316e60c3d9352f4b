import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.vendors import SIX_EMOTIONS, Options, UnclearScaleError, score_outputs
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import UnclearColumnsError

LABELS = ["happiness", "fear"]
WIDE = "clip,frame,time_ms,Joy,p_scared,neutral\na,0,0,.5,.2,.3\na,1,40,,,\na,2,80,.8,.2,0\nb,0,0,NA,NA,NA\n"
LONG = (
    "clip,frame,emotion,score\na,0,happy,50\na,0,fear,20\na,0,calm,30\na,1,,\na,2,happy,80\na,2,fear,20\n"
    "b,0,happy,\nb,0,fear,\n"
)


def file(text, name="model.csv"):
    return Source.from_bytes(name, text.encode())


def score(text, clips=None, **options):
    return score_outputs([file(text)], LABELS, clips, Options(**options))


def answers(scored, *columns):
    outputs = scored.outputs[scored.outputs["pooling"].fillna("odds") == "odds"]
    return outputs[["clip", "label", *columns]].round(6).to_numpy().tolist()


@pytest.mark.parametrize("text", [WIDE, LONG])
def test_frames_are_pooled_and_those_without_a_face_only_counted(text):
    scored = score(text)
    assert answers(scored, "confidence", "frames", "frames_with_face") == [
        ["a", "happiness", round(5 / 5.5, 6), 3, 2],
        ["b", "undetermined", 0, 1, 0],
    ]
    assert scored.outputs["pooling"].tolist() == ["odds", "mean", "peak", "vote"] * 2
    assert scored.outputs["confidence"][:4].tolist() == pytest.approx([5 / 5.5, 1.3 / 1.7, 0.8, 1])


def test_a_large_shuffled_file_matches_plain_pandas():
    random = np.random.default_rng(0)
    frames = pd.DataFrame(random.dirichlet([1, 1, 1], 70_000).round(4), columns=[*LABELS, "neutral"])
    frames.iloc[::7] = np.nan
    frames["clip"] = random.choice(["007", "NA", "c"], len(frames))
    p = frames[LABELS].clip(upper=0.999999)
    odds = (p / (1 - p)).groupby(frames["clip"]).sum()
    outputs = score(frames.to_csv()).outputs.query("pooling == 'odds'").set_index("clip")
    assert outputs["share:fear"].to_dict() == pytest.approx((odds["fear"] / odds.sum(axis=1)).to_dict())
    assert outputs["frames_with_face"].sum() == 60_000


def test_the_summary_and_the_sink_say_what_was_understood():
    kept, steps = [], []
    scored = score_outputs(
        [file(WIDE)], [*LABELS, "anger"], ["A.mp4", "c"], sink=kept.append, progress=lambda *step: steps.append(step)
    )
    [summary] = json.loads(json.dumps(scored.summary))["classifiers"]
    assert summary["label_map"] == {"Joy": "happiness", "p_scared": "fear", "neutral": None}
    assert (summary["name"], summary["scales"], summary["lacking_labels"]) == ("model", ["probability"], ["anger"])
    assert (summary["clips_matched"], summary["unmatched"], summary["missing"]) == (1, ["b"], ["c"])
    assert set(scored.outputs["clip"]) == {"A.mp4"}
    [frames] = kept
    assert (frames.clips.values, frames.time.tolist()) == (["A.mp4"], [0, 0.04, 0.08])
    np.testing.assert_array_equal(frames.probabilities[:, 0], [0.5, np.nan, 0.8])
    assert steps == [(1, 1)]


def test_files_name_their_clips_and_folders_their_classifier():
    names = ["up.zip/one/a.mp4.csv", "up.zip/one/b/face.csv", "two/A.csv"]
    sources = [file("joy,fear\n.9,.1\n", name) for name in names]
    outputs = score_outputs(sources, LABELS).outputs[["classifier", "clip"]].drop_duplicates()
    assert outputs.to_numpy().tolist() == [["one", "a"], ["one", "b"], ["two", "a"]]
    with pytest.raises(InputError, match=r"two/A\.csv.*twice.*one/a\.mp4\.csv"):
        score_outputs(sources, LABELS, options=Options(classifier="X"))


def test_answers_for_whole_clips_stand_as_uploaded():
    scored = score("model,video,prediction,confidence\nX,a,Happy,.3\nx,b,Neutral,.9\nX,c,,\nY,a,fear,1\n")
    expected = [["a", "happiness", 0.3], ["b", "neutral", 0.9], ["c", "undetermined", 0], ["a", "fear", 1]]
    assert answers(scored, "confidence") == expected
    assert scored.outputs["classifier"].tolist() == ["X", "X", "X", "Y"]
    assert scored.outputs["pooling"].isna().all()
    assert score("clip,label\na,fear\n").outputs["confidence"].isna().all()


def test_a_label_beside_scores_is_not_trusted_as_it_may_be_the_intended_one():
    assert answers(score("clip,label,joy,fear\na,fear,.6,.4\n"), "confidence") == [["a", "happiness", 0.6]]


def test_the_intended_label_is_never_mistaken_for_the_answer():
    assert answers(score("clip,label,prediction\na,fear,joy\n")) == [["a", "happiness"]]
    with pytest.raises(UnclearColumnsError, match="“emotion”, “gpt” could each hold the answers"):
        score("clip,emotion,gpt\na,fear,joy\nb,happiness,joy\n")


def test_labels_for_each_frame_are_votes_under_every_pooling():
    outputs = score("frame,label\n0,joy\n1,fear\n2,joy\n3,neutral\n4,\n").outputs
    assert outputs[["label", "frames_with_face"]].to_numpy().tolist() == [["happiness", 4]] * 4
    assert outputs["confidence"].tolist() == pytest.approx([2 / 3] * 4)


def test_the_largest_of_several_faces_is_used():
    text = "frame,face_id,face_size,joy,fear\n0,0,10,1,0\n0,1,99,.2,.8\n1,0,10,.2,.8\n"
    expected = [["model", "fear", round(16 / 17, 6), 2, 1]]
    assert answers(score(text), "confidence", "frames", "several_faces") == expected


def test_a_mapping_and_a_label_map_override_the_names():
    text = "Film,Bild,Freude,Angst,fear\na,1,.1,.7,.2\n"
    label_map = {"Freude": "happiness", "Angst": "Fear", "fear": None}
    scored = score(text, mapping={"clip": "Film", "frame": "Bild"}, label_map=label_map)
    assert answers(scored, "confidence") == [["a", "fear", round(21 / 22, 6)]]


@pytest.mark.parametrize(
    "rows", ["0.3,0.1\n0.2,0.4", "0,0\n0,0\n1,0", ".5,.5\n.4,.6\n40,.6", "-2,1\n-1,.5", ".5,.5\n.4,.6\n.1,.1"]
)
def test_a_scale_that_the_rows_do_not_prove_is_never_taken(rows):
    with pytest.raises(InputError, match="scale"):
        score(f"joy,fear\n{rows}\n")


def test_a_stated_scale_answers_the_question():
    with pytest.raises(UnclearScaleError):
        score("joy,fear\n1,-1\n")
    assert answers(score("joy,fear\n1,-1\n", scale="log10-odds"), "confidence")[0][2] == round(10 / 10.1, 6)
    with pytest.raises(UnclearScaleError):
        score("clip,label,confidence\na,fear,85\n")
    assert answers(score("clip,label,confidence\na,fear,85\n", scale="percent"), "confidence") == [["a", "fear", 0.85]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("joy,fear\n.5,.5\n.4,.6\n1.5,0\n", "row 4, column “joy”: 1.5 is outside the probability scale"),
        ("joy,fear\n.5,.5\n.4,\n", "row 3, column “fear”: The score for fear is missing"),
        ("clip,label\na,fear\nb,fear\na,joy\n", "“a” is given twice, in rows 2 and 4"),
        ("clip,label\na,fear\nA.mp4,joy\n", "row 3: “model” gives the clip “a” twice"),
        ("clip,joy,fear\na,1,0\nb,1,0\na,0,1\n", "“a” is given twice"),
        ("clip,frame,joy,fear\na,0,1,0\na,0,1,0\n", "given twice, in rows 2 and 3"),
        ("clip,time,joy,fear\na,0,1,0\na,1,1,0\na,0,1,0\na,1,1,0\n", "given twice, in rows 2 and 4"),
        ("clip,joy,happy\na,1,0\n", "“joy”, “happy” could each hold the scores for happiness"),
        ("clip,label\n,fear\n", "row 2, column “clip”: The clip is missing"),
        ("clip,label\nz,fear\n", "None of the clips of “model” is known"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        score(text, clips=["a", "b"])


@pytest.mark.parametrize("name", ["pyfeat/001_classic.csv", "affdex_sdk/video6_pandas.csv"])
def test_real_frames_give_the_reference_shares(shared_data, name):
    expected = pd.read_csv(shared_data / "vendors" / "expected.csv").set_index("file").loc[name]
    options = Options(scale="percent" if "affdex" in name else None)
    odds = score_outputs([shared_data / "vendors" / name], options=options).outputs.iloc[0]
    assert (odds["label"], odds["frames_with_face"]) == (expected["label"], expected["frames_with_face"])
    shares = [odds[f"share:{label}"] for label in SIX_EMOTIONS]
    assert shares == pytest.approx(expected[list(SIX_EMOTIONS)].tolist(), abs=1e-7)


COLUMNS = "classifier clip frame time face face_size face_found label score joy fear frames_with_face pooling"
VALUES = st.sampled_from(["", "0", "0", "1", "1", ".5", "50", "-1", "NA", "joy", "fear", "1e308"])


@settings(max_examples=300)
@given(st.lists(st.sampled_from(COLUMNS.split()), min_size=2, max_size=5, unique=True), st.data())
def test_any_table_ends_in_scores_or_a_refusal(columns, data):
    lines = data.draw(st.lists(st.lists(VALUES, min_size=len(columns), max_size=len(columns)), max_size=4))
    scale = data.draw(st.sampled_from([None, "percent", "log10-odds"]))
    try:
        outputs = score("\n".join(map(",".join, [columns, *lines])), scale=scale).outputs
    except InputError:
        return
    assert outputs["label"].notna().all()
    assert outputs["confidence"].dropna().between(0, 1).all()
    assert not outputs.duplicated(["classifier", "clip", "pooling"]).any()
