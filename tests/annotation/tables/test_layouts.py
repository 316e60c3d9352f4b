import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from affectbench.python_api import evaluate
from annotation.tables import read_judgements, split_clips
from foundation.errors import InputError
from foundation.files import Source

LABELS = ["anger", "fear", "happiness", "other"]


def file(content):
    return Source.from_bytes("t", (content if isinstance(content, str) else json.dumps(content)).encode())


def read(content, columns=("clip", "coder", "label"), **options):
    return sorted(read_judgements(file(content), labels=LABELS, **options)[list(columns)].to_numpy().tolist())


@given(st.lists(st.lists(st.sampled_from(["", "NA", *LABELS]), min_size=3, max_size=3), max_size=6))
def test_a_wide_table_gives_what_its_long_form_does(grid):
    grid = [["fear", "", ""], *grid]
    wide = "Video;Rater 1;Rater 2;Rater 3\n" + "\n".join(f"c{n};{';'.join(row)}" for n, row in enumerate(grid))
    cells = [[f"c{n}", f"Rater {at}", cell] for n, row in enumerate(grid) for at, cell in enumerate(row, 1)]
    assert read(wide) == [cell for cell in cells if cell[2] in LABELS]


def test_coders_with_names_of_their_own_must_be_pointed_out():
    text = "clip,emotion,AB,CD\na,fear,Scared,anger"
    with pytest.raises(InputError, match="no coder column"):
        read(text)
    expected = [["a", "AB", "fear", "fear"], ["a", "CD", "anger", "fear"]]
    for wide in (True, ["ab", "CD"]):
        assert read(text, ["clip", "coder", "label", "intended"], wide=wide, clip_columns=True) == expected


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("clip,rater1,rater2\na,fear,glee", "row 2, column “rater2”: “glee”"),
        ("clip,rater1,rater2\na,fear,fear\nA,anger,", "twice, in rows 2 and 3"),
        ("clip,rater1,rater2,rater1\na,fear,fear,anger", "“rater1” judges “a” twice"),
        ("Film,rater1,rater2\na,fear,fear", "no clip column"),
    ],
)
def test_a_wide_tables_faults_are_named(text, fault):
    with pytest.raises(InputError, match=fault):
        read(text)


def test_a_condition_that_differs_within_a_clip_is_not_the_clips():
    text = "clip,coder,label,intended,condition\na,p,fear,Angry,x\na,q,fear,,y"
    table = read_judgements(file(text), labels=LABELS, clip_columns=True)
    assert split_clips(table)[0].to_dict("records") == [{"clip": "a", "emotion": "anger"}]
    assert "“a” has both “x” and “y”" in table.attrs["warnings"][-1]
    with pytest.raises(InputError, match="row 3, column “condition”"):
        read(text, clip_columns=True, mapping={"condition": "condition"})


def annotation(coder, choice, rating, **more):
    result = [
        {"from_name": "feeling", "type": "choices", "value": {"choices": [choice]}},
        {"from_name": "confidence", "type": "rating", "value": {"rating": rating}},
    ]
    return {"completed_by": coder, "result": result, "was_cancelled": False, "lead_time": 4.25, **more}


UPLOADED = "/data/upload/3/0a1b2c3d-s01.mp4"
FULL = [
    {
        "id": 7,
        "data": {"video": UPLOADED},
        "annotations": [annotation(1, "Happy", 4), annotation(3, "Fear", 1, was_cancelled=True)],
        "predictions": [annotation(9, "Fear", 1)],
    },
    {
        "id": 8,
        "data": {"video": "/data/local-files/?d=set/s%2002.mp4"},
        "annotations": [annotation({"id": 2}, "Fear", 2)],
    },
    {"id": 9, "data": {"video": "s03.mp4"}, "annotations": []},
]
MIN = [
    {
        "video": video,
        "id": 7,
        "feeling": choice,
        "confidence": [{"rating": rating}],
        "annotator": coder,
        "lead_time": 4.25,
    }
    for video, coder, choice, rating in [(UPLOADED, 1, "Happy", 4), ("set/s%2002.mp4?token=1", 2, "Fear", 2)]
]
CSV = (
    "annotation_id,annotator,choice,confidence,id,lead_time,video\n"
    f'1,1,Happy,"[{{""rating"": 4}}]",7,4.25,{UPLOADED}\n2,2,Fear,"[{{""rating"": 2}}]",8,4.25,set/s 02.mp4'
)


@pytest.mark.parametrize("export", [FULL, MIN, CSV], ids=["json", "json-min", "csv"])
def test_label_studios_exports_give_the_same_judgements(export):
    assert read(export, ["clip", "coder", "label", "confidence", "submit_ms"], whole=True) == [
        ["s01.mp4", "1", "happiness", 4, 4250],
        ["set/s 02.mp4", "2", "fear", 2, 4250],
    ]


def test_label_studios_faults_are_named_by_task():
    with pytest.raises(InputError, match="row 7, column “confidence”: 4 is outside"):
        read(FULL, scales={"confidence": (1, 3)})


NAMES = "id data annotations annotator result value choices from_name completed_by video task"
KEYS = st.sampled_from(NAMES.split())
VALUES = st.recursive(
    st.sampled_from([None, 1, "fear", "a.mp4", True]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(KEYS, VALUES)
def test_any_json_ends_in_judgements_or_a_refusal(key, value):
    for tasks in ([value], [FULL[0] | {key: value}], [MIN[0] | {key: value}]):
        with suppress(InputError):
            assert {label for *_, label in read(tasks)} <= set(LABELS)


@pytest.mark.parametrize(
    ("name", "options", "statistic", "expected"),
    [
        ("fleiss1971_diagnoses.csv", {}, "fleiss_kappa", 0.4302445),
        ("krippendorff2011.csv", {}, "krippendorff_alpha", 0.743421),
        ("genuine_validation.csv", {"columns": {"coder": "Pt.id", "label": "EIJ.label"}}, "fleiss_kappa", 0.872460),
    ],
)
def test_published_tables_are_read_as_they_are(shared_data, name, options, statistic, expected):
    report = evaluate(judgements=shared_data / "agreement" / name, **options)
    assert report.figure(statistic, "coders")["value"] == pytest.approx(expected, abs=1e-6)
