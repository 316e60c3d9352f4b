import pandas as pd

from evaluation.figures import leaderboard
from evaluation.figures.results import Results
from evaluation.reports.stored import stored_in_memory
from evaluation.stats import Inputs, Settings, evaluate


def test_the_leaderboard_says_when_a_pooling_changes_the_order():
    answers = [("A", "joy", "odds"), ("A", "fear", "mean"), ("B", "fear", "odds"), ("B", "joy", "mean")]
    outputs = pd.DataFrame(answers, columns=["classifier", "label", "pooling"]).assign(clip="a")
    report = evaluate(
        Inputs(pd.DataFrame({"clip": ["a"], "emotion": "joy"}), outputs=outputs), Settings(("joy", "fear"))
    )
    [order] = [
        figure for figure in leaderboard.content(Results(stored_in_memory(report))).figures if figure.slug == "order"
    ]
    assert "the rank changes for 2 of 2" in order.how_to_read
    assert [(row[0].text, row[0].badge, row[1].detail) for row in order.table.rows] == [
        ("Intended, odds", "chosen", "rank 1"),
        ("Intended, mean", "", "rank 2"),
    ]
