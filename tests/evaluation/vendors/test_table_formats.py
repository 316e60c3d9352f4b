"""Vendors' tables, simulated after their documented layouts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.vendors import Options, score_outputs
from evaluation.vendors.faces import face_frames
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import Text, UnclearColumnsError

AFFDEX = "TimeStamp,faceId,interocularDistance,glasses,joy,fear,smirk,smirk,\n"
PYFEAT = "FaceRectX,FaceRectY,FaceRectWidth,FaceRectHeight,FaceScore,anger,happiness,input,frame,approx_time\n"
FACEREADER = "Video Time\tHappy\tScared\tMouth\n"
OLD = "StudyName\tName\tStimulusName\tEventSource\tTimestamp\tNumber of faces\tJoy\tNoOfFaces\tJoy Evidence\n"
LIVE = OLD + "s\tP1\ta\tAffRaw\t0\t1\t50\t\t\ns\tP1\tb\tAffRaw\t40\t1\t20\t\t\n"
DEVICES = "#Device,,SlideEvents,SlideEvents,SlideEvents,Affectiva AFFDEX,Affectiva AFFDEX,FEA thresholding,Tracker\n"
NEW = f"""\ufeff#INFO
#Respondent Name,P1,Id: 0
#METADATA
{DEVICES}#DATA
Row,Timestamp,EventSource,SlideEvent,SourceStimuliName,EventSource,Joy,Joy,EventSource
1,900,1,StartSlide,a,,,,
2,950,,,,1,99,1,
3,1000,1,StartMedia,a,,,,
4,1040,,,,1,0.5,0,
5,1050,,,,,,,1
6,1080,,,,1,,,
7,1100,1,EndMedia,a,,,,
8,1120,,,,1,99,1,
9,2000,1,StartMedia,b,,,,
10,2500,,,,1,75.5,1,
11,3000,1,EndMedia,b,,,,
"""


def read(text, name="c1.csv", clips=None, **options):
    found = []
    score_outputs([Source.from_bytes(name, text.encode())], clips=clips, options=Options(**options), sink=found.append)
    return found


def listing(frames, name):
    """(clip, seconds, probability) for each frame, with None for what is unknown."""
    times = np.full(len(frames.face), np.nan) if frames.time is None else frames.time
    numbers = np.column_stack([times, frames.probabilities[:, frames.names.index(name)]]).round(6).tolist()
    return [(frames.clips[at], *(None if np.isnan(n) else n for n in row)) for at, row in enumerate(numbers)]


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 3), st.integers(0, 5), st.booleans()), min_size=1))
def test_the_largest_face_of_each_frame_is_kept(faces):
    clips, frame, size, found = zip(*faces, strict=True)
    frames = face_frames(
        classifier="x",
        file="x",
        rows=np.arange(len(faces)),
        clips=Text.of(clips),
        names=["joy"],
        scores=np.where(found, 0.5, np.nan)[:, None],
        scale="probability",
        frame=np.array(frame, float),
        size=np.array(size, float),
    )
    groups = [[at for at, face in enumerate(faces) if face[:2] == key] for key in {face[:2] for face in faces}]
    wanted = {max(g, key=lambda at: (found[at], size[at])): sum(found[at] for at in g) > 1 for g in groups}
    assert dict(zip(frames.rows.tolist(), frames.several_faces.tolist(), strict=True)) == wanted


@pytest.mark.parametrize("no_face", ["0.5nan,nan,no,nan,nan,nan,nan,", "0.5,nan,nan,no,-nan(ind),nan,nan,nan,"])
def test_affdex_is_in_percent_however_small_and_takes_the_nearest_face(no_face):
    (frames,) = read(f"{AFFDEX}0,0,50,no,.9,.1,0,0,\n0,1,80,no,.2,.8,0,0,\n{no_face}\n1,2,50,no,.4,.6,0,0,\n")
    assert listing(frames, "joy") == [("c1", 0, 0.002), ("c1", 0.5, None), ("c1", 1, 0.004)]
    assert (frames.classifier, frames.several_faces.tolist()) == ("Affdex", [True, False, False])


def test_two_videos_joined_without_their_names_are_refused():
    with pytest.raises(InputError, match="given twice, in rows 2 and 4"):
        read(f"{AFFDEX}0,0,50,no,1,1\n1,0,50,no,1,1\n0,0,60,no,2,2\n")


def test_added_columns_name_clips_and_classifiers():
    found = read(f"classifier,video,{AFFDEX}v3,a.mp4,0,0,5,no,10,1\nv4,a.mp4,0,0,5,no,20,1\nv4,b.mp4,0,0,5,no,30,1\n")
    assert {frames.classifier: listing(frames, "joy") for frames in found} == {
        "v3": [("a", 0, 0.1)],
        "v4": [("a", 0, 0.2), ("b", 0, 0.3)],
    }


def test_the_user_names_the_classifier_but_the_format_fixes_the_scale():
    (frames,) = read(f"{AFFDEX}0,0,5,no,1,0\n", classifier="Mine", scale="probability")
    assert (frames.classifier, listing(frames, "joy")) == ("Mine", [("c1", 0, 0.01)])


@pytest.mark.parametrize(
    ("text", "row", "column"),
    [
        (f"{AFFDEX}0,0,5,no,1,101\n", 2, "fear"),
        (f"{AFFDEX}0,0,5,no,1,1\n1,0,5,no,1,\n", 3, "fear"),
        (f"{AFFDEX}0,0,5,no,1,1\nMean,,5,,1,1\n", 3, "TimeStamp"),
        (f"{FACEREADER}00:00:00.000\t0\t0\nMean\t0\t0\n", 3, "Video Time"),
        (f"{FACEREADER}00:00:00.000\t45\t0\n", 2, "Happy"),
        (f"{PYFEAT}1,1,1,1,1,-0.5,1,a,0\n", 2, "anger"),
        (LIVE.replace("\t20\t", "\t200\t"), 3, "Joy"),
        (NEW.replace("75.5", "175.5"), 16, "Joy"),
        ('angry0,angry1,happy0,happy1,box0,box1\n0,0,1,7,"[0,0,1,1]","[0,0,9,9]"\n', 2, "happy1"),
        ('angry0,angry1,happy0,happy1,box0,box1\n0,0,7,1,"[0,0,1,1]","[0,0,9,9]"\n', 2, "happy0"),
        ("Frame,Joy,Surprise (negative),Surprise (positive)\n0,0,0,3\n", 2, "Surprise (positive)"),
        ("frame_idx,frame_time_in_ms,facial_expression\n0,0,Bored\n", 2, "facial_expression"),
    ],
)
def test_a_wrong_value_is_named_with_row_and_column(text, row, column):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert [(problem.row, problem.column) for problem in refusal.value.problems] == [(row, column)]


@pytest.mark.parametrize(
    ("block", "clip"), [("", "c1"), ("Video analysis detailed log\nFilename:\tD:\\x\\a.avi\n", "a")]
)
def test_facereader_with_decimal_commas_and_repeated_times(block, clip):
    rows = "01:00,1\t0,25\t0,9\tFIT_FAILED\n01:00,1\t0,5\t0,9\tOpen\n01:00:00,5\tFIT_FAILED\tFIT_FAILED\n"
    (frames,) = read(block + FACEREADER + rows)
    assert listing(frames, "Happy") == [(clip, 60.1, 0.25), (clip, 60.1, 0.5), (clip, 3600.5, None)]


def test_facereaders_block_is_found_after_an_empty_column():
    (frames,) = read(f"\tFilename\ta.avi\n\t{FACEREADER}\t00:00:00.000\t.5\t0\n")
    assert listing(frames, "Happy") == [("a", 0, 0.5)]


def test_pyfeat_with_two_videos_two_faces_and_none():
    rows = "0,0,9,1,1,0,.1,/v/a.mp4,0,00:00\n5,0,4,4,1,0,.2,/v/a.mp4,0,00:00\n,,,,,,,/v/a.mp4,30,00:01\n"
    (frames,) = read(f"{PYFEAT}{rows}0,0,0,0,0,.5,.5,b.mp4,0,00:00\n")
    assert listing(frames, "happiness") == [("a", 0, 0.2), ("a", 1, None), ("b", 0, None)]


@pytest.mark.parametrize(
    "box", ["[0, 0, 9, 9]", "[0  0  9  9]", "(np.int32(-1), np.int32(0), np.int32(9), np.int32(9))"]
)
def test_fer_takes_the_larger_box_and_its_folders_name(box):
    text = f'angry0,angry1,box0,box1,happy0,happy1\n0,0,"[50, 50, 8, 8]","{box}",.1,.2\n0,,"[1, 1, 1, 1]",,.3,\n'
    (frames,) = read(text, "out/a/data.csv")
    assert listing(frames, "happy") == [("a", None, 0.2), ("a", None, 0.3)]
    assert frames.several_faces.tolist() == [True, False]


def test_humes_surprise_is_the_larger_of_two_on_the_largest_face():
    text = "Id,Frame,Time,FaceWidth,FaceHeight,Joy,Surprise (negative),Surprise (positive)\n"
    text += "unknown,0,0,1,1,.9,0,0\nunknown,0,0,2,2,.2,.6,.3\n"
    (row,) = score_outputs([Source.from_bytes("a.mp4/face.csv", text.encode())]).outputs.query("pooling == 'mean'").iloc
    assert (row["classifier"], row["clip"], row["several_faces"]) == ("Hume", "a", 1)
    assert row["share:surprise"] == pytest.approx(0.75)


@pytest.mark.parametrize("time", ["0.04", "40"])
def test_libreface_votes_and_its_milliseconds_may_be_seconds(time):
    (frames,) = read(f"frame_idx,frame_time_in_ms,facial_expression\n0,0,Fear\n1,{time},Happiness\n")
    assert frames.labels_only
    assert listing(frames, "Fear") == [("c1", 0, 1), ("c1", 0.04, 0)]


def test_old_imotions_holds_two_classifiers_with_their_own_frames():
    rows = [
        ("AffRaw|Emotient FACET", "59900", 0, "", 1, 1),
        ("ET", "59950", 0, "", 1, 1),
        ("AffRaw", "59990", 2, 30, 1, 1),
    ]
    text = OLD + "".join("s\ta\ttest\t{}\t20171004_1822{}\t{}\t{}\t{}\t{}\n".format(*row) for row in rows)
    facet, affdex = read(text)
    assert (facet.classifier, listing(facet, "Joy")) == ("FACET", [("a", 0, 0.909091)])
    assert (affdex.classifier, listing(affdex, "Joy")) == ("Affdex", [("a", 0, None), ("a", 0.09, 0.3)])
    assert affdex.several_faces.tolist() == [False, True]
    assert [frames.classifier for frames in read(text, classifier="Lab")] == ["Lab FACET", "Lab Affdex"]


def test_facet_is_known_after_its_owner_deleted_columns():
    (frames,) = read("FrameTime,NoOfFaces,Joy Evidence\n40,1,0\n80,0,0\n")
    assert listing(frames, "Joy") == [("c1", 0.04, 0.5), ("c1", 0.08, None)]


@pytest.mark.parametrize("text", [LIVE, NEW])
@pytest.mark.parametrize(("clips", "wanted"), [(None, ["a", "b"]), (["B"], ["B"]), (["p1"], ["p1"])])
def test_the_imotions_clip_is_whichever_name_is_known(text, clips, wanted):
    assert read(text, clips=clips)[0].clips.values == wanted


@pytest.mark.parametrize(
    ("text", "name", "stimulus"), [(LIVE, "Name", "StimulusName"), (NEW, "Respondent Name", "SourceStimuliName")]
)
def test_imotions_asks_where_both_names_are_known(text, name, stimulus):
    with pytest.raises(UnclearColumnsError) as question:
        read(text, clips=["P1", "a"])
    assert {name, stimulus} <= set(question.value.columns)
    assert read(text, clips=["P1", "a"], mapping={"clip": name})[0].clips.values == ["P1"]
    assert read(text, clips=["P1", "a"], mapping={"clip": stimulus})[0].clips.values == ["a"]


def test_two_respondents_are_not_pooled_into_one_stimulus():
    with pytest.raises(InputError, match="two respondents"):
        read(LIVE + "s\tP2\ta\tAffRaw\t0\t1\t50\t\t\n")


@pytest.mark.parametrize("text", [NEW, NEW.replace(DEVICES, ""), NEW.replace(",", ";").replace(".", ",")])
def test_new_imotions_reads_raw_scores_while_a_stimulus_is_shown(text):
    (frames,) = read(text)
    assert listing(frames, "Joy") == [("a", 0.04, 0.005), ("a", 0.08, None), ("b", 0.5, 0.755)]


def test_new_imotions_with_one_source_column_and_the_thresholded_copy_first():
    text = (
        "Row,Timestamp,Combined Event Source,SourceStimuliName,Joy,Joy\n1,0,Affectiva AFFDEX,a,1,60\n2,5,GSR,a,1,60\n"
    )
    assert listing(read(text)[0], "Joy") == [("c1", 0, 0.6)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NEW.replace("Affectiva AFFDEX", "FEA thresholding"), "only thresholded"),
        ("Row,Timestamp,EventSource,Joy\n1,0,1,0\n2,5,1,1\n", "only thresholded"),
        ("Row,Timestamp,EventSource,Joy,Joy\n1,0,1,20,30\n", "could each hold"),
        ("Row,Timestamp,EventSource,Joy,EventSource\n1,0,1,,\n2,5,,20,1\n", "column order"),
        (LIVE.replace("AffRaw", "ET"), "No row"),
        ("Video analysis state log\nVideo Time\tEmotion\n00:00:00.000\tHappy\n", "state log"),
        ("frame, face_id, timestamp, confidence, success, AU01_r\n1, 0, 0, 0.9, 1, 0.2\n", "OpenFace 2"),
        ("FaceRectX,FaceScore,AU01\n1,1,1\n", "emotion model"),
        (AFFDEX, "no rows"),
    ],
)
def test_a_file_without_usable_scores_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
