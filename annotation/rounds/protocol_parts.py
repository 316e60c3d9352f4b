"""The lists inside a protocol. Clips are named as the clip table spells them, and labels as the scheme does."""

from dataclasses import MISSING, dataclass, fields
from typing import Any, TypeVar

from foundation.errors import InputError

MAX_ITEMS = 100
MAX_NAME_LENGTH = 60
MAX_SHORT_TEXT_LENGTH = 1000
QUESTION_KINDS = ("text", "number", "choice")
Part = TypeVar("Part")


@dataclass(frozen=True)
class Question:
    """Asked once, after consent. A coder may skip it. The answer is `Coder.attributes[name]`, as text."""

    name: str
    text: str
    kind: str = "text"
    choices: tuple[str, ...] = ()  # for the kind `choice`

    def check(self) -> None:
        if not 0 < len(self.name) <= MAX_NAME_LENGTH or self.name != self.name.strip():
            raise InputError(f"A question's name must have 1 to {MAX_NAME_LENGTH} characters, with no space around.")
        if self.name.casefold() == "coder":
            raise InputError("A question cannot be named “coder”: that column holds the coder's name.")
        if self.kind not in QUESTION_KINDS:
            raise InputError(f"The kind of question “{self.name}” must be one of: {', '.join(QUESTION_KINDS)}.")
        if not all(0 < len(text.strip()) <= MAX_SHORT_TEXT_LENGTH for text in (self.text, *self.choices)):
            raise InputError(f"Each text of question “{self.name}” must have 1 to {MAX_SHORT_TEXT_LENGTH} characters.")
        if self.kind == "choice" and not 2 <= len(set(self.choices)) == len(self.choices) <= 300:
            raise InputError(f"Give question “{self.name}” 2 to 300 different choices.")


@dataclass(frozen=True)
class PracticeClip:
    """Shown before the trials, with the right label and the feedback after the answer. It yields no judgement."""

    clip: str
    label: str
    feedback: str = ""


@dataclass(frozen=True)
class KnownAnswer:
    """Mixed into every coder's trials. It takes no place and yields no judgement: see `Trial.right_label`."""

    clip: str
    label: str


def read_parts(kind: type[Part], stored: Any, title: str) -> tuple[Part, ...]:
    """A list of objects from JSON. Their values are text, but for a question's list of choices."""
    if not isinstance(stored, list | tuple) or len(stored) > MAX_ITEMS:
        raise InputError(f"Give the {title} as a list of at most {MAX_ITEMS}.")
    defaults = {field.name: field.default for field in fields(kind)}  # type: ignore[arg-type]
    needed = {name for name, default in defaults.items() if default is MISSING}
    for part in stored:
        if not (
            isinstance(part, dict)
            and needed <= part.keys() <= defaults.keys()
            and all(_is_texts(value) if name == "choices" else isinstance(value, str) for name, value in part.items())
        ):
            raise InputError(f"Each of the {title} takes these, as text: {', '.join(defaults)}.")
    return tuple(
        kind(**{name: tuple(value) if name == "choices" else value for name, value in part.items()}) for part in stored
    )


def _is_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(text, str) for text in value)
