"""What the user says about a file of segments, and what reading it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.segments.spans import Span
from foundation.errors import InputError
from foundation.tables import listed, quoted
from foundation.words import counted

PER_SECOND = {"seconds": 1, "milliseconds": 1000}


@dataclass(frozen=True)
class Choices:
    tier: str | None = None
    unit: str | None = None  # one of PER_SECOND, for a table's bare numbers
    media: str | None = None  # the file whose offset applies, where an .eaf links several
    video: str | None = None  # the name of the video to be cut, which may settle that


@dataclass(frozen=True)
class SpanFile:
    spans: list[Span]
    tier: str = ""
    warnings: list[str] = field(default_factory=list)
    advice: str = ""  # the likely cause, should a segment lie past the end


class ChoiceNeededError(InputError):
    """Answer by setting `choice` in `Choices` to one of `options`: pairs of value and description."""

    def __init__(self, message: str, *, file: str, choice: str, options: Mapping[str, str]) -> None:
        super().__init__(message, file=file)
        self.choice, self.options = choice, list(options.items())


def choose_tier(sizes: Mapping[str, int], wanted: str | None, file: str) -> str:
    """The wanted tier, or else the only one that holds anything."""
    filled = [name for name, size in sizes.items() if size]
    if not filled:
        raise InputError("This file holds no annotations. Check that it was saved completely.", file=file)
    if wanted:
        found = [wanted] if wanted in sizes else [name for name in sizes if name.casefold() == wanted.casefold()]
        if len(found) == 1 and sizes[found[0]]:
            return found[0]
        cause = f"The tier {quoted(wanted)} is empty." if len(found) == 1 else f"There is no tier {quoted(wanted)}."
    elif len(filled) == 1:
        return filled[0]
    else:
        cause = "This file has several tiers."
    options = {name: f"{name} ({counted(sizes[name], 'annotation')})" for name in filled}
    raise ChoiceNeededError(
        f"{cause} Choose the tier: {listed(filled, 30)}.", file=file, choice="tier", options=options
    )
