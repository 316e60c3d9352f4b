"""Each source's answers beside the labels that count as right: classifiers, the panel and the two averages."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluation.stats.arrays import MISSING, Codes, Flags, Floats, ratio
from evaluation.stats.consensus import winners
from evaluation.stats.encoding import Encoded
from evaluation.stats.references import Reference, Targets

CLASSIFIER = "classifier"
PANEL = "panel"
AVERAGE_CODER = "average coder"
AVERAGE_CLASSIFIER = "average classifier"


@dataclass(frozen=True)
class Answers:
    """One entry an answer, sorted by clip.

    confidence: NaN where none was given.
    blank: undetermined at confidence 0, or never reported. Such an answer is wrong and lowers coverage.
    author: the coder or classifier who gave it, among those that the source pools.
    """

    clip: Codes
    reference: Codes
    weight: Floats
    given: Codes
    confidence: Floats
    blank: Flags
    author: Codes

    @property
    def right(self) -> Flags:
        return self.given == self.reference

    def take(self, rows: slice | Flags) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})

    def within(self, clips: slice) -> Self:
        return self.take(slice(*np.searchsorted(self.clip, [clips.start, clips.stop])))


@dataclass(frozen=True)
class Source:
    name: str
    kind: str
    answers: Answers


def build_sources(data: Encoded, reference: Reference, votes: Floats) -> list[Source]:
    sources = classifier_sources(data, reference.targets)
    if len(sources) > 1:
        pooled = _one_answer_a_clip(data, reference.targets, data.outputs.label, data.outputs.confidence)
        sources.append(Source(AVERAGE_CLASSIFIER, AVERAGE_CLASSIFIER, pooled))
    if data.coders:
        sources.append(Source(AVERAGE_CODER, AVERAGE_CODER, _judgements(data, reference)))
        if reference.name == "intended":
            sources.append(Source(PANEL, PANEL, _panel(data, reference.targets, votes)))
    return sources


def classifier_names(data: Encoded) -> list[str]:
    """As sources: none can be mistaken for the panel or an average."""
    taken = (PANEL, AVERAGE_CODER, AVERAGE_CLASSIFIER)
    return [f"{name} ({CLASSIFIER})" if name in taken else name for name in data.classifiers]


def classifier_sources(data: Encoded, targets: Targets) -> list[Source]:
    return [
        Source(
            name,
            CLASSIFIER,
            _one_answer_a_clip(data, targets, data.outputs.label[:, [code]], data.outputs.confidence[:, [code]]),
        )
        for code, name in enumerate(classifier_names(data))
    ]


def _one_answer_a_clip(data: Encoded, targets: Targets, labels: Codes, confidences: Floats) -> Answers:
    """`labels` and `confidences` are clips by authors."""
    authors = labels.shape[1]
    given, confidence = labels[targets.clip].ravel(), confidences[targets.clip].ravel()
    given = np.where(given == MISSING, data.undetermined, given)
    return Answers(
        clip=targets.clip.repeat(authors),
        reference=targets.label.repeat(authors),
        weight=targets.weight.repeat(authors),
        given=given,
        confidence=confidence,
        blank=(given == data.undetermined) & ~(confidence > 0),
        author=np.tile(np.arange(authors), len(targets.clip)),
    )


def _panel(data: Encoded, targets: Targets, votes: Floats) -> Answers:
    judgements = votes.sum(axis=1)
    choice = winners(votes[:, : data.scored])
    answers = _one_answer_a_clip(data, targets, choice.label[:, None], ratio(choice.top, judgements)[:, None])
    return answers.take(judgements[answers.clip] > 0)


def _judgements(data: Encoded, reference: Reference) -> Answers:
    judgements, count = data.judgements, len(data.judgements.clip)
    answers = Answers(
        clip=judgements.clip,
        reference=reference.of_judgement,
        weight=np.ones(count),
        given=judgements.label,
        confidence=judgements.ratings["confidence"],
        blank=np.zeros(count, dtype=bool),
        author=judgements.coder,
    )
    return answers.take(answers.reference != MISSING)
