"""The main figures of each source side by side, ranked by accuracy."""

import pandas as pd

from evaluation.stats.arrays import renumber
from evaluation.stats.context import Context
from evaluation.stats.findings import typed_table
from evaluation.stats.sources import CLASSIFIER

STATISTICS = ("accuracy", "balanced_accuracy", "macro_f1", "auc", "coverage")
KEY = ["condition", "source"]


def leaderboard(context: Context, figures: pd.DataFrame) -> pd.DataFrame:
    rows = (
        (condition, source.name, source.kind, renumber(answers.clip)[1])
        for condition, source, answers in context.answers_by_condition()
    )
    table = typed_table(rows, {"condition": "str", "source": "str", "kind": "str", "clips": "int64"})
    for statistic in STATISTICS:
        columns = {"value": statistic, "low": f"{statistic}_low", "high": f"{statistic}_high"}
        wanted = [*KEY, *(["n", "note"] if statistic == "accuracy" else []), *columns]
        table = table.merge(figures.loc[figures["statistic"] == statistic, wanted].rename(columns=columns), on=KEY)
    by_condition = table["accuracy"].where(table["kind"] == CLASSIFIER).groupby(table["condition"], sort=False)
    table.insert(1, "rank", by_condition.rank(method="min", ascending=False).astype("Int64"))
    order = table.assign(place=by_condition.ngroup()).sort_values(
        ["place", "accuracy", "source"], ascending=[True, False, True]
    )
    return order.drop(columns="place").reset_index(drop=True)
