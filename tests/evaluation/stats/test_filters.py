import pandas as pd
import pytest

from evaluation.stats import Inputs, Report, Settings, evaluate
from evaluation.stats.filters import VALUES_TABLE
from foundation.errors import InputError

CLIPS = pd.DataFrame({"clip": list("abcd"), "emotion": ["x", "y"] * 2, "site": ["Oslo", "Oslo", "Rome", "Lima"]})
JUDGEMENTS = pd.DataFrame(
    [
        row.split(",")
        for row in ["a,p,x,r2", "a,q,x,r2", "b,p,y,r2", "b,q,x,r2", "b,p,x,r10", "c,p,x,r10", "c,q,y,r10", "d,q,y,r10"]
    ],
    columns=["clip", "coder", "label", "round"],
)
OUTPUTS = pd.DataFrame({"classifier": "M", "clip": list("abcd"), "label": list("xyyx")})


def report(judgements=JUDGEMENTS, **choices):
    return evaluate(Inputs(CLIPS, judgements, None, OUTPUTS), Settings(("x", "y"), **choices))


def test_a_filter_gives_the_figures_of_tables_cut_by_hand():
    clips, judgements, outputs = (table[table["clip"] != "d"] for table in (CLIPS, JUDGEMENTS, OUTPUTS))
    by_hand = evaluate(Inputs(clips, judgements, None, outputs), Settings(("x", "y")))
    filtered = report(where={"Site": ["rome", "Oslo"]})
    pd.testing.assert_frame_equal(filtered.figures, by_hand.figures)
    assert "Lima" in set(filtered.tables[VALUES_TABLE]["value"])
    assert Report.from_bytes(filtered.to_bytes()).settings == filtered.settings


def test_a_clip_must_pass_every_filter():
    assert report(where={"site": "Oslo", "emotion": "y"}).tables["labels"]["clip"].tolist() == ["b"]


def test_a_round_narrows_the_classifiers_clips_too():
    assert report().figure("accuracy", "M")["value"] == 0.5
    assert report(rounds="r2").figure("accuracy", "M")[["value", "n"]].tolist() == [1, 2]


@pytest.mark.parametrize("step", [1, -1])
def test_a_coder_votes_once_on_a_clip_in_any_row_order(step):
    whole = report(JUDGEMENTS[::step])
    assert whole.left_out["judgements_repeated"] == 1
    assert whole.tables["labels"].set_index("clip").loc["b", ["votes:x", "votes:y"]].tolist() == [1, 1]
    assert report(rounds="r10").counts["judgements"] == 4


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"where": {"town": "Oslo"}}, "no clip column “town”"),
        ({"where": {"site": ["Oslo", "Bern"]}}, "There are: Lima, Oslo, Rome"),
        ({"rounds": "r3"}, "No judgement has the round “r3”"),
        ({"rounds": "r2", "where": {"site": "Lima"}}, "no clip where site is Lima, and round is r2"),
    ],
)
def test_a_filter_that_fits_nothing_is_refused(choices, message):
    with pytest.raises(InputError, match=message):
        report(**choices)
