"""Tables of the user's own making, through mappings and presets."""

import pandas as pd
import pytest

from evaluation.vendors import SIX_EMOTIONS, Options, score_outputs
from evaluation.vendors.scales import UnclearScaleError
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import UnclearColumnsError


def score(text, sink=None, **options):
    source = Source.from_bytes("s1.csv", text.encode()) if isinstance(text, str) else text
    outputs = score_outputs([source], options=Options(**options), sink=sink).outputs
    return outputs[outputs["pooling"].fillna("mean") == "mean"].reset_index(drop=True)


def test_a_mapping_can_name_every_column():
    text = "Film,Zeit,Wer,Breite,A,B,happy\nx,1:02.5,1,10,.9,.1,7\nx,1:02.5,2,20,.2,.8,7\nx,1:03,1,10,.4,.6,7\n"
    mapping = {"clip": "Film", "time_s": "Zeit", "face": "Wer", "face_size": "Breite"}
    frames = []
    row = score(text, frames.append, mapping=mapping | {"score:happiness": "A", "score:Fear": "b"}).iloc[0]
    assert (row["clip"], row["frames"], row["several_faces"]) == ("x", 2, 1)
    assert row["share:fear"] == pytest.approx(0.7)
    assert frames[0].time.tolist() == [62.5, 63]


def test_a_proposal_with_the_doubt_settled_is_a_mapping():
    text = "frame,Joy,Joy,Fear\n0,1,.2,.8\n"
    with pytest.raises(UnclearColumnsError) as caught:
        score(text)
    proposal = caught.value.proposal
    assert (proposal["frame"], proposal["score:fear"], proposal["score:anger"]) == ("frame", "Fear", None)
    assert score(text, mapping=proposal | {"score:happiness": "Joy (2)"})["share:fear"][0] == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"score:fear": "C"}, "“C” was chosen"),
        ({"score:fear": "A", "score:anger": "A"}, "“A” was chosen"),
        ({"score:awe": "A"}, "names no label"),
    ],
)
def test_impossible_mappings_are_refused(mapping, cause):
    with pytest.raises(InputError, match=cause):
        score("frame,A,B\n0,.2,.8\n", mapping=mapping)


@pytest.mark.parametrize(("cells", "proposal"), [("-3,2", "log10-odds"), ("3,40", "percent"), (".1,.3", None)])
def test_the_question_about_the_scale_proposes_only_what_the_range_shows(cells, proposal):
    with pytest.raises(UnclearScaleError) as caught:
        score(f"frame,happy,fear\n0,{cells}\n")
    assert caught.value.proposal == proposal


def test_the_faces_of_still_images():
    rows = score("image,face_id,face_size,happy,fear\na,0,5,.9,.1\na,1,9,.2,.8\nb,0,5,.9,.1\n")
    assert rows[["label", "several_faces"]].to_numpy().tolist() == [["fear", 1], ["happiness", 0]]


def test_a_flattened_deepface_frame_at_confidence_zero_has_no_face():
    header = "frame,angry,disgust,fear,happy,sad,surprise,neutral,dominant_emotion,face_confidence\n"
    row = score(header + "0,100,0,0,0,0,0,0,angry,0.00\n1,0,0,10,90,0,0,0,happy,0.93\n").iloc[0]
    assert (row["frames"], row["frames_with_face"], row["label"]) == (2, 1, "happiness")


def test_language_models_answers():
    rows = score("```\nclip,answer,confidence\na,Happy.,85%\nb,**anger**,1 %\nc,I cannot tell,\n```\n")
    assert rows["label"].tolist() == ["happiness", "anger", "i cannot tell"]
    assert rows["confidence"][:2].tolist() == [0.85, 0.01]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("a,Not happy,.5\n", "“Not happy” has more in it than a label"), ("a,sad,85%\nb,sad,0.9\n", "row 3.*percentage")],
)
def test_unclear_answers_are_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        score("clip,answer,confidence\n" + rows)


def test_a_sentence_can_be_given_a_meaning():
    assert score("clip,answer\na,Looks happy\n", label_map={"Looks happy": "happiness"})["label"][0] == "happiness"


@pytest.mark.parametrize(
    ("preset", "text"),
    [
        ("visage", "frame,0,1,2,3,4,5,6\n0,0,0,.1,.3,0,0,.9\n"),
        ("visage", "frame,emotion_2,emotion_3\n0,.1,.3\n"),
        ("morphcast", "time,Fear,Happy\n0,.1,.3\n"),
        ("crowdemotion", "frame,metric_id,value\n0,1,4000\n0,3,.3\n0,7,.1\n0,5,.6\n"),
        ("neurodata", "frame,happiness,fear\n0,75,25\n"),
    ],
)
def test_presets(preset, text):
    row = score(text, preset=preset).iloc[0]
    assert (row["share:happiness"], row["share:fear"]) == pytest.approx((0.75, 0.25))


@pytest.mark.parametrize(
    ("name", "scale"), [("affdex_webcam_log_semicolon.csv", "percent"), ("azure_flattened_frames.csv", None)]
)
def test_real_home_made_frames(shared_data, name, scale):
    path = shared_data / "vendors/home_made" / name
    table = pd.read_csv(path, sep=None, engine="python").rename(columns={"joy": "happiness"})[list(SIX_EMOTIONS)]
    row = score(path, scale=scale).iloc[0]
    assert row["frames_with_face"] == len(table)
    assert [row[f"share:{label}"] for label in table] == pytest.approx(list(table.sum() / table.sum().sum()))


def test_real_stills_in_several_versions_are_clips_of_their_own(shared_data):
    path = shared_data / "vendors/home_made/deepface_per_image_flattened.csv"
    with pytest.raises(UnclearColumnsError, match="told apart by “version”") as caught:
        score(path)
    rows, table = score(path, mapping=caught.value.proposal), pd.read_csv(path)
    assert rows["clip"].tolist() == (table["img_id"] + "_" + table["version"]).tolist()
    six = table[["angry", "disgust", "fear", "happy", "sad", "surprise"]]
    assert rows["share:fear"].tolist() == pytest.approx(list(table["fear"] / six.sum(axis=1)))
