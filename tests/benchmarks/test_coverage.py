import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.clustered import ADVANTAGE, AUC, Design
from benchmarks.coverage import measure


def test_the_simulation_has_the_accuracy_and_auc_that_it_claims():
    _, right, confidence = Design(8000, skewed=True, accuracy=0.55, interaction=True).draw(np.random.default_rng(0))
    for classifier, lead in ((0, 0), (-1, ADVANTAGE)):
        assert right[classifier].mean() == pytest.approx(0.55 + lead, abs=0.015)
        assert roc_auc_score(right[classifier], confidence[classifier]) == pytest.approx(AUC + lead, abs=0.015)


def test_few_uneven_subjects_keep_coverage_and_level():
    cell = measure(Design(8, skewed=True, accuracy=0.55, interaction=True), runs=300, seed=0)
    for statistic in ("accuracy", "auc"):
        assert 0.93 <= cell[f"{statistic}_coverage"] <= 0.98
        assert cell[f"{statistic}_false_positives"] <= 0.065
