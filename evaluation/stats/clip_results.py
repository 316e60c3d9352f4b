"""What each source answered for each clip, kept so that any figure can be traced back to its clips.

`private_clip_answers` has the rows of the `labels` table. In the other two tables, `row` is a position in it.
"""

import numpy as np
import pandas as pd

from evaluation.stats.arrays import MISSING, Codes, Floats, ratio
from evaluation.stats.context import Context
from evaluation.stats.findings import Findings
from evaluation.stats.sources import AVERAGE_CODER, PANEL, Answers, classifier_names

ANSWERS, REFERENCES, VOTES = "private_clip_answers", "private_clip_references", "private_clip_votes"
ANSWER = "answer:"


def analyse(context: Context, findings: Findings) -> None:
    data, targets, size = context.data, context.reference.targets, len(context.data.clips)
    order = data.clips_by_name
    row = np.argsort(order)
    of_kind = {source.kind: source.answers for source in context.sources}

    def named(codes: Codes) -> pd.api.extensions.ExtensionArray:
        return pd.array(data.labels, dtype="str").take(codes, allow_fill=True)

    def by_clip(clips: Codes, labels: Codes) -> Codes:
        spread = np.full(size, MISSING)
        spread[clips] = labels
        return spread

    whole = context.reference.whole_consensus or targets
    reference = by_clip(whole.clip, whole.label)
    given = data.classifier_answers
    answers = dict(zip(classifier_names(data), given.T, strict=True))
    if PANEL in of_kind:
        answers[PANEL] = by_clip(of_kind[PANEL].clip, of_kind[PANEL].given)
    judged, scored = context.votes.sum(axis=1), reference != MISSING
    figures: dict[str, Floats] = {
        "disagreement": 1 - ratio((context.votes * (context.votes - 1)).sum(axis=1), judged * (judged - 1)),
        "coders_right": ratio(context.votes[np.arange(size), reference], judged * scored),
        "classifiers_right": ratio((given == reference[:, None]).sum(axis=1), len(data.classifiers) * scored),
    }
    findings.tables[ANSWERS] = pd.DataFrame(
        {
            "clip": data.clips["clip"].array.take(order),
            "reference": named(reference[order]),
            **{name: values[order] for name, values in figures.items()},
            **{ANSWER + source: named(labels[order]) for source, labels in answers.items()},
        }
    )
    findings.tables[REFERENCES] = pd.DataFrame({"row": row[targets.clip], "reference": named(targets.label)})
    clip, scored_on, vote = _cells(of_kind.get(AVERAGE_CODER), len(data.labels))
    findings.tables[VOTES] = pd.DataFrame({"row": row[clip], "reference": named(scored_on), "given": named(vote)})


def _cells(coders: Answers | None, labels: int) -> tuple[Codes, Codes, Codes]:
    """The cells of the coders' confusion matrix to which each clip adds."""
    keys = np.zeros(0, np.intp) if coders is None else (coders.clip * labels + coders.reference) * labels + coders.given
    clip, cell = np.divmod(pd.unique(keys), labels**2)
    return clip, *np.divmod(cell, labels)
