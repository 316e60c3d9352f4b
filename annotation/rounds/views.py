from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.models import Role, Round, Study
from annotation.remembering import until_changed
from annotation.rounds.forms import InvitationsForm, RecruitmentForm
from annotation.rounds.links import invitation_link, link_to_paste
from annotation.rounds.progress import progress_of, rounds_with_counts
from annotation.rounds.recruitment import SERVICES
from annotation.rounds.selection import playable_clips
from annotation.services import rounds as services
from annotation.services.recruitment import invitation_revoke, invitations_create, recruitment_of, recruitment_update
from foundation.accounts.acting import acting_user
from foundation.forms import refusals_on, refusals_shown
from foundation.models import User

INVITATIONS_A_PAGE = 25
SELF_ANNOTATION_OPEN = "The round is open. Send each subject their own link."
ACTIONS: dict[str, tuple[Callable[[Round, User], object], str]] = {
    "open": (lambda round_, by: services.round_open(round_, by=by), "The round is open. Send its link to your coders."),
    "close": (lambda round_, _: services.round_close(round_), "The round is closed."),
    "add-clips": (lambda round_, _: services.round_add_clips(round_), "The new clips are in the round."),
}


@study_view()
def round_list(request: HttpRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "rounds": rounds_with_counts(study),
        "has_videos": playable_clips(study).exists(),
    }
    return render(request, "rounds/list.html", context)


@study_view()
def round_detail(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    if round_.is_self_annotation:
        return redirect("self-round", study.pk, round_id)
    context = {"study": study, "round": round_, "progress": progress_of(round_)}
    if request.headers.get("HX-Request"):
        return render(request, "rounds/progress.html", context)
    if round_.state != Round.State.IMPORTED:
        context |= {"left_out": _left_out(study, round_id, _what_it_takes(round_)), "fixed": round_.judgements.exists()}
        if vars(request)["can_edit"]:
            context |= _recruiting(request, round_)
    return render(request, "rounds/detail.html", context)


@study_view(read=Role.EDITOR)
def recruitment(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = own_round(study, round_id)
    form = RecruitmentForm(request.POST or None, initial=recruitment_of(round_))
    if form.is_valid():
        with refusals_on(form):
            recruitment_update(round_, **form.cleaned_data)
            messages.success(request, "The recruitment settings are saved.")
            return redirect("round", study.pk, round_id)
    context = {"study": study, "round": round_, "form": form, "services": SERVICES}
    return render(request, "rounds/recruitment.html", context)


@study_view(read=Role.EDITOR)
def invitations(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = own_round(study, round_id)
    form = InvitationsForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            invitations_create(round_, form.cleaned_data["names"], by=acting_user(request))
            return redirect("round-invitations", study.pk, round_id)
    listed = round_.invitations.select_related("coder").order_by("-pk")
    page = Paginator(listed, INVITATIONS_A_PAGE).get_page(request.GET.get("page"))
    rows = [(invitation, invitation_link(request, invitation)) for invitation in page]
    context = {"study": study, "round": round_, "form": form, "page": page, "rows": rows}
    return render(request, "rounds/invitations.html", context)


@study_view()
@require_POST
def revoke(request: HttpRequest, study: Study, round_id: int, invitation_id: int) -> HttpResponse:
    invitation_revoke(
        get_object_or_404(own_round(study, round_id).invitations, pk=invitation_id), by=acting_user(request)
    )
    messages.success(request, "The invitation is revoked.")
    return redirect("round-invitations", study.pk, round_id)


@study_view()
@require_POST
def round_copy(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    copy = services.round_copy(get_object_or_404(study.rounds.exclude(state=Round.State.IMPORTED), pk=round_id))
    messages.success(request, "This is the copy: a draft with its own link.")
    return redirect("self-round-edit" if copy.is_self_annotation else "round-edit", study.pk, copy.pk)


@study_view()
@require_POST
def round_act(request: HttpRequest, study: Study, round_id: int, action: str) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    if action not in ACTIONS:
        raise Http404
    service, done = ACTIONS[action]
    with refusals_shown(request):
        service(round_, acting_user(request))
        messages.success(request, SELF_ANNOTATION_OPEN if round_.is_self_annotation and action == "open" else done)
    return redirect("round", study.pk, round_id)


@study_view()
@require_POST
def round_delete(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    with refusals_shown(request):
        services.round_delete(round_, confirmed_name=request.POST.get("confirmed_name", ""), by=acting_user(request))
        messages.success(request, "The round is deleted.")
        return redirect("rounds", study.pk)
    return redirect("round", study.pk, round_id)


def own_round(study: Study, round_id: int) -> Round:
    return get_object_or_404(
        study.rounds.filter(kind=Round.Kind.CODING).exclude(state=Round.State.IMPORTED), pk=round_id
    )


def _what_it_takes(round_: Round) -> str:
    return repr((round_.state, round_.clip_count, round_.selection, round_.protocol))


@until_changed()
def _left_out(study: Study, round_id: int, version: str) -> int:
    return services.clips_left_out(study.rounds.get(pk=round_id)).count()


def _recruiting(request: HttpRequest, round_: Round) -> dict[str, Any]:
    """What only editors may see."""
    recruitment = recruitment_of(round_)
    return {
        "link": link_to_paste(request, round_),
        "recruitment": recruitment,
        "service": SERVICES[recruitment["service"]],
        "invited": round_.invitations.aggregate(all=Count("*"), used=Count("coder")),
    }
