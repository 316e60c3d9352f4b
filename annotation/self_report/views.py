from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.models import Role, Round, Study
from annotation.presets import PRESETS
from annotation.rounds.links import invitation_link
from annotation.self_report.chart import chart_of, clock
from annotation.self_report.forms import SelfRoundForm
from annotation.self_report.protocol import SelfProtocol
from annotation.self_report.selectors import self_reports_download, subjects_progress, timelines
from annotation.self_report.services import self_round_create, self_round_update, self_rounds, settings_of
from annotation.self_report.subjects import has_self_reports, link_issue, link_revoke, subject_erase
from annotation.services.rounds import unused_name
from foundation.accounts.acting import acting_user
from foundation.forms import refusals_on

SUBJECTS_A_PAGE = 20


@study_view(read=Role.EDITOR)
def round_new(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {"name": unused_name(study, "Self-annotation #"), **SelfProtocol(study.labels).to_json()}
    form = SelfRoundForm(study, request.POST or None, initial)
    if form.is_valid():
        with refusals_on(form):
            return redirect("self-round", study.pk, self_round_create(study, **form.cleaned_data).pk)
    context = {"study": study, "form": form, "presets": PRESETS, "preset": Round.Kind.SELF_ANNOTATION}
    return render(request, "self_report/editor.html", context)


@study_view(read=Role.EDITOR)
def round_edit(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(self_rounds(study), pk=round_id)
    if request.method != "POST" and has_self_reports(round_):
        messages.info(request, "This round has self-reports, so its settings are fixed. Copy it to change them.")
        return redirect("self-round", study.pk, round_id)
    form = SelfRoundForm(study, request.POST or None, settings_of(round_))
    if form.is_valid():
        with refusals_on(form):
            self_round_update(round_, **form.cleaned_data)
            return redirect("self-round", study.pk, round_id)
    return render(request, "self_report/editor.html", {"study": study, "round": round_, "form": form})


@study_view()
def round_detail(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(self_rounds(study), pk=round_id)
    subjects = subjects_progress(round_)
    page = Paginator(subjects, SUBJECTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "study": study,
        "round": round_,
        "page": page,
        "rows": [(one, one.subject.invitation and invitation_link(request, one.subject.invitation)) for one in page],
        "finished": sum(one.state == "finished" for one in subjects),
        "fixed": has_self_reports(round_),
    }
    return render(request, "self_report/round.html", context)


@study_view()
def timeline(request: HttpRequest, study: Study, round_id: int, recording_id: int) -> HttpResponse:
    round_ = get_object_or_404(self_rounds(study), pk=round_id)
    recording = get_object_or_404(study.recordings, raters__round=round_, pk=recording_id)
    intervals = timelines(round_, [recording])[recording.pk]
    context = {
        "study": study,
        "round": round_,
        "recording": recording,
        "rows": [(f"{clock(one.begin_s)} to {clock(one.end_s)}", one) for one in intervals],
        "rated": sum(bool(one.ratings) for one in intervals),
        "outcomes": dict(Counter(one.outcome for one in intervals)),
        "chart": chart_of(SelfProtocol(**round_.protocol), intervals),
    }
    return render(request, "self_report/timeline.html", context)


@study_view()
def download(request: HttpRequest, study: Study, round_id: int) -> HttpResponseBase:
    return self_reports_download(get_object_or_404(self_rounds(study), pk=round_id))


@study_view()
@require_POST
def subject_act(request: HttpRequest, study: Study, round_id: int, subject_id: int, action: str) -> HttpResponse:
    subject = get_object_or_404(get_object_or_404(self_rounds(study), pk=round_id).subjects, pk=subject_id)
    if action == "link":
        link_issue(subject, by=acting_user(request))
        messages.success(request, f"{subject.name} has a new link.")
    elif action == "revoke":
        link_revoke(subject, by=acting_user(request))
        messages.success(request, "The link is revoked.")
    elif action == "erase":
        subject_erase(subject, by=acting_user(request))
        messages.success(request, "Their self-reports, consent and link are erased. Their recordings stay.")
    else:
        raise Http404
    return redirect("self-round", study.pk, round_id)
