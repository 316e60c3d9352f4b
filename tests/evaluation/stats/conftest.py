import numpy as np
import pandas as pd
import pytest

from evaluation.stats import Inputs, Settings, evaluate

LABELS = ("anger", "fear", "joy")


@pytest.fixture(scope="session")
def simulate():
    """Simulated tables with uneven subjects, missing judgements and outputs, blanks and tied confidences."""

    def tables(seed=0, clips=60, subjects=8, coders=5, classifiers=2):
        random = np.random.default_rng(seed)
        table = pd.DataFrame(
            {
                "clip": [f"clip{i}" for i in range(clips)],
                "emotion": random.choice(LABELS, clips),
                "condition": random.choice(["posed", "spontaneous"], clips),
                "subject": random.integers(subjects, size=clips).astype(str),
            }
        )

        def answers(column, count, miss, confidences):
            rows = table.merge(pd.DataFrame({column: [f"{column}{i}" for i in range(count)]}, dtype="str"), how="cross")
            guess = random.choice([*LABELS, miss], len(rows))
            rows["label"] = np.where(random.random(len(rows)) < 0.45, rows["emotion"], guess)
            rows["confidence"] = np.where(rows["label"] == "undetermined", 0, random.choice(confidences, len(rows)))
            return rows.loc[random.random(len(rows)) < 0.9, ["clip", column, "label", "confidence"]]

        return Inputs(
            clips=table,
            judgements=answers("coder", coders, "other", np.arange(1, 11)),
            outputs=answers("classifier", classifiers, "undetermined", np.arange(1, 21) / 20),
        )

    return tables


@pytest.fixture(scope="session")
def run():
    """Evaluates `Inputs`, or tables typed as short lists.

    intended: a label for each clip. votes: for each clip, its coders' labels or (label, confidence) pairs.
    outputs: for each classifier, a (label, confidence) pair for each clip. None is a missing entry.
    """

    def report(inputs=None, *, intended=(), votes=(), outputs=None, labels=LABELS, **settings):
        judgements = [
            (str(clip), f"coder{coder}", *(vote if isinstance(vote, tuple) else (vote, None)))
            for clip, row in enumerate(votes)
            for coder, vote in enumerate(row)
            if vote is not None
        ]
        answers = [
            (name, str(clip), *answer)
            for name, row in (outputs or {}).items()
            for clip, answer in enumerate(row)
            if answer is not None
        ]
        typed = Inputs(
            clips=pd.DataFrame([(str(i), label) for i, label in enumerate(intended)], columns=["clip", "emotion"]),
            judgements=pd.DataFrame(judgements, columns=["clip", "coder", "label", "confidence"]),
            outputs=pd.DataFrame(answers, columns=["classifier", "clip", "label", "confidence"]),
        )
        return evaluate(inputs or typed, Settings(labels, **settings))

    return report


@pytest.fixture(scope="session")
def jackknife_by_hand():
    """The default interval the slow way: the statistic is computed again without each unit."""
    from scipy import special, stats

    def interval(rows, unit, statistic, *, kish=False):
        replicates = special.logit([statistic(rows[rows[unit] != name]) for name in rows[unit].unique()])
        count = len(replicates)
        error = np.sqrt((count - 1) / count * ((replicates - replicates.mean()) ** 2).sum())
        sizes = rows[unit].value_counts()
        units = sizes.sum() ** 2 / (sizes**2).sum() if kish else count
        return special.expit(stats.t.interval(0.95, units - 1, special.logit(statistic(rows)), error))

    return interval
