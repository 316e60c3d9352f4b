"""The pages on which a round is made and edited, and what they fetch while the researcher types."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.clip_search import playable_named
from annotation.coding.page import preview_response
from annotation.models import Role, Round, Study
from annotation.presets import PRESETS
from annotation.rounds.drafting import drafted, scheme_changes, starting_settings
from annotation.rounds.forms import RoundForm, SelectionForm
from annotation.rounds.protocol import Protocol
from annotation.rounds.protocol_form import ProtocolForm
from annotation.rounds.rows import RowsField
from annotation.rounds.selection import FINEST, has_split_clips
from annotation.rounds.views import own_round
from annotation.services.rounds import round_copy, round_create, round_update, unused_name
from foundation.errors import InputError
from foundation.forms import refusals_on

CLIPS_SUGGESTED = 20


@study_view(read=Role.EDITOR)
def round_new(request: HttpRequest, study: Study) -> HttpResponse:
    preset = request.GET.get("preset", "")
    preset = preset if preset in PRESETS else ""
    name = unused_name(study, "Round #", start=study.rounds.count() + 1)
    selection = [FINEST] if has_split_clips(study) else []
    unsaved = Round(study=study, name=name, protocol=starting_settings(study, preset), selection=selection)
    context = {"presets": PRESETS, "preset": preset, "summary": PRESETS[preset].summary if preset else ""}
    return _editor(request, unsaved, lambda **given: round_create(study, preset=preset, **given), context)


@study_view(read=Role.EDITOR)
def round_edit(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = own_round(study, round_id)
    if request.method != "POST" and round_.judgements.exists():
        messages.info(request, "This round has judgements, so its protocol is fixed. Copy the round to change it.")
        return redirect("round", study.pk, round_id)

    def save(**given: Any) -> Round:
        if "as_new" in request.POST:
            return round_copy(round_, **given)
        round_update(round_, restart_coders="restart_coders" in request.POST, **given)
        return round_

    context = {"round": round_, "joined": round_.coders.count(), "fixed": round_.judgements.exists}
    return _editor(request, round_, save, context)


@study_view()
@require_POST
def preview(request: HttpRequest, study: Study) -> HttpResponse:
    """The coder's page for what is typed so far, or why there can be none."""
    form = ProtocolForm(request.POST, starting_settings(study))
    try:
        if not form.is_valid():
            raise InputError(_problems(form)[0])
        protocol, scheme = drafted(study, form.settings())
    except InputError as error:
        return JsonResponse({"problem": str(error)})
    return JsonResponse({"page": preview_response(request, protocol).text, "added": scheme_changes(study, scheme)})


@study_view(read=Role.EDITOR)
def column_values(request: HttpRequest, study: Study) -> HttpResponse:
    form = SelectionForm(study, None, [{"column": request.GET.get("column", ""), "values": []}])
    return render(request, "rounds/values.html", {"clips": form})


@study_view(read=Role.EDITOR)
def clip_names(request: HttpRequest, study: Study) -> HttpResponse:
    clips = playable_named(study, request.GET.get("q", ""))
    return render(request, "rounds/clip_names.html", {"clips": list(islice(clips, CLIPS_SUGGESTED))})


def _editor(request: HttpRequest, round_: Round, save: Callable[..., Round], context: dict[str, Any]) -> HttpResponse:
    study, data = round_.study, request.POST or None
    form = RoundForm(data, initial={"name": round_.name})
    clips = SelectionForm(study, data, round_.selection)
    settings = Protocol.from_json(round_.protocol).to_json()
    protocol = ProtocolForm(data, settings | {"escape": study.escape or settings["escape"]})
    if form.is_valid() & clips.is_valid() & protocol.is_valid():
        with refusals_on(form):
            saved = save(**form.cleaned_data, selection=clips.selection(), **protocol.settings())
            return redirect("round", study.pk, saved.pk)
    problems = [problem for part in (form, clips, protocol) for problem in _problems(part)]
    parts = {"study": study, "form": form, "clips": clips, "protocol": protocol, "problems": problems}
    return render(request, "rounds/editor.html", context | parts)


def _problems(form: BaseForm) -> list[str]:
    """Each names its field, which may be folded away."""
    return [
        *map(str, form.non_field_errors()),
        *(
            str(error) if isinstance(field.field, RowsField) else f"{field.label}: {error}"
            for field in form
            for error in field.errors
        ),
    ]
