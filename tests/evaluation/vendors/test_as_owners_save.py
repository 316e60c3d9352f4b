"""Simulated exports after their owners have joined, filed or edited them."""

import json

import pytest

from evaluation.vendors import Options, score_outputs
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import UnclearColumnsError

FER = "angry0,happy0\n0.2,0.8\n"
AFFDEX = "TimeStamp,faceId,interocularDistance,joy,fear\n0,0,90,80,20\n0.1,0,90,80,20\n"
FACEREADER = "Video Time\tHappy\tScared\tParticipant Name\n00:00.0\t0.8\t0.2\tA\n00:00.1\t0.8\t0.2\tA\n"
IMOTIONS = "StudyName\tName\tStimulusName\tEventSource\tTimestamp\tFrameTime\tNoOfFaces\tJoy Evidence\n"
DEEPFACE = json.dumps([{"emotion": {"happy": 80, "fear": 20}, "dominant_emotion": "happy"}])


def score(files, clips=None, sink=None, **options):
    sources = [Source.from_bytes(name, text.encode()) for name, text in files.items()]
    scored = score_outputs(sources, clips=clips, options=Options(**options), sink=sink)
    return scored.outputs.query("pooling == 'mean'").set_index("clip"), " ".join(scored.summary["warnings"])


@pytest.mark.parametrize("clips", [None, ["a", "b"]])
def test_the_nearest_distinguishing_folder_names_the_clip(clips):
    rows, _ = score({"all/a/output/data.csv": FER, "all/b/output/data.csv": FER}, clips)
    assert list(rows.index) == ["a", "b"]


def test_two_tools_share_the_folder_name_of_one_clip():
    assert list(score({"fer/a/data.csv": FER, "sdk/a/face.csv": AFFDEX})[0].index) == ["a", "a"]


def test_folders_tell_apart_files_of_clips_that_share_a_name():
    files = {"out/posed/s1.csv": AFFDEX, "out/spontaneous/s1.csv": AFFDEX.replace("80,20", "20,80")}
    rows, _ = score(files, ["posed/s1", "spontaneous/s1"])
    assert rows["label"].to_dict() == {"posed/s1": "happiness", "spontaneous/s1": "fear"}
    with pytest.raises(InputError, match="could be the clip"):
        score({"out/s1.csv": AFFDEX}, ["posed/s1", "spontaneous/s1"])


@pytest.mark.parametrize(
    ("text", "column", "clips"),
    [
        ("angry0,happy0,Stimulus\n0.2,0.8,a.mp4\n0.9,0.1,b.mp4\n", "Stimulus", ["a", "b"]),
        (FACEREADER + "00:00.0\t0.1\t0.9\tB\n", "Participant Name", ["A", "B"]),
    ],
)
def test_joined_exports_are_not_pooled_as_one_clip(text, column, clips):
    with pytest.raises(UnclearColumnsError, match=column):
        score({"all.csv": text})
    assert list(score({"all.csv": text}, mapping={"clip": column})[0].index) == clips


@pytest.mark.parametrize("text", [AFFDEX + ",,,80,20\n", FACEREADER + "\t0.8\t0.2\t\n"])
def test_a_row_of_averages_is_no_frame(text):
    with pytest.raises(InputError, match=r"row 4.*not a time"):
        score({"a.csv": text})


@pytest.mark.parametrize("text", [AFFDEX + "0.2,0,0,0,0\n", FER + "0.2,0.8\n0,0\n"])
def test_empty_cells_filled_with_zeros_are_no_face(text):
    assert score({"a.csv": text})[0].loc["a", ["frames", "frames_with_face"]].tolist() == [3, 2]


@pytest.mark.parametrize(
    "text",
    [
        "angry0,happy0,angry1,happy1\n1,0,0,1\n",
        "Id,Frame,Joy,Surprise (negative),Surprise (positive)\na,0,1,0,0\nb,0,0,1,0\n",
    ],
)
def test_several_faces_without_boxes_are_named(text):
    assert "the first was used" in score({"a.csv": text})[1]


def test_facereader_with_only_some_expressions():
    text = "Face Model\tGeneral\nFilename\ts1.mp4\nVideo Time\tHappy\tSad\n00:00.0\t0.6\t0.1\n"
    assert score({"a.txt": text})[0].loc["s1", "label"] == "happiness"


def test_imotions_spaces_and_thousands_points():
    rows = [("my film", 967, "967"), ("my\xa0film", 1000, "1.000"), ("my film", 1033, "1.033"), ("other", 1100, "0")]
    text = IMOTIONS + "".join(f"s\tP1\t{name}\tFACET\t{stamp}\t{time}\t1\t2\n" for name, stamp, time in rows)
    found = []
    assert score({"a.txt": text}, sink=found.append)[0]["frames"].to_dict() == {"my film": 3, "other": 1}
    assert found[0].time == pytest.approx([0, 0.033, 0.066, 0])


def test_an_empty_reply_belongs_to_its_neighbours():
    rows, _ = score({"d/a.json": "[]", "d/b.json": DEEPFACE, "f/c.csv": FER})
    assert rows["classifier"].to_dict() == {"a": "DeepFace", "b": "DeepFace", "c": "fer"}
    with pytest.raises(InputError, match="could be from"):
        score({"a.json": "[]", "b.json": DEEPFACE, "c.csv": FER})


def test_a_reply_that_is_an_error_is_named():
    assert "errors" in score({"a.json": DEEPFACE + '\n{"error": {"code": "RateLimitExceeded"}}'})[1]


@pytest.mark.parametrize("text", [DEEPFACE, AFFDEX])
def test_the_format_fixes_the_scale(text):
    assert "fixes the scale as percent" in score({"a": text}, scale="probability")[1]
    with pytest.raises(InputError, match="The format fixes it"):
        score({"a": text.replace("80", "180")})


def test_openface_3_is_read_with_its_preset():
    files = {"a.tsv": "timestamp\timage_path\tface_id\temotion\n1\t1.jpg\t0\t4\n2\t2.jpg\t0\t4\n3\t3.jpg\t0\t1\n"}
    with pytest.raises(InputError, match="--preset openface3"):
        score(files)
    assert score(files, preset="openface3")[0].loc["a", "label"] == "fear"
