"""What subjects are told and asked. It is stored as JSON in `Round.protocol`."""

import json
from dataclasses import asdict, dataclass
from math import ceil, floor
from typing import Any

from annotation.rounds.protocol import MAX_TEXT_LENGTH
from foundation.errors import InputError
from foundation.secrets import digest

MAX_INTERVAL_S = 600
HIGHEST_POINT = 10
TOLERANCE_S = 0.001  # less than any frame: what is left of rounding
LEAST_SHARE = 0.1  # of an interval: a shorter remainder, which may not hold a frame, joins the interval before it
CONSENT = (
    "You will watch the recording that was made of you, and say how you felt. We store your ratings, anything that "
    "you write, and this consent with its time, together with your recording. The study's researchers can see them. "
    "We do not store your IP address.\n\n"
    "Taking part is voluntary, and you can stop at any time by closing this page. "
    "“Withdraw”, at the top of the page, also erases your answers."
)
INSTRUCTIONS = (
    "Each time that the video pauses, rate how strongly you felt each emotion in the part that you have just seen.\n\n"
    "Go by what you remember feeling then, not by how you look."
)


@dataclass(frozen=True)
class SelfProtocol:
    emotions: list[str]
    interval_s: int = 20
    question: str = "How strongly did you feel each of these?"
    low: int = 1
    high: int = 5
    low_anchor: str = "not at all"
    high_anchor: str = "very strongly"
    consent: str = CONSENT
    instructions: str = INSTRUCTIONS

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def version(self) -> str:
        """An answer names it, so that a page from before a change cannot rate the wrong stretch or scale."""
        return digest(json.dumps(self.to_json()))[:16]

    @property
    def points(self) -> range:
        return range(self.low, self.high + 1)

    def interval_count(self, duration_s: float | None) -> int:
        return max(ceil(duration_s / self.interval_s - LEAST_SHARE), 1) if duration_s else 0

    def intervals(self, duration_s: float | None) -> list[tuple[int, float, float]]:
        """The number, begin and end of each. The last ends with the recording."""
        count = self.interval_count(duration_s)
        return [
            (number, (number - 1) * self.interval_s, number * self.interval_s if number < count else duration_s or 0)
            for number in range(1, count + 1)
        ]

    def overlapped(self, begin_s: float, end_s: float, duration_s: float | None) -> range:
        """The numbers of the intervals that this stretch of a recording reaches into."""
        count = self.interval_count(duration_s)
        first, last = (
            floor((begin_s + TOLERANCE_S) / self.interval_s) + 1,
            ceil((end_s - TOLERANCE_S) / self.interval_s),
        )
        return range(min(first, count), min(last, count) + 1)

    def check(self, labels: list[str]) -> None:
        if not self.emotions or len(set(self.emotions)) < len(self.emotions) or set(self.emotions) - set(labels):
            raise InputError(f"Choose the emotions, each once, from the study's labels: {', '.join(labels)}.")
        if not 1 <= self.interval_s <= MAX_INTERVAL_S:
            raise InputError(f"The interval must be from 1 to {MAX_INTERVAL_S} seconds.")
        if not 0 <= self.low < self.high <= HIGHEST_POINT:
            raise InputError(f"The scale must run upwards, within 0 to {HIGHEST_POINT}.")
        for name in ("question", "low_anchor", "high_anchor", "consent", "instructions"):
            longest = MAX_TEXT_LENGTH if name in ("consent", "instructions") else 200
            if not 0 < len(getattr(self, name).strip()) <= longest:
                raise InputError(f"The {name.replace('_', ' ')} must have 1 to {longest:,} characters.")
