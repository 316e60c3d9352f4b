"""The vendors that reply in JSON. The small documents are written from their documentation."""

import csv
import json

import pytest

from evaluation.vendors import SIX_EMOTIONS, score_outputs
from foundation.errors import InputError
from foundation.files import Source


def score(*documents):
    """The mean of each clip's frames, the summary, and the frames."""
    frames = []
    source = Source.from_bytes("s1.json", "\n".join(map(json.dumps, documents)).encode())
    scored = score_outputs([source], ["happiness", "fear"], sink=frames.append)
    rows = scored.outputs[scored.outputs["pooling"].fillna("mean") == "mean"].set_index("clip")
    return rows, scored.summary["classifiers"][0], frames


def figures(*documents):
    row = score(*documents)[0].loc["s1"]
    return row["frames"], row["frames_with_face"], row["several_faces"], round(row["share:happiness"], 6)


def azure(happy, left=0, size=10):
    box = {"left": left, "top": 0, "width": size, "height": size}
    return {"faceRectangle": box, "scores": {"happiness": happy, "fear": 1 - happy}}


def face_api(happy, left=0, size=10):
    face = azure(happy, left, size)
    return {"face_rectangle": face["faceRectangle"], "face_attributes": {"emotion": face["scores"]}}


def deepface(happy, left=0, size=10, confidence=0.9):
    return {
        "emotion": {"happy": 100 * happy, "fear": str(100 - 100 * happy)},
        "dominant_emotion": "happy",
        "region": {"x": left, "y": 0, "w": size, "h": size},
        "face_confidence": confidence,
    }


def aws(happy, left=0, size=10):
    emotions = [{"Type": "HAPPY", "Confidence": 100 * happy}, {"Type": "FEAR", "Confidence": 100 - 100 * happy}]
    box = {"Left": left, "Top": 0, "Width": size, "Height": size}
    return {"BoundingBox": box, "Confidence": 99, "Emotions": [e for e in emotions if e["Confidence"]]}


def page(*entries, **more):
    return {"JobStatus": "SUCCEEDED", "Faces": [{"Timestamp": at, "Face": face} for at, face in entries], **more}


@pytest.mark.parametrize("face", [azure, face_api, deepface, aws])
class TestReplies:
    def test_the_largest_face_of_an_image_counts(self, face):
        assert figures([face(0.1), face(0.8, left=50, size=20)]) == (1, 1, 1, 0.8)

    def test_several_replies_are_frames(self, face):
        replies = [[face(0.2)], [], [face(0.6)]]
        assert figures(replies) == figures(*replies) == (3, 2, 0, 0.4)

    def test_faces_that_lie_on_each_other_are_frames(self, face):
        assert figures([face(0.2), face(0.6, left=1)]) == (2, 2, 0, 0.4)

    def test_records_and_keys_name_the_clips(self, face):
        one, other = [face(0.9)], [face(0.2)]
        for document in (
            {"a": one, "b": other},
            [{"file": "a.jpg", "result": one}, {"file": "b.jpg", "result": other}],
        ):
            assert score(document)[0]["label"].to_dict() == {"a": "happiness", "b": "fear"}

    def test_records_of_one_frame_are_its_faces(self, face):
        records = [face(0.1) | {"frame": 0}, face(0.8, 50, 20) | {"frame": 0}, face(0.6) | {"frame": 1}]
        assert figures(records) == (2, 2, 1, 0.7)

    def test_a_score_outside_the_scale_is_named(self, face):
        with pytest.raises(InputError, match=r"row 2.*outside the"):
            score([[face(0.5)], [face(1.5)]])


@pytest.mark.parametrize("document", [[], {"FaceDetails": []}, page(), [deepface(0.9, confidence=0)]])
def test_a_clip_without_a_face_is_undetermined(document):
    row = score(document)[0].loc["s1"]
    assert (row["label"], row["frames_with_face"]) == ("undetermined", 0)


def test_azure_video_in_aggregate_mode():
    def window(happy, fear):
        return [{"windowFaceDistribution": {"fear": 1}, "windowMeanScores": {"happiness": happy, "fear": fear}}]

    events = [window(0, 0), window(0.9, 0.1), window(0.7, 0.3)]
    fragments = [{"start": 0, "duration": 100}, {"start": 100, "interval": 50, "events": events}]
    video = {"timescale": 100, "fragments": fragments}
    assert figures(video) == figures({"status": "Succeeded", "processingResult": json.dumps(video)}) == (4, 2, 0, 0.8)
    assert score(video)[2][0].time.tolist() == [0, 1, 1.5, 2]


