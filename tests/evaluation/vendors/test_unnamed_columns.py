"""Tables whose clip or answer column has a name that we do not know."""

import pytest

from evaluation.vendors import score_outputs
from foundation.errors import InputError
from foundation.files import Source


def score(text, clips=None, name="s1.csv"):
    return score_outputs([Source.from_bytes(name, text.encode())], ["happiness", "fear"], clips).outputs


@pytest.mark.parametrize(
    ("text", "clips"),
    [
        ("Film,happy,fear\ns1,.9,.1\ns2,.2,.8\n", None),
        ("Film,happy,fear\ns1,.9,.1\ns2,.2,.8\n", ["s1", "s2"]),
        ("Film,frame,happy,fear\n" + "".join(f"s{1 + i // 9}.MP4,{i},.9,.1\n" for i in range(12)), None),
        ("Film,frame,happy,fear\ns1,0,.9,.1\ns2,0,.2,.8\n", ["s1", "s2"]),
        ("Film,happy,fear\n101,.9,.1\n102,.2,.8\n", None),
        ("happy,fear,Film\n.9,.1,7\n.9,.1,7\n.2,.8,8\n", ["7", "8"]),
        ("Film,frame,happy,fear\n1,0,.9,.1\n1,1,.9,.1\n2,2,.2,.8\n", None),
        ("Film,label,score\n1,happy,.9\n1,fear,.1\n2,happy,.2\n2,fear,.8\n", None),
    ],
)
def test_several_clips_are_not_pooled_as_one(text, clips):
    with pytest.raises(InputError, match="“Film” seems to name clips"):
        score(text, clips)


def test_a_file_named_after_no_known_clip_is_refused_with_the_cause():
    with pytest.raises(InputError, match=r"all\.csv: No column was recognised as naming the clips"):
        score("Film,happy,fear\n1.5,.9,.1\n2.5,.2,.8\n", ["1.5", "2.5"], "all.csv")


@pytest.mark.parametrize("clips", [None, ["s1", "s2"]])
@pytest.mark.parametrize(
    "text",
    [
        "phase,frame,happy,fear\nonset,0,.9,.1\napex,1,.8,.2\n",
        "origin,happy,fear\ns1.mp4,.9,.1\ns1.mp4,.8,.2\n",
        ",happy,fear\n0,.9,.1\n1,.8,.2\n",
        "n,time,happy,fear\n0,0,.9,.1\n1,.04,.8,.2\n",
        "at,happy,fear\n00:00:00.04,.9,.1\n00:00:00.08,.8,.2\n",
    ],
)
def test_other_words_beside_one_clips_frames_do_no_harm(text, clips):
    assert set(map(tuple, score(text, clips)[["clip", "label", "frames"]].to_numpy())) == {("s1", "happiness", 2)}


@pytest.mark.parametrize("rival", ["output,fear,fear", "my_net,fear,happy", "y_pred,1,0"])
def test_the_intended_label_is_not_taken_for_the_answer(rival):
    column, first, second = rival.split(",")
    with pytest.raises(InputError, match="could each hold the answers"):
        score(f"video,label,{column}\ns1,happiness,{first}\ns2,fear,{second}\n")


def test_a_column_that_says_it_is_the_truth_is_no_rival():
    assert score("video,label,ground_truth\ns1,fear,happiness\ns2,fear,fear\n")["label"].tolist() == ["fear", "fear"]


@pytest.mark.parametrize("column", ["conf", "pred_prob"])
def test_short_names_for_the_confidence_are_read(column):
    assert score(f"video,prediction,{column}\ns1,fear,.8\ns2,fear,.4\n")["confidence"].tolist() == [0.8, 0.4]
