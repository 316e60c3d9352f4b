from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.models import Role, Round, Study
from annotation.rounds.forms import RoundForm
from annotation.rounds.links import coding_link
from annotation.rounds.progress import progress_of, rounds_with_counts
from annotation.services import rounds as services
from foundation.errors import InputError
from foundation.forms import refusals_on

ACTIONS: dict[str, tuple[Callable[[Round], object], str]] = {
    "open": (services.round_open, "The round is open. Send its link to your coders."),
    "close": (services.round_close, "The round is closed."),
    "add-clips": (services.round_add_clips, "The new clips are in the round."),
}


@study_view()
def round_list(request: HttpRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "rounds": rounds_with_counts(study).order_by("-pk"),
        "has_videos": services.playable_clips(study).exists(),
    }
    return render(request, "rounds/list.html", context)


@study_view(read=Role.EDITOR)
def round_new(request: HttpRequest, study: Study) -> HttpResponse:
    form = RoundForm(study, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect("round", study.pk, services.round_create(study, **form.cleaned_data).pk)
    return render(request, "rounds/new.html", {"study": study, "form": form})


@study_view()
def round_detail(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    context = {"study": study, "round": round_, "progress": progress_of(round_)}
    if request.headers.get("HX-Request"):
        return render(request, "rounds/progress.html", context)
    context |= {
        "link": coding_link(request, round_),
        "is_public": bool(settings.PUBLIC_URL),
        "left_out": services.clips_left_out(round_).count(),
    }
    return render(request, "rounds/detail.html", context)


@study_view()
@require_POST
def round_act(request: HttpRequest, study: Study, round_id: int, action: str) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    if action not in ACTIONS:
        raise Http404
    service, done = ACTIONS[action]
    try:
        service(round_)
        messages.success(request, done)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("round", study.pk, round_id)


@study_view()
@require_POST
def round_delete(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    try:
        services.round_delete(round_, confirmed_name=request.POST.get("confirmed_name", ""))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("round", study.pk, round_id)
    messages.success(request, "The round is deleted.")
    return redirect("rounds", study.pk)
