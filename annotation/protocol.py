"""A round's protocol: all that a coder is told, shown and asked. It is stored as JSON in `Round.protocol`."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from annotation.scheme import Scale, Scheme
from foundation.errors import InputError

MAX_TEXT_LENGTH = 20_000
MAX_LABEL_TEXT_LENGTH = 120
OTHER_TEXT_CHOICES = ("off", "optional", "required")
# For each whole-number setting: what a researcher calls it, its least and its greatest value.
RANGES = {
    "quota": ("Judgements a clip", 1, 10_000),
    "clips_per_coder": ("Clips a coder", 1, 1_000_000),
    "break_every": ("Clips between breaks", 1, 10_000),
    "fixation_ms": ("The fixation pause, in milliseconds,", 0, 10_000),
}
CONSENT = (
    "You will watch short videos of faces and say what they express. We store your answers and how long they take, "
    "under a random name. We do not store your IP address.\n\n"
    "Taking part is voluntary, and you can stop at any time by closing this page. "
    "Do not record or share the videos."
)
INSTRUCTIONS = (
    "Watch each clip, then choose the word that best describes the expression and answer the questions below it.\n\n"
    "Go by your own impression."
)


@dataclass(frozen=True)
class Label:
    name: str  # as the study's scheme spells it, and as it is stored
    text: str  # as coders read it


@dataclass(frozen=True)
class Protocol:
    labels: tuple[Label, ...]
    escape: str = ""  # the name of the label that means "none of these"
    scales: tuple[Scale, ...] = ()
    question: str = "What does the face express?"
    consent: str = CONSENT
    instructions: str = INSTRUCTIONS
    quota: int | None = None  # usable judgements a clip; without it, every coder sees every clip
    clips_per_coder: int | None = None
    break_every: int | None = None
    sound: bool = False
    fixation_ms: int = 500
    early_answers: bool = True  # before the clip ends
    play_once: bool = False
    shuffle_labels: bool = False
    other_text: str = "off"  # free text beside the escape label
    ask_mixed: bool = False
    secondary_label: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        labels = tuple(Label(**label) for label in stored["labels"])
        scales = tuple(Scale(**scale) for scale in stored.get("scales", ()))
        return cls(**{**stored, "labels": labels, "scales": scales})

    @classmethod
    def for_scheme(cls, scheme: Scheme, settings: dict[str, Any]) -> Self:
        """A checked protocol that offers the whole scheme, but for what `settings` say otherwise."""
        if unknown := settings.keys() - {field.name for field in fields(cls)}:
            raise InputError(f"A protocol has no setting “{min(unknown)}”.")
        names = [*scheme.labels, scheme.escape] if scheme.escape else scheme.labels
        whole = cls(tuple(Label(name, name) for name in names), scheme.escape, tuple(scheme.scales))
        protocol = cls.from_json(whole.to_json() | settings)
        protocol._check_settings()
        protocol._check_against(scheme)
        return protocol

    def to_json(self) -> dict[str, Any]:
        stored = asdict(self)
        return stored | {"labels": list(stored["labels"]), "scales": list(stored["scales"])}

    @property
    def label_names(self) -> list[str]:
        return [label.name for label in self.labels]

    def _check_settings(self) -> None:
        for name, (title, least, greatest) in RANGES.items():
            value = getattr(self, name)
            left_out = value is None and name != "fixation_ms"
            if not left_out and not (type(value) is int and least <= value <= greatest):
                raise InputError(f"{title} must be a whole number from {least} to {greatest:,}.")
        for name in ("question", "consent", "instructions"):
            if not 0 < len(getattr(self, name).strip()) <= MAX_TEXT_LENGTH:
                raise InputError(f"The {name} must have 1 to {MAX_TEXT_LENGTH:,} characters.")
        if self.other_text not in OTHER_TEXT_CHOICES:
            raise InputError(f"Free text must be one of: {', '.join(OTHER_TEXT_CHOICES)}.")

    def _check_against(self, scheme: Scheme) -> None:
        """Answers are analysed under the study's scheme, so a round may reword it or leave parts out, but not add."""
        Scheme(self.label_names, scales=self.scales).check()
        if self.escape != scheme.escape:
            raise InputError("The escape label is the study's. Change it in the study's settings.")
        for label in self.labels:
            if label.name not in (*scheme.labels, scheme.escape):
                raise InputError(f"The study has no label “{label.name}”. Add it in the study's settings first.")
            if not 0 < len(label.text.strip()) <= MAX_LABEL_TEXT_LENGTH:
                raise InputError(f"The text for “{label.name}” must have 1 to {MAX_LABEL_TEXT_LENGTH} characters.")
        if len({label.text.strip() for label in self.labels}) < len(self.labels):
            raise InputError("Two labels have the same text, so coders could not tell them apart.")
        ranges = {(scale.name, scale.low, scale.high) for scale in scheme.scales}
        for scale in self.scales:
            if (scale.name, scale.low, scale.high) not in ranges:
                raise InputError(
                    f"The study has no scale “{scale.name}” from {scale.low} to {scale.high}. "
                    "Add it in the study's settings first."
                )
