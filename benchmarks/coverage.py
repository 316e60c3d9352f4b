"""Do the default 95% intervals cover the truth, and do the default tests hold their level? In simulated studies."""

import os
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from benchmarks.clustered import AUC, CLASSIFIERS, Design
from evaluation.stats import intervals
from evaluation.stats.arrays import Floats
from evaluation.stats.comparisons import accuracy_replicates
from evaluation.stats.curves import Curve
from evaluation.stats.significance import LEVEL, holm, t_test

RUNS, QUICK_RUNS = 2000, 100
DESIGNS = [Design(*cell) for cell in product((8, 30, 200), (False, True), (0.55, 0.85), (False, True))]
LEAST_COVERAGE, MOST_COVERAGE, MOST_FALSE_POSITIVES = 0.93, 0.98, 0.065
FIRST, SECOND = np.triu_indices(CLASSIFIERS, 1)


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    """A quick run is too short to judge single cells by. `BENCHMARK_SEED` picks another seed."""
    runs, seed = QUICK_RUNS if quick else RUNS, int(os.environ.get("BENCHMARK_SEED", "0"))
    with ProcessPoolExecutor() as pool:
        cells = list(pool.map(partial(measure, runs=runs, seed=seed), DESIGNS))
    figures: dict[str, Any] = {"runs": runs, "seed": seed, "cells": len(cells)}
    for design, cell in zip(DESIGNS, cells, strict=True):
        figures |= {f"{name}_{design.name}": round(value, 4) for name, value in cell.items()}
    for name in cells[0]:
        values = [round(cell[name], 4) for cell in cells]
        figures |= {f"{name}_least": min(values), f"{name}_most": max(values)}
    return figures if quick else figures | {"cells_out_of_bounds": sum(not _holds(cell) for cell in cells)}


def _holds(cell: dict[str, float]) -> bool:
    return all(
        LEAST_COVERAGE <= cell[f"{statistic}_coverage"] <= MOST_COVERAGE
        and cell[f"{statistic}_false_positives"] <= MOST_FALSE_POSITIVES
        for statistic in ("accuracy", "auc")
    )


def measure(design: Design, runs: int, seed: int) -> dict[str, float]:
    """Arrays are subjects by runs by classifiers."""
    random = np.random.default_rng([seed, zlib.crc32(design.name.encode())])
    hits, auc_without = np.zeros((2, design.subjects, runs, CLASSIFIERS + 1))
    sizes, auc = np.zeros((design.subjects, runs, 1)), np.zeros((runs, CLASSIFIERS + 1))
    for study in range(runs):
        subject, right, confidence = design.draw(random)
        clip, weight = np.arange(len(subject)), np.ones(len(subject))
        units = intervals.sampling_units(subject, clip)
        sizes[:, study, 0] = units.sums()
        for classifier, answers in enumerate(right):
            curve = Curve.of(clip, answers, weight, confidence[classifier])
            hits[:, study, classifier] = units.sums(curve.right)
            auc[study, classifier], auc_without[:, study, classifier] = curve.auc, curve.leave_each_out(units)

    accuracy, without = accuracy_replicates(hits, sizes)
    clips = sizes.sum(axis=0)
    accuracy_bounds = intervals.proportion_interval(
        accuracy, intervals.jackknife(accuracy, without, sizes), clips, clips
    )
    auc_bounds = intervals.logit_interval(auc, intervals.jackknife(auc, auc_without, sizes))
    return {
        "accuracy_coverage": _covered(design.accuracy, *accuracy_bounds),
        **_rejections("accuracy", accuracy, without, sizes),
        "auc_coverage": _covered(AUC, *auc_bounds),
        **_rejections("auc", auc, auc_without, sizes),
    }


def _covered(truth: float, low: Floats, high: Floats) -> float:
    """A missing interval counts as a miss."""
    return float(((low <= truth) & (truth <= high))[:, :CLASSIFIERS].mean())


def _rejections(statistic: str, value: Floats, without: Floats, sizes: Floats) -> dict[str, float]:
    """Tables of equal classifiers with any difference found; and, with the better one first, its leads found."""

    def found(first: Any) -> Any:
        spread = intervals.plain_jackknife(without[..., first] - without[..., SECOND], sizes)
        return holm(t_test(value[:, first] - value[:, SECOND], spread).p) < LEVEL

    return {
        f"{statistic}_false_positives": float(found(FIRST).any(axis=1).mean()),
        f"{statistic}_power": float(found(np.where(FIRST == 0, CLASSIFIERS, FIRST))[:, FIRST == 0].mean()),
    }
