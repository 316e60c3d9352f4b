"""What every family of statistics starts from."""

from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.stats.arrays import Floats
from evaluation.stats.encoding import Encoded
from evaluation.stats.inputs import Settings
from evaluation.stats.references import Reference
from evaluation.stats.sources import Answers, Source

NOTHING_TO_SCORE = "There is no answer here on a clip with a reference label."


@dataclass(frozen=True)
class Context:
    """`votes` counts judgements, clips by labels."""

    data: Encoded
    settings: Settings
    votes: Floats
    reference: Reference
    sources: list[Source]

    @property
    def published(self) -> bool:
        return self.settings.method == "published"

    def answers_by_condition(self, sources: list[Source] | None = None) -> Iterator[tuple[str, Source, Answers]]:
        for condition, clips in self.data.conditions.items():
            for source in self.sources if sources is None else sources:
                yield condition, source, source.answers.within(clips)
