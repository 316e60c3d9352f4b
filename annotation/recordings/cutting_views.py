"""The forms that start a cut, on a recording's page and on a clip's."""

import re
from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.models import Study
from annotation.recordings.cutting import MAX_CUT_NAME_LENGTH, clip_split, recording_cut
from foundation.forms import refusals_on


class NamedCutForm(forms.Form):
    name = forms.CharField(required=False, max_length=MAX_CUT_NAME_LENGTH)


class CutForm(NamedCutForm):
    intended_labels = forms.BooleanField(required=False)


class SplitForm(NamedCutForm):
    times_s = forms.CharField(max_length=5000)

    def clean_times_s(self) -> list[float]:
        text = self.cleaned_data["times_s"]
        if ambiguous := re.search(r"(?<![\d.])\d+,\d+(?![\d.])", text):
            raise forms.ValidationError(
                f"“{ambiguous[0]}” could be one time or two. Write decimals with a point, and a space between times."
            )
        try:
            return [float(word) for word in re.findall(r"[^\s,;s]+", text)]
        except ValueError:
            raise forms.ValidationError("Give the times to split at in seconds, such as 1.5 3.2.") from None


@require_POST
@study_view()
def cut_start(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    recording = get_object_or_404(study.recordings, pk=recording_id)
    _start(request, CutForm(request.POST), partial(recording_cut, recording))
    return redirect("recording", study.pk, recording.pk)


@require_POST
@study_view()
def split_start(request: HttpRequest, study: Study, clip_id: int) -> HttpResponse:
    clip = get_object_or_404(study.clips, pk=clip_id)
    _start(request, SplitForm(request.POST), partial(clip_split, clip))
    return redirect("clip", study.pk, clip.pk)


def _start(request: HttpRequest, form: forms.Form, service: Callable[..., object]) -> None:
    if form.is_valid():
        with refusals_on(form):
            service(**form.cleaned_data)
    for errors in form.errors.values():
        for error in errors:
            messages.error(request, str(error))
