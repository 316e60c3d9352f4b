import pandas as pd
import pytest

from evaluation.reports import column_store as module
from evaluation.reports.stored import report_store, stored_report_open
from evaluation.stats import Inputs, Settings, evaluate


@pytest.mark.parametrize("condition", ["all", "all (condition)"])
def test_every_slice_of_the_labels_equals_the_reports(monkeypatch, condition):
    monkeypatch.setattr(module, "BLOCK_ROWS", 3)
    names = list("abcdefg")
    clips = pd.DataFrame({"clip": names, "condition": ["all"] * 6 + ["spontaneous"]})
    judgements = pd.DataFrame({"clip": names, "coder": "p", "label": "x"})
    report = evaluate(Inputs(clips, judgements), Settings(("x", "y")))
    expected = names if condition == "all" else names[:6]
    with stored_report_open(report_store("reports", report)) as stored:
        pd.testing.assert_frame_equal(stored.summary.figures, report.figures)
        labels = stored.labels(condition)
        assert len(labels) == len(expected)
        for start in range(len(expected)):
            for stop in range(start + 1, 9):
                assert list(labels[start:stop]["clip"]) == expected[start:stop]
        assert stored.labels(condition, "ties")[0:0].empty
