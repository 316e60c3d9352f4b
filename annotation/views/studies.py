from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.models import Clip, Role, Round, Study
from annotation.presets import DEFAULT_PRESET, PRESETS
from annotation.selectors import clip_counts
from annotation.services.deletion import study_delete
from annotation.services.studies import scheme_of, study_create, study_update
from annotation.views.forms import StudyForm
from foundation.accounts.acting import acting_user
from foundation.forms import refusals_on, refusals_shown


def study_list(request: HttpRequest) -> HttpResponse:
    clips = Clip.objects.filter(study=OuterRef("pk")).values("study").annotate(count=Count("*")).values("count")
    studies = Study.objects.filter(memberships__user=acting_user(request)).annotate(
        clip_count=Coalesce(Subquery(clips), 0)
    )
    return render(request, "studies/list.html", {"studies": studies.order_by("-id")})


def study_new(request: HttpRequest) -> HttpResponse:
    chosen = (request.POST or request.GET).get("preset", "")
    preset = chosen if chosen in PRESETS else DEFAULT_PRESET
    form = StudyForm(request.POST or None, PRESETS[preset].scheme)
    if form.is_valid():
        with refusals_on(form):
            name, description = form.cleaned_data["name"], form.cleaned_data["description"]
            study = study_create(
                acting_user(request), name=name, description=description, preset=preset, scheme=form.scheme()
            )
            return redirect("study", study.pk)
    return render(request, "studies/new.html", {"form": form, "presets": PRESETS, "chosen": preset})


@study_view()
def study_overview(request: HttpRequest, study: Study) -> HttpResponse:
    answers = study.coders.filter(answered__gt=0).aggregate(coders=Count("id"), judgements=Sum("answered", default=0))
    context = {
        "study": study,
        "counts": clip_counts(study) | answers,
        "open_rounds": study.rounds.filter(state=Round.State.OPEN, kind=Round.Kind.CODING),
    }
    return render(request, "studies/overview.html", context)


@study_view(read=Role.EDITOR)
def study_settings(request: HttpRequest, study: Study) -> HttpResponse:
    form = StudyForm(request.POST or None, scheme_of(study), name=study.name, description=study.description)
    if form.is_valid():
        with refusals_on(form):
            name, description = form.cleaned_data["name"], form.cleaned_data["description"]
            study_update(study, name=name, description=description, scheme=form.scheme())
            messages.success(request, "Saved.")
            return redirect("study-settings", study.pk)
    return render(request, "studies/settings.html", {"study": study, "form": form})


@require_POST
@study_view(write=Role.OWNER)
def study_remove(request: HttpRequest, study: Study) -> HttpResponse:
    with refusals_shown(request):
        study_delete(study, confirmed_name=request.POST.get("confirmed_name", ""))
        messages.success(request, f"“{study.name}” and its files are deleted.")
        return redirect("studies")
    return redirect("study-settings", study.pk)
