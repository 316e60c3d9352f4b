from typing import Any, cast

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.models import Study
from annotation.self_report.protocol import HIGHEST_POINT, MAX_INTERVAL_S
from annotation.self_report.services import ratable_recordings
from annotation.services.rounds import MAX_NAME_LENGTH


class ManyCheckboxes(forms.CheckboxSelectMultiple):
    """Django renders three templates for each box, which takes long for hundreds."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        ticked = set(self.format_value(value))
        boxes = format_html_join(
            "",
            '<div><label><input type="checkbox" name="{}" value="{}"{}> {}</label></div>',
            ((name, pk, " checked" if str(pk) in ticked else "", text) for pk, text in self.choices),
        )
        return format_html('<div id="{}">{}</div>', attrs["id"], boxes)


class SelfRoundForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    recordings = forms.TypedMultipleChoiceField(
        coerce=int,
        widget=ManyCheckboxes,
        help_text="Each subject gets one link, which plays the recordings ticked under their name, with sound.",
    )
    interval_s = forms.IntegerField(label="Interval, in seconds", min_value=1, max_value=MAX_INTERVAL_S)
    emotions = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    question = forms.CharField()
    low = forms.IntegerField(label="Lowest rating", min_value=0, max_value=HIGHEST_POINT)
    low_anchor = forms.CharField(label="The lowest means")
    high = forms.IntegerField(label="Highest rating", min_value=0, max_value=HIGHEST_POINT)
    high_anchor = forms.CharField(label="The highest means")
    consent = forms.CharField(
        widget=forms.Textarea({"rows": 7}),
        help_text="Replace it with your approved text. A change asks everyone again.",
    )
    instructions = forms.CharField(widget=forms.Textarea({"rows": 4}))

    def __init__(self, study: Study, data: Any, initial: dict[str, Any]) -> None:
        ratable = ratable_recordings(study).values_list("pk", "subject", "name")
        self.ratable = [(pk, f"{subject}: {name}") for pk, subject, name in ratable]
        super().__init__(data, initial={"recordings": [pk for pk, _ in self.ratable]} | initial)
        cast(forms.ChoiceField, self.fields["recordings"]).choices = self.ratable
        cast(forms.ChoiceField, self.fields["emotions"]).choices = [(label, label) for label in study.labels]
