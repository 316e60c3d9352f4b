from typing import Any, cast

from django import forms
from django.db.models import Count

from annotation.models import Study
from annotation.protocol import MAX_TEXT_LENGTH
from annotation.services.rounds import MAX_NAME_LENGTH, playable_clips, protocol_for


class RoundForm(forms.Form):
    """Its cleaned data are the arguments of `round_create`."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH, help_text="Coders do not see it.")
    conditions = forms.MultipleChoiceField(
        label="Only these conditions",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to take every clip that has a video.",
    )
    quota = forms.IntegerField(
        label="Judgements a clip", required=False, min_value=1, help_text="Empty: every coder sees every clip."
    )
    clips_per_coder = forms.IntegerField(
        label="Clips a coder", required=False, min_value=1, help_text="Empty: as many as are left."
    )
    sound = forms.BooleanField(label="Play the clips with sound", required=False)
    play_once = forms.BooleanField(label="Play each clip once, with no replay", required=False)
    consent = forms.CharField(
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        help_text="Use the text that your ethics board approved. It is stored with each coder, with the time.",
    )
    instructions = forms.CharField(max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 4, "dir": "auto"}))

    def __init__(self, study: Study, data: Any = None) -> None:
        initial = protocol_for(study).to_json() | {"name": f"Round {study.rounds.count() + 1}"}
        super().__init__(data, initial=initial)
        counts = playable_clips(study).exclude(condition="").values_list("condition").annotate(Count("pk"))
        choices = [(condition, f"{condition} ({count:,})") for condition, count in counts.order_by("condition")]
        cast(forms.MultipleChoiceField, self.fields["conditions"]).choices = choices
