from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from annotation.access import study_view
from annotation.models import Layer, Recording, Role, Study
from annotation.segments import selectors, services
from foundation.accounts.acting import acting_user
from foundation.errors import InputError
from foundation.forms import refusals_shown
from foundation.words import counted


def converted(study: Study, recording_id: int) -> Recording:
    return get_object_or_404(study.recordings.exclude(video=""), pk=recording_id)


def media_of(recording: Recording) -> dict[str, Any]:
    """What the player and the timeline need to know."""
    ids = [recording.study_id, recording.pk]
    sheets = [
        reverse("recording-thumbnails", args=[*ids, n]) for n in range(len(recording.thumbnails.get("sheets", [])))
    ]
    return {
        "duration": recording.duration_s,
        "frameTimes": reverse("recording-frame-times", args=ids),
        "screenOffset": recording.screen_offset_s,
        "thumbnails": {**recording.thumbnails, "sheets": sheets},
    }


@study_view(read=Role.EDITOR)
@require_GET
def editor(request: HttpRequest, study: Study, recording_id: int, kind: str) -> HttpResponse:
    recording = converted(study, recording_id)
    setup = {
        **media_of(recording),
        "layer": reverse(f"api-layer-{kind}", args=[study.pk, recording.pk]),
        "suggestions": reverse("segment-suggestions", args=[study.pk, recording.pk]),
        "draftKey": f"segments/{recording.pk}/{recording.created_at.timestamp()}/{kind}/{request.user.pk}/",
    }
    context = {"study": study, "recording": recording, "setup": setup, "is_final": kind == Layer.Kind.FINAL}
    return render(request, "segments/editor.html", context)


@study_view()
@require_GET
def comparison(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    recording = converted(study, recording_id)
    final = recording.layers.filter(kind=Layer.Kind.FINAL).first()  # read first, so it never vouches for later edits
    layers = selectors.layers_compared(recording)
    context = {
        "study": study,
        "recording": recording,
        "layers": layers,
        "final": final,
        "agreements": selectors.agreements(layers),
        "rows": selectors.picking_rows(layers),
        "setup": media_of(recording),
    }
    return render(request, "segments/comparison.html", context)


class PickForm(forms.Form):
    version = forms.IntegerField()
    layer = forms.IntegerField(required=False)
    # One field, since a field for each segment would pass Django's limit on their number.
    segments = forms.RegexField(r"^[0-9]{1,18}( [0-9]{1,18})*$", required=False)


@study_view()
@require_POST
def final_choose(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    recording, form = converted(study, recording_id), PickForm(request.POST)
    with refusals_shown(request):
        if not form.is_valid():
            raise InputError("That choice could not be read. Pick again.")
        given = form.cleaned_data
        if given["layer"]:
            final = services.final_adopt(get_object_or_404(recording.layers, pk=given["layer"]), given["version"])
        else:
            final = services.final_pick(recording, given["version"], [int(pk) for pk in given["segments"].split()])
        messages.success(request, f"The final set has {counted(final.segments.count(), 'segment')}.")
        return redirect("recording", study.pk, recording.pk)
    return redirect("layer-comparison", study.pk, recording.pk)


@study_view()
@require_POST
def layer_remove(request: HttpRequest, study: Study, recording_id: int, layer_id: int) -> HttpResponse:
    layer = get_object_or_404(converted(study, recording_id).layers, pk=layer_id)
    with refusals_shown(request):
        services.layer_delete(layer, by=acting_user(request))
    return redirect("recording", study.pk, recording_id)
