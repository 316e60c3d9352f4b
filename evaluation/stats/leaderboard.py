"""The main figures of each source side by side, ranked by accuracy."""

from collections import Counter

import numpy as np
import pandas as pd

from evaluation.stats.arrays import renumber
from evaluation.stats.comparisons import MOST_CLASSIFIERS
from evaluation.stats.context import Context
from evaluation.stats.findings import typed_table
from evaluation.stats.significance import LEVEL
from evaluation.stats.sources import CLASSIFIER, classifier_names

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
    table = _with_rank_range(table, figures, len(context.data.classifiers))
    table["lacks"] = table["source"].map(_lacking_labels(context)).astype("str")
    order = table.assign(place=by_condition.ngroup()).sort_values(
        ["place", "accuracy", "source"], ascending=[True, False, True]
    )
    return order.drop(columns="place").reset_index(drop=True)


def _lacking_labels(context: Context) -> dict[str, str | None]:
    outputs = context.inputs.outputs
    if outputs is None or "lacks" not in outputs:
        return {}
    lacks = outputs[["classifier", "lacks"]].dropna().drop_duplicates("classifier").set_index("classifier")["lacks"]
    return dict(zip(classifier_names(context.data), map(lacks.get, context.data.classifiers), strict=True))


def _with_rank_range(table: pd.DataFrame, figures: pd.DataFrame, classifiers: int) -> pd.DataFrame:
    """The ranks that a classifier could hold: below all that are shown to be better, above all shown to be worse."""
    names = table.loc[table["kind"] == CLASSIFIER, "source"]
    pairs = figures[(figures["statistic"] == "accuracy_difference") & (figures["p"] < LEVEL)]
    pairs = pairs[pairs["source"].isin(names) & pairs["detail"].isin(names)]
    ranked = table["rank"].notna() & (classifiers <= MOST_CLASSIFIERS)

    def times(winner: bool) -> pd.Series:
        source = np.where((pairs["value"] > 0) == winner, pairs["source"], pairs["detail"])
        counts = Counter(zip(pairs["condition"], source, strict=True))
        keys = zip(table["condition"], table["source"], strict=True)
        return pd.Series([counts[key] for key in keys], table.index, "Int64").where(ranked)

    return table.assign(best_rank=1 + times(winner=False), worst_rank=classifiers - times(winner=True))
