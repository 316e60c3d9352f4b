import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.tables import read_clips, read_coders, read_judgements
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import UnclearColumnsError, csv_chunks

LABELS = ["anger", "fear", "other"]


def file(text):
    return Source.from_bytes("t.csv", text.encode())


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def test_clips_keep_names_as_typed_and_other_columns_as_text():
    clips = read_clips(file(",Note,Actor,Video,Intended\n1,1.50,007,00123,ANGER\n\n2,,NA,NA,NA\n"), labels=LABELS)
    assert list(clips) == ["clip", "emotion", "subject", "Note"]
    assert clips.index.tolist() == [2, 4]
    assert rows(clips) == [["00123", "anger", "007", "1.50"], ["NA", None, "NA", None]]


def test_a_list_of_names_under_a_title_is_a_clip_table():
    assert rows(read_clips(file("Clips, 2020\nclip\na\nb.avi\n"), clips=["B"])) == [["a"], ["B"]]


def test_a_clip_listed_twice_is_reported_with_both_rows_or_settled():
    source = file("clip,condition\na.mp4,Posed\nb,posed\nA,live\n")
    with pytest.raises(InputError, match="rows 2 and 4"):
        read_clips(source)
    assert rows(read_clips(source, repeats="first")) == [["a.mp4", "Posed"], ["b", "Posed"]]
    assert read_clips(source, repeats="last")["condition"].tolist() == ["posed", "live"]


def test_coders():
    assert rows(read_coders(file("Rater;Age\n007;31\nNA;\n"))) == [["007", "31"], ["NA", None]]
    with pytest.raises(InputError, match="rows 2 and 3"):
        read_coders(file("coder\nP1\np1\n"))


def test_every_problem_of_a_judgement_table_is_listed_at_once():
    text = "clip,coder,label,confidence\na,p,angr,1\nz,p,fear,11\nb,,fear,x\nb,q,fear,1\nB.mp4,q,fear,1\n"
    with pytest.raises(InputError) as caught:
        read_judgements(file(text), labels=LABELS, scales={"confidence": (1, 10)}, clips=["a", "b"])
    places = {(problem.row, problem.column) for problem in caught.value.problems}
    assert places == {(2, "label"), (3, "clip"), (3, "confidence"), (4, "coder"), (4, "confidence"), (6, "clip")}
    assert "rows 5 and 6" in str(caught.value)


def test_unanswered_excluded_and_surplus_rows_are_left_out_and_counted():
    text = (
        "clip,coder,label,genuineness,excluded,surplus,timing_flags\n"
        "a,p,NA,NA,,,\na,q,,,,,\na,r,fear,1,TRUE,,\na,s,fear,1,no,1,\na,p,No emotion,NA,FALSE,0,NA\n"
    )
    judgements = read_judgements(file(text), labels=LABELS, spellings={"no emotion": "other"})
    assert rows(judgements) == [["a", "p", "other", None, None]]
    assert judgements.attrs["left_out"] == {"excluded": 1, "surplus": 1, "no label": 2}


def test_two_spellings_are_one_clip_and_a_second_round_is_no_repeat():
    text = "clip,coder,label,round\nx/A.mp4,p,Fear,1\na,p,fear,2\nk.avi,p,fear,1\n"
    judgements = read_judgements(file(text), clips=["K"], new_clips=True)
    assert rows(judgements[["clip", "label"]]) == [["x/A.mp4", "Fear"], ["x/A.mp4", "Fear"], ["K", "Fear"]]


def test_the_intended_label_is_never_mistaken_for_the_answer():
    def read(columns, **options):
        return read_judgements(file(f"clip,coder,{columns}\na,p,fear,anger\nb,p,anger,anger\n"), **options)["label"]

    assert set(read("emotion,response")) == set(read("emotion,label")) == {"anger"}
    assert set(read("emotion,pick", mapping={"label": "pick"})) == {"anger"}
    for columns in ("emotion,pick", "label,response"):
        with pytest.raises(UnclearColumnsError, match="could each hold the answers"):
            read(columns)


def test_the_unit_of_decision_time_is_never_guessed():
    def read(column, **options):
        return read_judgements(file(f"clip,coder,label,{column}\na,p,fear,1.001\n"), **options)

    assert read("rt_s")["decision_ms"].tolist() == [1001]
    assert read("rt", mapping={"decision_s": "rt"})["decision_ms"].tolist() == [1001]
    assert "decision_ms" not in read("rt")
    assert "seconds or milliseconds" in read("rt").attrs["warnings"][0]
    with pytest.raises(InputError, match="If these are seconds"):
        read("decision_ms")


def test_a_real_psychopy_file_is_asked_about_and_then_read(shared_data):
    source = Source.from_path(shared_data / "agreement" / "genuine_validation.csv")
    with pytest.raises(UnclearColumnsError) as caught:
        read_judgements(source)
    assert caught.value.proposal["clip"] == "File.name"
    judgements = read_judgements(source, mapping={"coder": "Pt.id", "label": "EIJ.label"})
    assert (judgements["coder"].nunique(), judgements["clip"].nunique(), len(judgements)) == (30, 48, 1440)


JUDGEMENT = st.tuples(
    st.sampled_from(["00123", "NA", "-x", "s01.take2"]),
    st.sampled_from(["=p", "007", "é"]),
    st.sampled_from(LABELS),
    st.sampled_from([None, "NA", '=1;"a",\nb']),
    st.sampled_from([None, True, False]),
    st.none() | st.floats(50, 1e6),
)


@given(st.lists(JUDGEMENT, min_size=1, unique_by=lambda row: row[:2]))
def test_an_export_and_a_dataframe_import_back_unchanged(judgements):
    header = ["clip", "coder", "label", "other_text", "mixed", "decision_ms"]
    read = read_judgements(Source.from_bytes("t.csv", b"".join(csv_chunks(header, judgements))), labels=LABELS)
    assert rows(read) == [list(row) for row in judgements]
    pd.testing.assert_frame_equal(read_judgements(read), read)


WORDS = "clip coder label emotion confidence mixed surplus round rt_s decision_ms a A.mp4 fear 1 -1 NA TRUE"


@settings(max_examples=100)
@pytest.mark.parametrize("read", [read_clips, read_coders, read_judgements])
@given(st.lists(st.lists(st.sampled_from(["", *WORDS.split()]), min_size=4, max_size=5), max_size=5))
def test_any_table_is_read_or_refused(read, lines):
    try:
        frame = read(file("clip,coder,label," + "\n".join(",".join(line) for line in lines)))
    except InputError:
        return
    assert len(frame)
    assert frame.iloc[:, 0].notna().all()


@pytest.mark.parametrize(("column", "code"), [("key_resp.keys", "f"), ("button_pressed", "3")])
def test_the_stimulus_emotion_beside_pressed_keys_is_not_taken_for_the_answer(column, code):
    with pytest.raises(UnclearColumnsError, match="could each hold the answers"):
        read_judgements(file(f"stimulus,participant,emotion,{column}\na,1,fear,{code}\n"))
