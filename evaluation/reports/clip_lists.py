"""Which of a stored report's clips belong in a list, and in what order."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from evaluation.reports.column_store import Columns
from evaluation.stats.arrays import Codes, Flags
from evaluation.stats.clip_results import ANSWER
from evaluation.stats.report import ALL
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, PANEL

RULES = ("majority", "weighted", "dawid_skene")
DISPUTED, MISSED, CELL = LISTS = ("disputed", "missed", "cell")


@dataclass(frozen=True)
class ClipList:
    """One of `LISTS`. A cell is where `source` answered `given` though the reference label was `actual`."""

    name: str = DISPUTED
    source: str = ""
    actual: str = ""
    given: str = ""


def under(conditions: pd.Series, condition: str) -> Flags:
    if condition == ALL:
        return np.ones(len(conditions), dtype=bool)
    return conditions.isin([condition, ALL] if condition == f"{ALL} (condition)" else [condition]).to_numpy()


def labels_shown(labels: Columns, show: str) -> Flags:
    """`show` is `ties` or `differing`."""
    if show == "ties":
        return np.any([labels[f"{rule}_tie"] for rule in RULES], axis=0)
    names = pd.Index([], dtype="str").append([labels[rule].cat.categories for rule in RULES]).unique()
    codes = [labels[rule].cat.set_categories(names).cat.codes.to_numpy() for rule in RULES]
    return np.any([(one != other) & (one >= 0) & (other >= 0) for one, other in combinations(codes, 2)], axis=0)


def disputed(answers: Columns) -> Codes:
    disagreement = answers["disagreement"].to_numpy()
    return _highest_first(disagreement, disagreement > 0)


def missed(answers: Columns) -> Codes:
    """Most coders are right, and most classifiers are wrong."""
    coders, classifiers = answers["coders_right"].to_numpy(), answers["classifiers_right"].to_numpy()
    return _highest_first(coders - classifiers, (coders > 0.5) & (classifiers < 0.5))


def in_cell(cell: ClipList, answers: Columns, references: Columns, votes: Columns) -> Codes:
    if cell.source == AVERAGE_CODER:
        return np.sort(votes["row"][(votes["reference"] == cell.actual) & (votes["given"] == cell.given)].to_numpy())
    rows = np.sort(references["row"][references["reference"] == cell.actual].to_numpy())
    sources = [name.removeprefix(ANSWER) for name in answers.names if name.startswith(ANSWER)]
    pooled = {source for source in sources if source != PANEL} if cell.source == AVERAGE_CLASSIFIER else {cell.source}
    gave = np.zeros(len(rows), dtype=bool)
    for source in pooled.intersection(sources):
        gave |= (answers[ANSWER + source] == cell.given).to_numpy()[rows]
    return rows[gave]


def _highest_first(values: np.ndarray, kept: Flags) -> Codes:
    rows = np.flatnonzero(kept)
    return rows[np.argsort(-values[rows], kind="stable")]
