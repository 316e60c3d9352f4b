import hypothesis
import numpy as np
import pandas as pd
from hypothesis import strategies as st

from affectbench.demo.expressions import EMOTIONS
from affectbench.demo.simulation import simulate
from evaluation.stats import Inputs, Settings, evaluate
from evaluation.stats.inputs import METHODS, REFERENCES

STATISTICS = {"accuracy", "auc", "fleiss_kappa", "expected_agreement", "js_divergence", "confusion_similarity"}


@hypothesis.settings(max_examples=8)
@hypothesis.given(seed=st.integers(0, 999), method=st.sampled_from(METHODS), reference=st.sampled_from(REFERENCES))
def test_shuffling_all_four_tables_changes_no_byte_of_the_report(seed, method, reference):
    study, random = simulate(coders=8, judgements_per_clip=7, classifiers=3, seed=seed), np.random.default_rng(seed)
    outputs = pd.concat(
        [study.answers(name).assign(pooling=pooling) for name in study.classifiers for pooling in ("odds", "mean")]
    )
    outputs[[f"share:{label}" for label in EMOTIONS]] = random.dirichlet(np.ones(len(EMOTIONS)), len(outputs))
    # Some coders give a clip the same label again, with other ratings.
    again = study.judgements.sample(60, random_state=seed).assign(confidence=random.random(60) * 10, genuineness=2)
    judgements = pd.concat([study.judgements.assign(round="first"), again.assign(round="second")], ignore_index=True)
    judgements["mixed"] = random.random(len(judgements)) < 0.2
    judgements["other_text"] = pd.Series("amused", judgements.index).where(judgements["label"] == "other")
    tables = [study.clips, judgements, study.coders, outputs]
    settings = Settings(tuple(EMOTIONS), method=method, reference=reference, scales=("genuineness", "confidence"))

    report = evaluate(Inputs(*tables), settings)
    shuffled = evaluate(Inputs(*(table.sample(frac=1, random_state=seed) for table in tables)), settings)
    assert set(report.figures.dropna(subset="value")["statistic"]) >= STATISTICS
    for name, table in report.tables.items():
        pd.testing.assert_frame_equal(shuffled.tables[name], table, check_exact=True, obj=name)
    assert shuffled.to_bytes() == report.to_bytes()
