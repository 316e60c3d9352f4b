"""One interval's self-report against the observers' labels. No tie is broken."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

OUTCOMES = ("same", "tied", "different")


@dataclass(frozen=True)
class Interval:
    number: int
    begin_s: float
    end_s: float
    ratings: dict[str, int] | None  # None until it is rated
    text: str
    rated_at: datetime | None
    strongest: list[str]
    clips: list[str]
    observed: dict[str, int]  # usable judgements for each label, the commonest first

    @property
    def commonest(self) -> list[str]:
        return leaders(self.observed, above=0)

    @property
    def outcome(self) -> str | None:
        """None where a side names nothing, or the observers chose only what the subject was not asked about."""
        felt, seen = set(self.strongest), set(self.commonest)
        if not felt or seen.isdisjoint(self.ratings or ()):
            return None
        if felt.isdisjoint(seen):
            return "different"
        return "same" if len(felt | seen) == 1 else "tied"


def leaders(amounts: Mapping[str, int], *, above: int) -> list[str]:
    """All that share the highest amount, if that is over `above`."""
    highest = max(amounts.values(), default=above)
    return [name for name, amount in amounts.items() if amount == highest > above]
