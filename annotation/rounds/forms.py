from collections import Counter
from collections.abc import Sequence
from typing import Any, cast

from django import forms

from annotation.models import Study
from annotation.rounds.recruitment import SERVICES
from annotation.rounds.selection import (
    FINEST,
    HAS_PARTS,
    Criterion,
    columns_of,
    commonest_values,
    has_split_clips,
)
from annotation.services.recruitment import MAX_CODERS
from annotation.services.rounds import MAX_NAME_LENGTH

MAX_VALUES_LISTED = 60  # a column with more takes typed values


class LinesWidget(forms.Textarea):
    def format_value(self, value: Any) -> str:
        return "\n".join(value or ())

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [line.strip() for line in data.get(name, "").splitlines() if line.strip()]


class SelectionForm(forms.Form):
    """Chooses by one column."""

    column = forms.ChoiceField(label="Clips", required=False)

    def __init__(self, study: Study, data: Any, selection: Sequence[Criterion]) -> None:
        super().__init__(data, initial=dict(selection[0]) if selection else {})
        self.kept = list(selection[1:])  # the API can give several
        choices = [(column, "Chosen by name" if column == "clip" else f"By {column}") for column in columns_of(study)]
        if self["column"].value() == HAS_PARTS or has_split_clips(study):
            choices.insert(0, (HAS_PARTS, "The finest: parts, and clips that were not split"))
        cast(forms.ChoiceField, self.fields["column"]).choices = [("", "Every clip that has a video"), *choices]
        if (column := self["column"].value()) and column != HAS_PARTS:
            counts = Counter(commonest_values(study, column, MAX_VALUES_LISTED + 1))
            counts.update(
                dict.fromkeys(self.initial.get("values", ()) if column == self.initial.get("column") else (), 0)
            )
            if len(counts) > MAX_VALUES_LISTED:
                hint = f"One a line, such as {min(counts)}. You can paste a column from a spreadsheet."
                self.fields["values"] = forms.Field(label="Only these", widget=LinesWidget({"rows": 4}), help_text=hint)
            else:
                self.fields["values"] = forms.MultipleChoiceField(
                    label="Only these",
                    choices=[(value, f"{value} ({count:,})") for value, count in sorted(counts.items())],
                    widget=forms.CheckboxSelectMultiple,
                    error_messages={"required": "Tick at least one, or take every clip."},
                )

    def selection(self) -> list[Criterion]:
        column = self.cleaned_data["column"]
        if column == HAS_PARTS:
            return [FINEST, *self.kept]
        return [{"column": column, "values": self.cleaned_data["values"]}, *self.kept] if column else []


class RoundForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, help_text="Coders do not see it.")


class RecruitmentForm(forms.Form):
    """Its cleaned data are the arguments of `recruitment_update`."""

    service = forms.ChoiceField(
        label="Recruitment service", choices=[(key, service.title) for key, service in SERVICES.items()]
    )
    max_coders = forms.IntegerField(
        label="Most coders",
        required=False,
        min_value=1,
        max_value=MAX_CODERS,
        help_text="Empty: no cap. Excluded coders do not count.",
    )
    invitation_only = forms.BooleanField(label="Only people with a personal invitation may join", required=False)
    id_parameter = forms.CharField(
        label="Id parameter", required=False, help_text="Its name in the link. Empty: the service's usual one."
    )
    completion_code = forms.CharField(required=False)
    completion_url = forms.CharField(
        label="Completion redirect", required=False, help_text="{id} and {code} in it are filled in."
    )
    incomplete_code = forms.CharField(label="Code for an early end", required=False)
    incomplete_url = forms.CharField(label="Redirect for an early end", required=False)


class InvitationsForm(forms.Form):
    names = forms.Field(
        label="Invite by name", widget=LinesWidget({"rows": 2}), help_text="One a line. You send the links yourself."
    )
