"""Every setting of a protocol, as a form."""

from typing import Any

from django import forms

from annotation.rounds.page_words import PAGE_WORDS
from annotation.rounds.protocol import MAX_LABEL_TEXT_LENGTH, MAX_TEXT_LENGTH, RANGES
from annotation.rounds.rows import RowsField
from annotation.scheme import MAX_LABEL_LENGTH

WORD_PREFIX = "word-"


def _line(label: str, attrs: dict[str, str] | None = None, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, widget=forms.TextInput({"dir": "auto", **(attrs or {})}), **options)


class ProseField(forms.CharField):
    def __init__(self, label: str, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(label=label, widget=widget, max_length=MAX_TEXT_LENGTH, **options)

    def to_python(self, value: Any) -> str:
        # Browsers send every line end as CRLF, which would make an untouched text look changed.
        return (super().to_python(value) or "").replace("\r\n", "\n")


def _number(name: str, label: str, help_text: str, required: bool = False) -> forms.IntegerField:
    _, least, greatest = RANGES[name]
    return forms.IntegerField(label=label, help_text=help_text, required=required, min_value=least, max_value=greatest)


def _switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class LabelRow(forms.Form):
    name = _line("Stored as", max_length=MAX_LABEL_LENGTH)
    text = _line("Coders read", {"placeholder": "the same"}, max_length=MAX_LABEL_TEXT_LENGTH, required=False)


class ScaleRow(forms.Form):
    name = _line("Column name", max_length=40)
    question = _line("Question", max_length=200)
    low = forms.IntegerField(label="From", initial=1)
    low_anchor = _line("Lowest means", max_length=60, required=False)
    high = forms.IntegerField(label="To", initial=7)
    high_anchor = _line("Highest means", max_length=60, required=False)

    def clean_name(self) -> str:
        return self.cleaned_data["name"].lower()


class QuestionRow(forms.Form):
    name = _line("Column name", {"placeholder": "age"})
    kind = forms.ChoiceField(
        label="Answered with",
        initial="text",
        choices=[("text", "Text"), ("number", "A number"), ("choice", "A choice")],
    )
    text = _line("Question")
    choices = ProseField("Choices, one a line", 3, required=False)

    def clean_choices(self) -> list[str]:
        lines = self.cleaned_data["choices"].splitlines() if self.cleaned_data.get("kind") == "choice" else []
        return [line.strip() for line in lines if line.strip()]


class KnownAnswerRow(forms.Form):
    clip = _line("Clip", {"list": "clip-names", "autocomplete": "off", "placeholder": "Type part of its name"})
    label = _line("Right label", {"list": "label-names", "autocomplete": "off"})


class PracticeRow(KnownAnswerRow):
    feedback = ProseField("Feedback", 2, required=False)


class ProtocolForm(forms.Form):
    quota = _number("quota", "Judgements a clip", "Empty: every coder sees every clip.")
    clips_per_coder = _number("clips_per_coder", "Clips a coder", "Empty: as many as are left.")
    consent = ProseField(
        "Consent", 6, help_text="Use the text that your ethics board approved. It is stored with each coder."
    )
    instructions = ProseField("Instructions", 4)

    question = _line("Question above the labels")
    labels = RowsField(LabelRow, "label", label="Labels")
    escape = _line(
        "Escape label",
        required=False,
        help_text="The label above, if any, that means “none of these”. It is never scored.",
    )
    other_text = forms.ChoiceField(
        label="Free text with the escape label",
        choices=[("off", "None"), ("optional", "Optional"), ("required", "Required")],
    )
    shuffle_labels = _switch("Shuffle the labels for each coder")
    secondary_label = _switch("Offer an optional second label")
    ask_mixed = _switch("Ask whether there was more than one emotion")
    scales = RowsField(ScaleRow, "scale", label="Scales")

    sound = _switch("Play the clips with sound", "When off, the file that coders get has no audio track.")
    play_once = _switch("Play each clip once, with no replay")
    early_answers = _switch("Allow answers before the clip ends")
    playback_check = _switch("Check that video plays before the first clip")
    fixation_ms = _number("fixation_ms", "Fixation pause (ms)", "A cross before each clip.", required=True)
    break_every = _number("break_every", "Clips between breaks", "Empty: no breaks.")

    questions = RowsField(QuestionRow, "question", label="Asked once, after consent. A coder may skip any")
    practice = RowsField(PracticeRow, "practice clip", label="Practice: shown first, with the right label afterwards")
    known_answers = RowsField(KnownAnswerRow, "known-answer clip", label="Known answers: mixed in, to check attention")
    word_list = ProseField(
        "Word list",
        4,
        required=False,
        help_text="Emotion words to read first, one group a line. The Crowd preset's list is model-written.",
    )
    completion = ProseField("Last screen", 2, help_text="A completion code or redirect is set under Recruitment.")

    language = _line("Language tag", help_text="Such as en, de or pt-BR.")
    direction = forms.ChoiceField(label="Writing runs", choices=[("ltr", "Left to right"), ("rtl", "Right to left")])

    def __init__(self, data: Any, settings: dict[str, Any]) -> None:
        super().__init__(data, initial=_as_typed(settings))
        for key, english in PAGE_WORDS.items():
            self.fields[WORD_PREFIX + key] = _line(english, required=False)

    def words(self) -> list[forms.BoundField]:
        return [self[WORD_PREFIX + key] for key in PAGE_WORDS]

    def settings(self) -> dict[str, Any]:
        """The valid fields, as settings of a protocol."""
        settings = {name: value for name, value in self.cleaned_data.items() if name in self.base_fields}
        if "labels" in settings:
            settings["labels"] = [label | {"text": label["text"] or label["name"]} for label in settings["labels"]]
        words = {key: text for key in PAGE_WORDS if (text := self.cleaned_data.get(WORD_PREFIX + key))}
        return settings | {"words": words}


def _as_typed(settings: dict[str, Any]) -> dict[str, Any]:
    labels = [label | {"text": ""} if label["text"] == label["name"] else label for label in settings["labels"]]
    questions = [question | {"choices": "\n".join(question["choices"])} for question in settings["questions"]]
    words = {WORD_PREFIX + key: text for key, text in settings["words"].items()}
    return settings | words | {"labels": labels, "questions": questions}
