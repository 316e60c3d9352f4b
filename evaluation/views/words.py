"""The review queue of "other" answers, and the study's word list."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotation.access import study_view
from annotation.models import Study
from evaluation.figures.mapping import before_and_after
from evaluation.figures.pages import PAGES
from evaluation.figures.results import Results
from evaluation.free_text import Category, answers_by_group, own_categories, shipped_categories
from evaluation.reports.exports import words_download
from evaluation.reports.stored import stored_report_open
from evaluation.services.reports import report_request, report_state
from evaluation.services.words import answers_decide, word_list_reset, word_list_save, word_list_upload
from evaluation.views.chart_library import LIBRARY_VERSION
from foundation.errors import InputError
from foundation.forms import refusals_shown
from foundation.uploads import named_files, refuses_as_json
from foundation.words import counted

TEXTS_A_PAGE = 50


@require_http_methods(["GET", "POST"])
@study_view()
def review(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        rows = zip(*(request.POST.getlist(name) for name in ("text", "label", "was")), strict=False)
        with refusals_shown(request):
            if changed := {text: label for text, label, was in rows if label != was}:
                answers_decide(study, changed)
            messages.success(request, f"Saved {counted(len(changed), 'decision')}.")
        return redirect(request.get_full_path())
    groups = answers_by_group(study)
    show = request.GET["show"] if request.GET.get("show") in groups else "waiting"
    context = {
        "study": study,
        "library_version": LIBRARY_VERSION,
        "show": show,
        "texts": {group: len(answers) for group, answers in groups.items()},
        "judgements": {group: sum(answer.judgements for answer in answers) for group, answers in groups.items()},
        "page": Paginator(groups[show], TEXTS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "words/review.html", context | {"any": any(groups.values())})


@require_GET
@study_view()
def agreement_part(request: HttpRequest, study: Study) -> HttpResponse:
    """Polls until the default report is there. It asks for one only once, since coders may keep overtaking it."""
    context: dict[str, Any] = {"study": study}
    try:
        state = context["state"] = report_state(study) if "waiting" in request.GET else report_request(study)
    except InputError as error:
        return render(request, "words/agreement.html", context | {"problem": error})
    if state.latest and not (state.computing or state.failed):
        with stored_report_open(state.latest.file) as stored:
            results = Results(stored, simulated=study.simulated)
            context |= {"results": results, "report": state.latest, "figures": before_and_after(results)}
        context["result_page"] = next(page for page in PAGES if page.slug == "agreement")  # whose downloads these are
    return render(request, "words/agreement.html", context)


@require_http_methods(["GET", "POST"])
@study_view()
def word_list(request: HttpRequest, study: Study) -> HttpResponse:
    own, problem = own_categories(study), None
    categories = shipped_categories(study) if own is None else own
    if request.method == "POST":
        rows = zip(*(request.POST.getlist(name) for name in ("name", "label", "words")), strict=False)
        categories = [Category(name=name, label=label, words=[words]) for name, label, words in rows if words.strip()]
        try:
            if "reset" in request.POST:
                word_list_reset(study)
            else:
                word_list_save(study, categories)
        except InputError as error:
            problem = error
        else:
            messages.success(request, "The word list is saved.")
            return redirect("word-list", study.pk)
    covered = {category["label"] for category in categories}
    blank = [Category(name=label, label=label, words=[]) for label in study.labels if label not in covered]
    context = {
        "study": study,
        "categories": [*categories, *blank],
        "unused": sum(category["label"] not in study.all_labels for category in categories),
        "shipped": own is None,
        "problem": problem,
    }
    return render(request, "words/list.html", context, status=400 if problem else 200)


@require_POST
@study_view()
@refuses_as_json
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    word_list_upload(study, named_files(request))
    messages.success(request, "The uploaded list is now this study's.")
    return JsonResponse({"next": reverse("word-list", args=[study.pk])})


@require_GET
@study_view()
def download(request: HttpRequest, study: Study) -> HttpResponseBase:
    return words_download(study)
