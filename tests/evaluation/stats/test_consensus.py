from itertools import permutations

import pandas as pd
import pytest


def test_confidence_weighted_label(run):
    votes = [[("happy", 9), ("happy", 7), ("confused", 1), ("surprised", 9)]]
    row = run(votes=votes, labels=["happy", "confused", "surprised"]).tables["labels"].iloc[0]
    assert (row["weighted"], row["weighted_share"]) == ("happy", 16 / 26)
    assert (row["majority"], row["majority_share"], row["votes:happy"], row["judgements"]) == ("happy", 0.5, 2, 4)


def test_a_three_to_three_vote_is_a_tie_in_any_order(run):
    orders = sorted(set(permutations(["joy"] * 3 + ["fear"] * 3)))
    report = run(votes=orders)
    assert report.tables["labels"]["majority"].isna().all()
    assert report.tables["labels"]["majority_tie"].sum() == report.left_out["majority_ties"] == 20


def test_tied_confidence_sums_are_a_tie_in_any_order(run):
    orders = list(permutations([("joy", 0.1), ("joy", 0.2), ("joy", 0.3), ("fear", 0.6)]))
    report = run(votes=orders)
    assert report.tables["labels"]["weighted"].isna().all()
    assert report.left_out["weighted_ties"] == 24


def test_quorum_and_the_escape_label(run):
    report = run(votes=[["joy", "joy", "fear"], ["joy"], ["other", "other", "joy"]], quorum=2)
    assert report.tables["labels"]["majority"].fillna("").tolist() == ["joy", "", "other"]
    assert report.left_out["clips_under_quorum"] == 1


@pytest.mark.parametrize("votes", [[["joy", "joy"]], [[("joy", 0), ("joy", None)]]])
def test_without_confidence_there_is_no_weighted_label(run, votes):
    report = run(votes=votes, reference="weighted")
    row = report.tables["labels"].iloc[0]
    assert pd.isna(row["weighted"])
    assert not row["weighted_tie"]
    assert pd.isna(report.figure("accuracy", "average coder").value)
    assert any("no confidence" in note for note in report.notes)
