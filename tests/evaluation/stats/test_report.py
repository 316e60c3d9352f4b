import gzip
import json
import pickle

import pandas as pd
import pytest

from evaluation.stats import Inputs, Report
from evaluation.stats.report import FORMAT_VERSION
from foundation.errors import InputError


@pytest.mark.parametrize("clips", [0, 30])
def test_a_stored_report_comes_back_exactly(run, simulate, clips):
    report = run(simulate(clips=clips), scales=["confidence"])
    again = Report.from_bytes(report.to_bytes())
    pd.testing.assert_frame_equal(again.figures, report.figures, check_exact=True)
    for name, table in report.tables.items():
        pd.testing.assert_frame_equal(again.tables[name], table, check_exact=True)
    for field in ("conditions", "counts", "left_out", "notes", "settings", "fingerprint"):
        assert getattr(again, field) == getattr(report, field)


def test_other_bytes_are_refused(run):
    stored = run(Inputs()).to_bytes()
    hollow = json.dumps({"version": FORMAT_VERSION}).encode()
    for damaged in (b"", stored[:-20], pickle.dumps({}), gzip.compress(b"[]"), gzip.compress(hollow)):
        with pytest.raises(InputError, match="damaged"):
            Report.from_bytes(damaged)
    newer = json.loads(gzip.decompress(stored)) | {"version": 99}
    with pytest.raises(InputError, match="another version"):
        Report.from_bytes(gzip.compress(json.dumps(newer).encode()))


def test_asking_for_a_figure_that_is_not_there(run):
    with pytest.raises(KeyError, match="nobody"):
        run(Inputs()).figure("accuracy", "nobody")
