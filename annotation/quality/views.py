from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import study_view
from annotation.exports import payment_download
from annotation.models import Coder, LogEntry, Role, Round, Study
from annotation.quality.checks import quality_freshness, quality_request
from annotation.quality.flags import FLAGS
from annotation.quality.resuming import resume_link_issue
from annotation.quality.selectors import coders_identified, coders_listed
from annotation.quality.serializers import CoderQuerySerializer, IdentitySerializer
from annotation.services.coders import coder_erase, coder_set_excluded
from foundation.accounts.acting import acting_user
from foundation.forms import refusals_shown

PAGE_SIZE = 50
# Each column's title and first order, which puts the most doubtful coders on top.
COLUMNS = (
    ("Coder", "name"),
    ("Flags", "-flags"),
    ("Judgements", "-answered"),
    ("Known answers", "known_accuracy"),
    ("Agreement", "agreement"),
    ("Median time", "median_decision_ms"),
    ("Longest run", "-longest_run"),
    ("Commonest label", "-commonest_share"),
    ("Failures", "-failures"),
    ("Flagged trials", "-flagged_trials"),
)


@require_safe
@study_view()
def coder_list(request: HttpRequest, study: Study) -> HttpResponse:
    given = CoderQuerySerializer(data=request.GET)
    query = given.validated_data if given.is_valid() else {"sort": "name"}
    context = _quality_context(request, study) | {
        "query": query,
        "columns": [_column(title, first, query["sort"]) for title, first in COLUMNS],
        "rounds": study.rounds.filter(kind=Round.Kind.CODING).order_by("id").only("name", "study"),
        "any_coders": study.coders.exists(),
        "page": Paginator(coders_listed(study, **query), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "coders/list.html", context)


@require_safe
@study_view()
def coder_detail(request: HttpRequest, study: Study, coder_id: int) -> HttpResponse:
    return _coder_page(request, _coder(study, coder_id))


@require_POST
@study_view()
def coder_standing(request: HttpRequest, study: Study, coder_id: int, excluded: bool) -> HttpResponse:
    coder = _coder(study, coder_id)
    with refusals_shown(request):
        coder_set_excluded(coder, excluded=excluded, by=acting_user(request), reason=request.POST.get("reason", ""))
        messages.success(request, f"This coder is {'excluded' if excluded else 'reinstated'}. Reports will follow.")
    return redirect("coder", study.pk, coder_id)


@require_POST
@study_view()
def coder_remove(request: HttpRequest, study: Study, coder_id: int) -> HttpResponse:
    with refusals_shown(request):
        coder_erase(_coder(study, coder_id), by=acting_user(request), reason=request.POST.get("reason", ""))
        messages.success(request, "The coder is erased. Delete any downloads and backups that hold their answers too.")
        return redirect("coders", study.pk)
    return redirect("coder", study.pk, coder_id)


@require_POST
@study_view()
def coder_resume(request: HttpRequest, study: Study, coder_id: int) -> HttpResponse:
    coder = _coder(study, coder_id)
    with refusals_shown(request):
        return _coder_page(request, coder, resume_link=resume_link_issue(request, coder))
    return redirect("coder", study.pk, coder_id)


@study_view(read=Role.EDITOR)
def coder_search(request: HttpRequest, study: Study) -> HttpResponse:
    """By POST, which keeps the id out of addresses and access logs."""
    given = IdentitySerializer(data=request.POST)
    context: dict[str, Any] = {"study": study}
    if given.is_valid():
        context |= given.validated_data
        context["coders"] = coders_identified(study, **given.validated_data).select_related("round")
    return render(request, "coders/search.html", context)


@require_safe
@study_view(read=Role.EDITOR)
def payments(request: HttpRequest, study: Study, round_id: int) -> HttpResponseBase:
    return payment_download(get_object_or_404(study.rounds, pk=round_id))


@require_safe
@study_view(read=Role.OWNER)
def study_log(request: HttpRequest, study: Study) -> HttpResponse:
    page = Paginator(study.log.select_related("user").order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "coders/log.html", {"study": study, "page": page})


def _coder(study: Study, coder_id: int) -> Coder:
    return get_object_or_404(study.coders.select_related("round"), pk=coder_id)


def _coder_page(request: HttpRequest, coder: Coder, **more: str) -> HttpResponse:
    decisions = coder.log.filter(action__in=[LogEntry.Action.EXCLUDED, LogEntry.Action.REINSTATED])
    context = {"coder": coder, "decisions": decisions.select_related("user").order_by("-id"), **more}
    return render(request, "coders/detail.html", _quality_context(request, coder.study) | context)


def _quality_context(request: HttpRequest, study: Study) -> dict[str, Any]:
    """A page that only waits for its figures asks for no more, or an open tab would keep a worker busy."""
    freshness = quality_freshness(study) if request.headers.get("HX-Request") else quality_request(study)
    return {"study": study, "freshness": freshness, "flags": FLAGS}


def _column(title: str, first: str, current: str) -> dict[str, str]:
    if current.removeprefix("-") != first.removeprefix("-"):
        return {"title": title, "sort": first}
    if current.startswith("-"):
        return {"title": title, "sort": current[1:], "order": "descending"}
    return {"title": title, "sort": f"-{current}", "order": "ascending"}
