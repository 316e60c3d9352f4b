"""Does the order hold? Each classifier's accuracy and rank under every reference and pooling that the inputs allow."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluation.stats.arrays import MISSING, ratio, renumber
from evaluation.stats.context import Context
from evaluation.stats.findings import Findings, typed_table
from evaluation.stats.references import RULE_NAMES, Targets, reference_named
from evaluation.stats.sources import classifier_names

COLUMNS = {
    **dict.fromkeys(("condition", "reference", "pooling", "source"), "str"),
    "accuracy": "float64",
    "clips": "int64",
}


def analyse(context: Context, findings: Findings) -> None:
    table = typed_table(_accuracies(context) if context.data.classifiers else (), COLUMNS)
    variants = table.groupby(["condition", "reference", "pooling"], dropna=False)["accuracy"]
    findings.tables["sensitivity"] = table.assign(rank=variants.rank(method="min", ascending=False).astype("int64"))


def _targets(context: Context) -> Iterator[tuple[str, Targets]]:
    for name in ("intended", *RULE_NAMES):
        chosen = name == context.reference.name
        reference = context.reference if chosen else reference_named(name, context.data, context.consensus, Findings())
        yield name, reference.targets


def _accuracies(context: Context) -> Iterator[tuple[Any, ...]]:
    data = context.data
    names = classifier_names(data)
    poolings = data.outputs.by_pooling or {"": data.outputs.label}
    present = {pooling: np.flatnonzero((labels != MISSING).any(axis=0)) for pooling, labels in poolings.items()}
    for reference, targets in _targets(context):
        for pooling, labels in poolings.items():
            right = labels[targets.clip] == targets.label[:, None]
            for condition, clips in data.conditions.items():
                rows = slice(*np.searchsorted(targets.clip, [clips.start, clips.stop]))
                if scored := renumber(targets.clip[rows])[1]:
                    accuracy = ratio(targets.weight[rows] @ right[rows], targets.weight[rows].sum())
                    for code in present[pooling]:
                        yield condition, reference, pooling or None, names[code], accuracy[code], scored
