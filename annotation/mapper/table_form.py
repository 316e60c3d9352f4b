"""The mapper's form for clip, coder and judgement tables."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import QueryDict

from annotation.mapper.form import ColumnRole, MapperForm
from annotation.mapper.questions import Question, roles_of, shown_texts
from annotation.models import Upload
from annotation.tables.cleaning import label_reader, text_key
from annotation.tables.roles import WIDE_ROLES
from foundation.tables import listed

NO_ANSWER = "(no answer)"
MOST_WORDS_ASKED = 200
PREVIEW_ROWS = 8
DESCRIBED = {
    role.name: role
    for role in (
        ColumnRole("clip", "Clip", required=True),
        ColumnRole("coder", "Coder", required=True),
        ColumnRole("label", "Label", "What the coder chose.", required=True, holds_labels=True),
        ColumnRole("emotion", "Intended label", "What the clip is meant to show.", holds_labels=True),
        ColumnRole("intended", "Intended label", "What the clip is meant to show.", holds_labels=True),
        ColumnRole("condition", "Condition", "The clip's, such as posed."),
        ColumnRole("subject", "Subject", "The person in the clip."),
        ColumnRole("secondary_label", "Second label", rare=True, holds_labels=True),
        ColumnRole("other_text", "Own words", rare=True),
        ColumnRole("mixed", "More than one emotion", rare=True),
        ColumnRole("excluded", "Excluded", "Rows marked TRUE do not count.", rare=True),
    )
}
LAYOUTS = [("long", "A row for each judgement"), ("wide", "A column for each coder")]
REPEATS = [("", "Stop and list them"), ("first", "Keep the first"), ("last", "Keep the last")]


class TableMapperForm(MapperForm):
    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        question: Question = upload.question  # type: ignore[assignment]
        of_judgements = upload.kind == Upload.Kind.JUDGEMENTS
        self.is_wide = of_judgements and (data.get("layout") == "wide" if data else bool(question["wide"]))
        self._labels = upload.study.all_labels
        coders = question["wide"] or question["words"]
        ignored = [column for column in question["columns"] if column not in coders]
        if data:  # after a change of layout, the fields that are new start from the proposal
            data = data.copy()
            if self.is_wide and "role-coder" in data:
                data.setlist("ignored", list(ignored))
            for role, column in question["mapping"].items():
                data.setdefault(f"role-{role}", column or "")
        roles = _roles(upload, self.is_wide)
        super().__init__(
            data, columns=question["columns"], sample=question["sample"], roles=roles, proposal=question["mapping"]
        )
        if of_judgements:
            self.fields["layout"] = forms.ChoiceField(choices=LAYOUTS, initial="wide" if self.is_wide else "long")
        self.fields["repeats"] = forms.ChoiceField(
            label="A clip judged twice by a coder" if of_judgements else "A name listed twice",
            choices=REPEATS,
            required=False,
            initial=upload.options.get("repeats"),
        )
        if of_judgements and upload.study.clips.exists():
            self.fields["new_clips"] = forms.BooleanField(
                label="Add clips that the study lacks", required=False, initial=upload.options.get("new_clips")
            )
        if self.is_wide:
            self.fields["ignored"] = forms.MultipleChoiceField(
                label="Columns to leave out",
                choices=[(column, column) for column in self.columns if column not in self.mapping.values()],
                widget=forms.CheckboxSelectMultiple,
                help_text="Each of the others is a coder's.",
                required=False,
                initial=ignored,
            )
            if data:
                data.setlist("ignored", [c for c in data.getlist("ignored") if c not in self.mapping.values()])
        self._ask_words(upload, question)

    @property
    def coders(self) -> list[str]:
        if not self.is_wide:
            return []
        others = {*self.mapping.values(), *(self["ignored"].value() or ())}
        return [column for column in self.columns if column not in others]

    def choices(self) -> dict[str, Any]:
        """The options for the table's reader."""
        spellings = {word: None if label == NO_ANSWER else label for word, label in self.spellings.items()}
        return {
            "mapping": self.mapping,
            "wide": self.coders,
            "spellings": spellings,
            "repeats": self.cleaned_data["repeats"] or None,
            "new_clips": self.cleaned_data.get("new_clips", False),
        }

    def clean(self) -> dict[str, Any] | None:
        if "confirm" in self.data:
            if unknown := [word for word, label in self.spellings.items() if not label]:
                self.add_error(None, f"Under “Labels”, say what to make of {listed(unknown)}.")
            if self.is_wide and not self.coders:
                self.add_error(None, "No column is left that could be a coder's.")
        return super().clean()

    def word_reader(self) -> Callable[[str], str | None]:
        return label_reader(self._labels, {word: label for word, label in self.spellings.items() if label})

    def preview(self) -> tuple[list[str], list[list[str]]]:
        header, rows = super().preview()
        if not self.is_wide:
            return header, rows
        if not self.mapping["clip"]:
            header, rows = ["Clip", *header], [[f"item {number}", *row] for number, row in enumerate(rows, 1)]
        meaning, positions = self.word_reader(), [self.columns.index(coder) for coder in self.coders]
        stacked = [
            [*shown, self.columns[at], meaning(word) or word]
            for shown, row in zip(rows, self.sample, strict=True)
            for at in positions
            if (word := row[at].strip())
        ]
        return [*header, "Coder", "Label"], stacked[:PREVIEW_ROWS]

    def _ask_words(self, upload: Upload, question: Question) -> None:
        labels, mapping = self._labels, self.mapping
        columns = [*(mapping[role.name] or "" for role in self.roles if role.holds_labels), *self.coders]
        plain = label_reader(labels, None)
        meaning = label_reader(labels, shown_texts(upload.study) | question["spellings"])
        words = {text_key(word): word for column in columns for word in question["words"].get(column, ())}
        spelled = set(map(text_key, labels))
        asked = [word for key, word in words.items() if key not in spelled and plain(word) != ""][:MOST_WORDS_ASKED]
        proposal = {word: NO_ANSWER if (label := meaning(word)) == "" else label for word in asked}
        offered = [*labels, NO_ANSWER]
        self.ask_spellings({word: label if label in offered else None for word, label in proposal.items()}, offered)


def _roles(upload: Upload, is_wide: bool) -> list[ColumnRole]:
    if is_wide:
        clip = ColumnRole("clip", "Clip", "Without one, the rows are numbered.")
        return [clip, *(_role(name) for name in WIDE_ROLES if name != "clip")]
    scales = [scale["name"] for scale in upload.study.scales]
    usual = [name for name in DESCRIBED if name in roles_of(upload)]
    roles = [_role(name) for name in dict.fromkeys([*usual, *roles_of(upload)])]
    return [ColumnRole(r.name, r.title, "A rating scale.") if r.name in scales else r for r in roles]


def _role(name: str) -> ColumnRole:
    stem, _, unit = name.rpartition("_")
    title = f"{stem} time ({unit})" if unit in ("ms", "s") else name
    return DESCRIBED.get(name) or ColumnRole(name, title.replace("_", " ").capitalize(), rare=True)
