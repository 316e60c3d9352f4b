"""A round's protocol: all that a coder is told, shown and asked. It is stored as JSON in `Round.protocol`."""

import json
import re
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from annotation.rounds.page_words import PAGE_WORDS
from annotation.rounds.protocol_parts import MAX_SHORT_TEXT_LENGTH, KnownAnswer, PracticeClip, Question, read_parts
from annotation.scheme import Scale, Scheme
from foundation.errors import InputError
from foundation.secrets import digest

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
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}")
PLACEHOLDER = re.compile(r"\{\w+\}")
CONSENT = (
    "You will watch short videos of faces and say what they express. We store your answers and how long they take, "
    "under a random name, with your participant id if your link has one. We do not store your IP address.\n\n"
    "Taking part is voluntary, and you can stop at any time by closing this page. "
    "“Withdraw”, at the top of the page, also erases your answers. "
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
    questions: tuple[Question, ...] = ()
    word_list: str = ""  # emotion words to read after the instructions: plain text, one group of words a line
    playback_check: bool = False
    practice: tuple[PracticeClip, ...] = ()
    known_answers: tuple[KnownAnswer, ...] = ()  # on top of `clips_per_coder`
    completion: str = "You have finished, and all your answers are saved."
    language: str = "en"  # a tag such as de or pt-BR
    direction: str = "ltr"  # or rtl
    words: dict[str, str] = field(default_factory=dict)  # replacements for `PAGE_WORDS`

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        labels = tuple(Label(**label) for label in stored["labels"])
        scales = tuple(Scale(**scale) for scale in stored.get("scales", ()))
        lists: dict[str, Any] = {
            "labels": labels,
            "scales": scales,
            "questions": read_parts(Question, stored.get("questions", ()), "questions"),
            "practice": read_parts(PracticeClip, stored.get("practice", ()), "practice clips"),
            "known_answers": read_parts(KnownAnswer, stored.get("known_answers", ()), "known-answer clips"),
        }
        return cls(**stored | lists)

    @classmethod
    def for_scheme(cls, scheme: Scheme, settings: dict[str, Any]) -> Self:
        """A checked protocol that offers the whole scheme, but for what `settings` say otherwise."""
        if unknown := settings.keys() - {setting.name for setting in fields(cls)}:
            raise InputError(f"A protocol has no setting “{min(unknown)}”.")
        names = [*scheme.labels, scheme.escape] if scheme.escape else scheme.labels
        whole = cls(tuple(Label(name, name) for name in names), scheme.escape, tuple(scheme.scales))
        protocol = cls.from_json(whole.to_json() | settings)
        protocol._check_settings()
        protocol._check_against(scheme)
        protocol._check_lists()
        protocol._check_language()
        return protocol

    def to_json(self) -> dict[str, Any]:
        return dict(json.loads(json.dumps(asdict(self))))  # as the database hands it back: lists, not tuples

    @property
    def version(self) -> str:
        """Changes with any setting, so it tells a page that was loaded before an edit."""
        return digest(json.dumps(asdict(self), sort_keys=True))

    @property
    def label_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @property
    def page_words(self) -> dict[str, str]:
        return PAGE_WORDS | self.words

    @property
    def clips_set_aside(self) -> list[str]:
        """The names of the practice and known-answer clips. Each needs a video, and the round must not take it in."""
        return [part.clip for part in self.practice] + [part.clip for part in self.known_answers]

    def _check_lists(self) -> None:
        for question in self.questions:
            question.check()
        if len({question.name.casefold() for question in self.questions}) < len(self.questions):
            raise InputError("Two questions have the same name. Rename one.")
        names = self.clips_set_aside
        parts: list[PracticeClip | KnownAnswer] = [*self.practice, *self.known_answers]
        for part in parts:
            if names.count(part.clip) > 1:
                raise InputError(f"“{part.clip}” is listed twice among the practice and known-answer clips.")
            if part.label not in self.label_names:
                raise InputError(f"The right label for “{part.clip}” must be one of: {', '.join(self.label_names)}.")
        if any(len(text) > MAX_TEXT_LENGTH for text in (self.word_list, *(part.feedback for part in self.practice))):
            raise InputError(f"The word list and each feedback may have at most {MAX_TEXT_LENGTH:,} characters.")

    def _check_language(self) -> None:
        if not LANGUAGE_TAG.fullmatch(self.language):
            raise InputError("Give the language as a tag, such as en, de or pt-BR.")
        if self.direction not in ("ltr", "rtl"):
            raise InputError("The direction of writing must be ltr or rtl.")
        for key, text in self.words.items():
            if key not in PAGE_WORDS:
                raise InputError(f"The coder page has no words called “{key}”.")
            if not isinstance(text, str) or not 0 < len(text.strip()) <= MAX_SHORT_TEXT_LENGTH:
                raise InputError(f"The words for “{key}” must have 1 to {MAX_SHORT_TEXT_LENGTH:,} characters.")
            if set(PLACEHOLDER.findall(text)) != set(PLACEHOLDER.findall(PAGE_WORDS[key])):
                raise InputError(f"The words for “{key}” need the same placeholders as “{PAGE_WORDS[key]}”.")

    def _check_settings(self) -> None:
        for name, (title, least, greatest) in RANGES.items():
            value = getattr(self, name)
            left_out = value is None and name != "fixation_ms"
            if not left_out and not (type(value) is int and least <= value <= greatest):
                raise InputError(f"{title} must be a whole number from {least} to {greatest:,}.")
        for name in ("question", "consent", "instructions", "completion"):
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
