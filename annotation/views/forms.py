import re
from dataclasses import asdict

from django import forms
from django.http import QueryDict

from annotation.scheme import MAX_LABEL_LENGTH, MAX_SCALES, Scale, Scheme


class ScaleForm(forms.Form):
    name = forms.CharField(label="Column name", max_length=40)
    question = forms.CharField(max_length=200)
    low = forms.IntegerField(label="From", initial=1)
    high = forms.IntegerField(label="To", initial=7)
    low_anchor = forms.CharField(label="Lowest means", max_length=60, required=False)
    high_anchor = forms.CharField(label="Highest means", max_length=60, required=False)

    def clean_name(self) -> str:
        return self.cleaned_data["name"].lower()


ScaleFormSet = forms.formset_factory(ScaleForm, extra=0, can_delete=True, max_num=MAX_SCALES, validate_max=True)


class StudyForm(forms.Form):
    name = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=5_000, widget=forms.Textarea({"rows": 2}))
    labels = forms.CharField(
        widget=forms.Textarea({"rows": 7}), help_text="One a line. Coders and classifiers are scored on these."
    )
    escape = forms.CharField(
        label="Escape label",
        required=False,
        max_length=MAX_LABEL_LENGTH,
        help_text="What coders choose when no label fits. It is never scored. Leave it empty to offer none.",
    )

    def __init__(self, data: QueryDict | None, scheme: Scheme, **initial: str) -> None:
        super().__init__(data, initial={"labels": "\n".join(scheme.labels), "escape": scheme.escape, **initial})
        self.scales = ScaleFormSet(data, prefix="scales", initial=[asdict(scale) for scale in scheme.scales])

    def is_valid(self) -> bool:
        return super().is_valid() & self.scales.is_valid()

    def scheme(self) -> Scheme:
        typed = self.cleaned_data["labels"]
        lines = typed.splitlines() if "\n" in typed else re.split("[,;]", typed)
        escape = self.cleaned_data["escape"]
        labels = [label for line in lines if (label := line.strip()) and label.casefold() != escape.casefold()]
        rows = [dict(form.cleaned_data) for form in self.scales if form.cleaned_data]
        return Scheme(labels, escape, [Scale(**row) for row in rows if not row.pop("DELETE")])


class ClipForm(forms.Form):
    condition = forms.CharField(max_length=200, required=False)
    subject = forms.CharField(max_length=200, required=False)

    def __init__(self, data: QueryDict | None, labels: list[str], **initial: str) -> None:
        super().__init__(data, initial=initial)
        choices = [("", "none"), *((label, label) for label in labels)]
        self.fields["emotion"] = forms.ChoiceField(label="Intended label", required=False, choices=choices)
        self.order_fields(["emotion"])
