"""What every family of statistics starts from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from evaluation.stats.arrays import Floats
from evaluation.stats.consensus import Rule
from evaluation.stats.encoding import Encoded
from evaluation.stats.inputs import Inputs, Settings
from evaluation.stats.references import Reference
from evaluation.stats.sources import Answers, Source

NOTHING_TO_SCORE = "There is no answer here on a clip with a reference label."


@dataclass(frozen=True)
class Context:
    """`votes` counts judgements, clips by labels. `consensus` has each rule by name."""

    data: Encoded
    settings: Settings
    votes: Floats
    reference: Reference
    sources: list[Source]
    consensus: Mapping[str, Rule] = field(default_factory=dict)
    inputs: Inputs = field(default_factory=Inputs)  # for the columns that `data` does not encode

    @property
    def published(self) -> bool:
        return self.settings.method == "published"

    def answers_by_condition(self, sources: list[Source] | None = None) -> Iterator[tuple[str, Source, Answers]]:
        for condition, clips in self.data.conditions.items():
            for source in self.sources if sources is None else sources:
                yield condition, source, source.answers.within(clips)
