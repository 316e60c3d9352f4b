from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.stats import Inputs
from evaluation.stats.coder_groups import splits_of
from evaluation.stats.findings import Findings


def rows_of(report, measure, table="ratings"):
    rows = report.tables[table]
    return rows[rows["measure"] == measure].set_index(["condition", "level", "label"]).sort_index()


def coders_with(**attributes):
    table = pd.DataFrame(attributes)
    return table.assign(coder=[f"coder{i}" for i in range(len(table))])


@settings(max_examples=5)
@given(seed=st.integers(0, 999))
def test_times_match_pandas_without_flagged_trials_in_any_row_order(run, simulate, seed):
    inputs, random = simulate(seed, clips=100, coders=8, classifiers=0), np.random.default_rng(seed)
    count, coders = len(inputs.judgements), coders_with(hand=["left", "right"] * 4)
    flags = np.where(random.random(count) < 0.1, "hidden", None)
    timed = inputs.judgements.assign(decision_ms=random.lognormal(8, 1, count), clip_end_ms=2000, timing_flags=flags)
    report = run(replace(inputs, judgements=timed, coders=coders))
    trusted = timed[timed["timing_flags"].isna()].merge(inputs.clips).merge(coders)
    seconds = (trusted["decision_ms"] - 2000) / 1000
    wanted = seconds.groupby([trusted[name] for name in ("condition", "hand", "label")]).describe()
    found = pd.concat(rows_of(report, "seconds_from_clip_end", name) for name in ("ratings", "private_ratings"))
    got = found.loc[wanted.index, ["n", "mean", "sd", "q1", "median", "q3"]]
    np.testing.assert_allclose(got, wanted.drop(columns=["min", "max"]))
    assert found.loc[("all", "", ""), "median"] == pytest.approx(seconds.median())
    assert report.left_out["flagged_times"] == count - len(trusted)
    shuffled = run(replace(inputs, judgements=timed.sample(frac=1, random_state=seed), coders=coders[::-1]))
    assert shuffled.to_bytes() == report.to_bytes()


@pytest.mark.parametrize("more", [{}, {"mixed": pd.array([None] * 8, dtype="boolean")}])
def test_mixed_emotions_and_durations_by_majority_label(run, more):
    judgements = pd.DataFrame({"clip": [*"aaabbbcc"], "coder": [*"xyzxyzxy"], "label": ["joy"] * 7 + ["fear"]})
    judgements["secondary_label"] = ["fear", "fear", None, "anger", None, None, None, None]
    report = run(Inputs(pd.DataFrame({"clip": [*"abc"], "duration_s": [1, 4, 100]}), judgements.assign(**more)))
    measures = ("mixed_judgements", "clips_mixed_for_any", "clips_mixed_for_most")
    assert [rows_of(report, name).loc[("all", "", ""), "mean"] for name in measures] == [3 / 8, 2 / 3, 1 / 3]
    assert rows_of(report, "duration_s").loc[("all", "", "joy"), ["n", "median"]].tolist() == [2, 2.5]


@pytest.mark.parametrize(
    ("answers", "private"), [([*"aaabbbb"], False), ([*"aaaaabb"], True), ([*"aaabbb", None], True)]
)
def test_a_split_with_a_group_of_under_three_coders_is_private_as_a_whole(run, simulate, answers, private):
    report = run(replace(simulate(clips=300, coders=7), coders=coders_with(group=answers)))
    where = [name for name in ("ratings", "private_ratings") if (report.tables[name]["attribute"] == "group").any()]
    assert where == ["private_ratings" if private else "ratings"]


@pytest.mark.parametrize(
    ("answers", "levels"),
    [
        (["Female", "female ", "Female", "male", None], [["Female", "male", "Not given"]]),
        ([str(age) for age in range(18, 34)], [["18 to 21", "22 to 25", "26 to 29", "30 to 33"]]),
        ([*"aaabbbcccdddeeeffg"], [[*"abcde", "All others"]]),
        ([*"abcdefghij"], []),
        (["same"] * 4, []),
        ([None] * 4, []),
    ],
)
def test_attributes_fall_into_a_few_levels(answers, levels):
    table = coders_with(answer=answers)
    assert [split.levels for split in splits_of(table, list(table["coder"]), Findings())] == levels