def test_azure_video_for_each_face():
    faces = [{"id": n, "x": n, "y": 0, "width": n, "height": n, "scores": azure(n / 4)["scores"]} for n in (1, 3)]
    assert figures({"timescale": 1, "fragments": [{"start": 0, "interval": 1, "events": [faces, []]}]}) == (
        2,
        1,
        1,
        0.75,
    )


def test_rekognition_pages_are_joined_and_a_left_out_emotion_is_zero():
    first, last = page((0, aws(1)), (500, aws(0.1)), NextToken="t"), page((500, aws(0.5, 50, 20)))
    assert figures([first, last]) == figures(first, last) == (2, 2, 1, 0.75)
    assert not score(first, last)[1]["warnings"]
    other = page((0, aws(1)), Video={"S3Object": {"Name": "s2.mp4"}})
    for unfinished in ([first], [first, other]):
        with pytest.raises(InputError, match="NextToken"):
            score(*unfinished)


def test_rekognition_names_its_video():
    assert list(score(page((0, aws(1)), Video={"S3Object": {"Name": "in/s9.mp4"}}))[0].index) == ["s9"]


def test_hume_names_its_files_and_surprise_is_the_larger_score():
    def file(name, *faces):
        return {"file": name, "models": {"face": {"grouped_predictions": [{"predictions": list(faces)}]}}}

    scores = {"Joy": 0.2, "Awe": 0.9, "Surprise (negative)": 0.1, "Surprise (positive)": 0.6}
    face = {"frame": 0, "time": 0, "emotions": [{"name": name, "score": value} for name, value in scores.items()]}
    text = json.dumps([{"results": {"predictions": [file("a.mp4", face), file("b.mp4")], "errors": []}}])
    rows = score_outputs([Source.from_bytes("job.json", text.encode())]).outputs.query("pooling == 'mean'")
    assert rows[["clip", "label"]].to_numpy().tolist() == [["a", "surprise"], ["b", "undetermined"]]
    assert rows["share:surprise"].iloc[0] == pytest.approx(0.75)


def test_morphcast_events_are_frames():
    events = [{"output": {"dominantEmotion": "Happy", "emotion": {"Happy": p, "Fear": 1 - p}}} for p in (0.9, 0.7)]
    assert figures(events) == figures(*({"detail": event} for event in events)) == (2, 2, 0, 0.8)


def test_other_records_are_a_table():
    rows = score({"video": "a", "answer": "Happy."}, {"video": "b", "answer": None})[0]
    assert rows["label"].to_dict() == {"a": "happiness", "b": "undetermined"}
    assert figures([{"frame": 0, "scores": {"happy": 0.8, "fear": 0.2}}]) == (1, 1, 0, 0.8)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([page((0, aws(1)), (5, aws(1)))] * 2, "goes back"),
        ([page((0, aws(1)))] * 2, "given twice"),
        (page((0, aws(1) | {"Emotions": None})), "asking for emotions"),
        ({"JobStatus": "IN_PROGRESS"}, "IN_PROGRESS"),
        ([{"faceRectangle": {}, "scores": {"fear": "high"}}], "“fear” is not a number"),
        ([[azure(1)], [{"faceRectangle": {}, "scores": {"fear": 1}}]], "happiness is missing"),
        ([{"results": {"predictions": [], "errors": [{"file": "a", "message": "too long"}]}}], "too long"),
        ({"error": {"code": 429}}, "no emotion scores"),
        (["happy"], "no known format"),
    ],
)
def test_refusals_name_the_cause(document, cause):
    with pytest.raises(InputError, match=cause):
        score(document)


def test_real_exports_give_the_expected_figures(shared_data):
    folder = shared_data / "vendors"
    expected = csv.DictReader((folder / "expected.csv").read_text().splitlines())
    expected = [row for row in expected if row["file"].endswith(".json")]
    assert len(expected) == 4
    for right in expected:
        row = score_outputs([folder / right["file"]]).outputs.query("pooling == 'odds'").iloc[0]
        assert row["frames_with_face"] == int(right["frames_with_face"])
        assert bool(row["several_faces"]) == bool(right["several_faces"])
        for label in SIX_EMOTIONS if right["label"] else ():
            assert row[f"share:{label}"] == pytest.approx(float(right[label]), abs=1e-7)
