"""One label against the rest: does a source give a label a larger share on that label's clips than on the others?"""

import numpy as np

from evaluation.stats.arrays import Floats, ratio
from evaluation.stats.context import Context
from evaluation.stats.curves import Curve
from evaluation.stats.findings import Estimate, Findings, typed_table
from evaluation.stats.sources import CLASSIFIER, PANEL

DRAWN_STEPS = 40
COLUMNS = {**dict.fromkeys(("condition", "source", "label"), "str"), "fpr": "float64", "tpr": "float64"}
ONE_SIDED = "Either no clip with shares has this reference label here, or all have."


def analyse(context: Context, findings: Findings) -> None:
    shares = _shares(context)
    points: list[tuple[object, ...]] = []
    for condition, source, answers in context.answers_by_condition([s for s in context.sources if s.name in shares]):
        kept = answers.take(~np.isnan(shares[source.name][answers.clip, 0]))
        for code, label in enumerate(context.settings.labels):
            curve = Curve.of(kept.clip, kept.reference == code, kept.weight, shares[source.name][kept.clip, code])
            estimate = Estimate()
            if not np.isnan(curve.auc):
                estimate = Estimate(*map(float, (curve.auc, *curve.interval(context.data.subject))))
                points += [(condition, source.name, label, *at) for at in curve.drawn(DRAWN_STEPS)[:, :2].tolist()]
            n = kept.weight.sum()
            findings.add("one_against_rest_auc", condition, source.name, estimate, n=n, why=ONE_SIDED, detail=label)
    findings.tables["one_against_rest_roc"] = typed_table(points, COLUMNS)


def _shares(context: Context) -> dict[str, Floats]:
    """Clips by scored labels, for each source that has any. The panel's shares are those of its votes."""
    data, votes = context.data, context.votes
    classifiers = [source.name for source in context.sources if source.kind == CLASSIFIER]
    shares = {name: data.outputs.shares[:, code] for code, name in enumerate(classifiers)}
    if any(source.kind == PANEL for source in context.sources):
        shares[PANEL] = ratio(votes[:, : data.scored], votes.sum(axis=1, keepdims=True))
    return {name: table for name, table in shares.items() if not np.isnan(table).all()}
