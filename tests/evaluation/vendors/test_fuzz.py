"""Whatever is done to a file, reading it ends in sound scores or in an InputError."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.vendors import Options, score_outputs
from evaluation.vendors.presets import PRESETS
from evaluation.vendors.scales import SCALES
from foundation.errors import InputError
from foundation.files import Source

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SCORES = {"happiness": 0.75, "fear": 0.25}
BOX = {"left": 0, "top": 0, "width": 2, "height": 2}
AWS = {"BoundingBox": BOX, "Confidence": 9, "Emotions": [{"Type": "HAPPY", "Confidence": 75}]}
HUME = {"frame": 0, "time": 0, "box": BOX, "emotions": [{"name": "Joy", "score": 0.5}]}
EVENTS = [[{"windowMeanScores": SCORES}], [{"scores": SCORES, **BOX}]]
DOCUMENTS = [
    [[{"faceRectangle": BOX, "scores": SCORES}], []],
    {"processingResult": {"timescale": 9, "fragments": [{"start": 0, "interval": 3, "events": EVENTS}]}},
    {"JobStatus": "SUCCEEDED", "Faces": [{"Timestamp": 0, "Face": AWS}, {"Timestamp": 9, "Face": AWS}]},
    {"a.jpg": {"FaceDetails": [AWS]}},
    [{"file": "a", "models": {"face": {"grouped_predictions": [{"predictions": [HUME]}]}}}],
    [{"time_s": 0, "result": [{"emotion": SCORES, "dominant_emotion": "", "region": BOX, "face_confidence": 1}]}],
    [{"output": {"emotion": SCORES}}],
    [{"clip": "a", "scores": SCORES}, {"clip": "b", "scores": SCORES}],
]
TABLES = [
    b"clip,time_s,face_id,face_size,success,happy,fear\na,0:01,1,5,1,.9,.1\na,0:01,2,6,1,.2,.8\nb,0:02,1,5,0,,\n",
    b"model;clip;frame;label;score\nm;a;0;happy;0,9\nm;a;0;fear;0,1\nn;a;0;3;1\n",
    b"clip,answer,confidence\na,Happy.,85%\nb,**fear**,5%\n",
    b"frame\tlabel\n0\thappy\n1\tNA\n",
    b"clip,version,timestamp,happy,fear\na,x,0:1,1,0\na,y,0:1,1,0\nb,x,0:1,0,1\nb,y,0:1,0,1\n",
    b"clip,pooling,frames_with_face,label,confidence,share:fear,share:anger\na,odds,3,fear,.9,.9,.1\n",
]
CELLS = [
    b"",
    b"NA",
    b"nan",
    b"inf",
    b"-1",
    b"0",
    b"1e308",
    b"9" * 400,
    b"1,5",
    b"5%",
    b"x",
    b'"',
    b"\n",
    b"\0",
    b"\xff",
]
VALUES = [None, True, 0, -1, 1e308, 10**400, float("nan"), "", "x", [], {}, [[]], [None], {"x": {}}, SCORES]
TOKEN = re.compile(rb"([,;\t\r\n]+?)")
OPTIONS = st.builds(Options, scale=st.sampled_from([None, *SCALES]), preset=st.sampled_from([None, *PRESETS]))
EDITS = st.lists(st.tuples(st.integers(0, 5), st.floats(0, 1, exclude_max=True), st.integers(0, 999)), max_size=4)


def edited_text(data, edits):
    for kind, where, choice in edits:
        lines = data.splitlines(keepends=True) or [b""]
        at = int(where**2 * len(lines))  # most often near the header
        tokens = TOKEN.split(lines[at])
        cell, column = CELLS[choice % len(CELLS)], 2 * (choice % (len(tokens) // 2 + 1))

        def replaced(line, cell=cell, column=column):
            parts = TOKEN.split(line)
            return b"".join([*parts[:column], cell, *parts[column + 1 :]])

        lines[at:] = [
            [replaced(lines[at]), *lines[at + 1 :]],
            map(replaced, lines[at:]),
            lines[at + 1 :],
            [lines[at], *lines[at:]],
            [lines[at][:choice]],
            [replaced(lines[at], tokens[column - 3] if column > 2 else b""), *lines[at + 1 :]],
        ][kind]
        data = b"".join(lines)
    return data


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


def edited_json(data, edits):
    for kind, where, choice in edits:
        top = [json.loads(data)]
        places = list(slots(top))
        parent, key = places[int(where**2 * len(places))]
        if kind == 0 and parent is not top:
            del parent[key]
        else:
            parent[key] = [parent[key]] * 2 if kind == 1 else VALUES[choice % len(VALUES)]
        data = json.dumps(top[0]).encode()
    return data


def check(data, edits, options):
    edit = edited_json if data.startswith((b"[", b"{")) else edited_text
    try:
        scored = score_outputs([Source.from_bytes("s1.dat", edit(data, edits))], options=options)
    except InputError as error:
        refusal = str(error)
    else:
        json.dumps(scored.summary, allow_nan=False)
        total = scored.outputs.filter(like="share:").sum(axis=1)
        assert (np.isclose(total, 1) | (total == 0)).all()
        assert scored.outputs["label"].notna().all()
        assert scored.outputs["confidence"].dropna().between(0, 1).all()
        return
    assert refusal


@settings(max_examples=300, deadline=None)
@given(st.sampled_from([*TABLES, *(json.dumps(document).encode() for document in DOCUMENTS)]), EDITS, OPTIONS)
def test_small_files(data, edits, options):
    check(data, edits, options)


def test_real_files(shared_data):
    paths = sorted(path for path in (shared_data / "vendors").glob("*/**/*.*") if "adfes" not in path.parent.name)

    @settings(max_examples=100, deadline=None)
    @given(st.sampled_from(paths), EDITS)
    def run(path, edits):
        data = path.read_bytes()
        is_text = path.suffix not in (".json", ".xlsx")
        check(b"".join(data.splitlines(keepends=True)[:50]) if is_text else data, edits, Options())

    run()
