import numpy as np
import pytest
from scipy import special

from evaluation.stats import agreement, two_way


def kappa(sample, subject, *, coders_sampled=True):
    return two_way.estimate(sample, subject, agreement._terms, agreement._figures, coders_sampled=coders_sampled)


def test_kappas_interval_covers_with_fresh_coders_and_subjects():
    random, clips, coders = np.random.default_rng(0), 150, 6
    true_kappa = special.expit(random.normal(1, 0.6, 10**6)).mean() ** 2  # both coders see the truth, or guess
    covered = 0
    for _ in range(300):
        sees = random.random((clips, coders)) < special.expit(random.normal(1, 0.6, coders))
        labels = np.where(sees, random.integers(4, size=(clips, 1)), random.integers(4, size=sees.shape))
        sample = two_way.Sample(*np.indices(sees.shape).reshape(2, -1), labels.ravel(), np.eye(4))
        interval = kappa(sample, np.arange(clips)).bounded(agreement.KAPPA)
        covered += interval.low <= true_kappa <= interval.high
    assert 0.91 <= covered / 300 <= 0.99


def test_subtracting_equals_computing_again_without_each_subject_and_coder(monkeypatch):
    monkeypatch.setattr(two_way, "ROWS_AT_ONCE", 7)
    random = np.random.default_rng(1)
    clip, coder = np.divmod(np.sort(random.integers(30 * 5, size=110)), 5)  # with gaps and repeats
    label, subject = random.integers(3, size=len(clip)), np.arange(30) % 6
    sample = two_way.Sample(clip, coder, label, np.eye(3))

    def jackknife(unit):
        kept = [unit != one for one in np.unique(unit)]
        again = [kappa(two_way.Sample(clip[rows], coder[rows], label[rows], np.eye(3)), subject).value for rows in kept]
        return np.var(again, axis=0) * (len(kept) - 1)

    assert kappa(sample, subject, coders_sampled=False).error ** 2 == pytest.approx(jackknife(subject[clip]))
    sums = np.zeros((30, 3))
    np.add.at(sums, (clip, label), 1)
    over_coders, _ = two_way._over_coders(sample, 5, sums, agreement._terms, agreement._figures)
    assert over_coders == pytest.approx(jackknife(coder))
