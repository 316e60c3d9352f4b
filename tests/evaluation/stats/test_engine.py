from dataclasses import replace

import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.stats import Inputs
from foundation.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

EMOTIONS = ("anger", "disgust", "fear", "happiness", "sadness", "surprise")
STATISTICS = ["accuracy", "auc", "fleiss_kappa", "tpr", "ppv", "tnr", "f1"]
choices = st.fixed_dictionaries(
    {
        "method": st.sampled_from(["default", "published"]),
        "reference": st.sampled_from(["automatic", "intended", "majority", "weighted"]),
        "quorum": st.integers(1, 3),
    }
)


@pytest.mark.parametrize("method", ["default", "published"])
def test_the_figures_of_dupre_2020(run, shared_data, method):
    folder = shared_data / "dupre2020"
    inputs = Inputs(**{name: pd.read_csv(folder / f"{name}.csv") for name in ("clips", "judgements", "outputs")})
    expected = pd.read_csv(folder / "expected.csv").fillna({"detail": ""})
    expected = expected[expected["method"].isin([method, "both"]) & expected["statistic"].isin(STATISTICS)]
    report = run(inputs, labels=EMOTIONS, method=method)

    both = expected.merge(report.figures, on=["statistic", "condition", "source", "detail"], suffixes=("", "_got"))
    assert len(both) == len(expected) > 800
    assert both["value"].isna().equals(both["value_got"].isna())
    for column in ("value", "low", "high"):
        stated = both.dropna(subset=column)
        assert ((stated[column] - stated[f"{column}_got"]).abs() <= stated["tolerance"]).all()
    assert report.tables["leaderboard"].query("condition == 'all' and rank == 1")["source"].tolist() == ["Emotient"]


@hypothesis.settings(max_examples=12)
@given(seed=st.integers(0, 999), settings=choices)
def test_row_order_changes_nothing(run, simulate, seed, settings):
    inputs = simulate(seed, clips=20)
    shuffled = {name: t.sample(frac=1, random_state=seed) for name, t in vars(inputs).items() if t is not None}
    assert run(Inputs(**shuffled), **settings).to_bytes() == run(inputs, **settings).to_bytes()


@given(
    sizes=st.tuples(st.integers(0, 99), st.integers(0, 7), st.integers(1, 6), st.integers(0, 3), st.integers(0, 2)),
    absent=st.sets(st.sampled_from(["clips", "judgements", "outputs"]), max_size=1),
    labels=st.sampled_from([(), ("joy",), ("anger", "fear", "joy")]),
    settings=choices,
)
def test_tiny_and_one_sided_inputs_give_numbers_in_range_or_reasons(run, simulate, sizes, absent, labels, settings):
    figures = run(replace(simulate(*sizes), **dict.fromkeys(absent)), labels=labels, **settings).figures
    assert (figures["low"].isna() == (figures["note"] != "")).all()
    assert figures.loc[figures["value"].isna(), ["low", "high"]].isna().all(axis=None)
    bounded = figures.dropna(subset="low")
    assert bounded["value"].between(bounded["low"], bounded["high"]).all()
    assert (bounded.loc[~bounded["statistic"].str.startswith("confidence"), ["low", "high"]].abs() <= 1).all(axis=None)
    assert (bounded["low"] < bounded["high"]).all()


def test_an_empty_report_has_every_table_with_its_columns(run, simulate):
    empty, full = run(Inputs()), run(simulate())
    assert empty.figures.empty
    assert empty.figures.dtypes.equals(full.figures.dtypes)
    for name, table in full.tables.items():
        assert empty.tables[name].dtypes.equals(table.dtypes[~table.columns.str.match("votes:other|answer:")])


def test_a_condition_has_the_figures_of_its_clips_alone(run, simulate):
    inputs = simulate(clips=120)
    posed = inputs.clips.loc[inputs.clips["condition"] == "posed", "clip"]
    alone = Inputs(**{name: t[t["clip"].isin(posed)] for name, t in vars(inputs).items() if t is not None})
    within, apart = run(inputs).figures.query("condition == 'posed'"), run(alone).figures.query("condition == 'all'")
    within = within[within["detail"] != "spontaneous"]  # comparisons of the two conditions
    np.testing.assert_allclose(within[["value", "low", "high", "n"]], apart[["value", "low", "high", "n"]])


def test_names_that_the_report_uses_stay_apart(run, simulate):
    inputs = simulate()
    clips = inputs.clips.replace({"condition": {"posed": "all"}})
    report = run(replace(inputs, clips=clips, outputs=inputs.outputs.replace({"classifier": {"classifier0": "panel"}})))
    assert report.conditions == ["all", "all (condition)", "spontaneous"]
    assert not report.figures.duplicated(["statistic", "condition", "source", "detail"]).any()
    assert report.figure("auc", "panel (classifier)").value == run(inputs).figure("auc", "classifier0").value


def test_a_column_of_identifiers_is_not_taken_for_conditions(run, simulate):
    inputs = simulate(clips=150)
    report = run(replace(inputs, clips=inputs.clips.assign(condition=inputs.clips["clip"])))
    assert report.conditions == ["all"]
    assert any("150 conditions" in note for note in report.notes)


def test_pooling_picks_its_rows_and_answers_per_clip_hold_under_each(run):
    rows = [("frames", "joy", "odds"), ("frames", "fear", "mean"), ("typed", "joy", None)]
    outputs = pd.DataFrame(rows, columns=["classifier", "label", "pooling"]).assign(clip="a")
    inputs = Inputs(clips=pd.DataFrame({"clip": ["a"], "emotion": ["joy"]}), outputs=outputs)
    assert run(inputs).figure("accuracy", "frames").value == 1
    assert run(inputs, pooling="mean").figure("accuracy", "frames").value == 0
    assert run(inputs, pooling="mean").figure("accuracy", "typed").value == 1
    assert run(inputs, pooling="peak").left_out["classifiers_without_pooling"] == 1


@pytest.mark.parametrize("name", ["clips", "outputs"])
def test_a_row_that_is_there_twice_is_refused(run, simulate, name):
    inputs = simulate()
    table = getattr(inputs, name)
    with pytest.raises(InputError, match=table["clip"].iloc[0]):
        run(replace(inputs, **{name: pd.concat([table, table.head(1)])}))
