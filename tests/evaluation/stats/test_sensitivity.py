from dataclasses import replace

import pandas as pd
import pytest


def test_each_variant_equals_the_leaderboard_of_a_report_with_those_settings(run, simulate):
    inputs = simulate(5)
    per_clip = inputs.outputs.assign(classifier="per clip").drop_duplicates("clip")
    pooled = [simulate(seed).outputs.assign(pooling=name) for seed, name in enumerate(["odds", "peak"])]
    inputs = replace(inputs, outputs=pd.concat([per_clip, *pooled]))
    variants = run(inputs).tables["sensitivity"].groupby(["reference", "pooling"])
    assert len(variants) == 8
    for (reference, pooling), variant in variants:
        board = run(inputs, reference=reference, pooling=pooling).tables["leaderboard"]
        both = variant.merge(board, on=["condition", "source"])
        assert len(both) == 9
        for column in ("accuracy", "rank", "clips"):
            assert both[f"{column}_x"].tolist() == pytest.approx(both[f"{column}_y"].tolist())


def test_only_references_that_exist_are_listed(run):
    table = run(votes=[["joy", "joy"]], outputs={"A": [("joy", 1)]}).tables["sensitivity"]
    assert table["reference"].tolist() == ["majority", "dawid-skene"]
    assert table["pooling"].isna().all()
