from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from annotation.access import study_view
from annotation.models import Study
from evaluation.figures.theme import classifier_colour
from evaluation.models import OutputUpload
from evaluation.selectors import runs_of
from evaluation.services.comparisons import CHANGES_A_PAGE, compare_runs
from evaluation.services.runs import run_choose, run_delete, runs_request_refresh
from foundation.accounts.acting import acting_user
from foundation.errors import InputError

OUTCOMES_SHOWN_FOR = timedelta(minutes=1)


@require_GET
@study_view()
def classifier_list(request: HttpRequest, study: Study) -> HttpResponse:
    runs_request_refresh(study)
    runs = runs_of(study).order_by("classifier__name", "-upload")
    uploads = study.output_uploads.defer("files", "understood", "table").order_by("-id")
    just_read = uploads.filter(
        state=OutputUpload.State.READ,
        job__finished_at__gt=timezone.now() - OUTCOMES_SHOWN_FOR,
    )
    context = {
        "study": study,
        "runs": [(run, classifier_colour(run.classifier.colour_slot)) for run in runs],
        "waiting": uploads.filter(state__in=OutputUpload.WAITING).exclude(state=OutputUpload.State.UNCHANGED),
        "outcome": just_read.values_list("job__outcome", flat=True).first(),
        "has_clips": study.clips.exists() or study.recordings.exists(),
    }
    return render(request, "classifiers/list.html", context)


@require_GET
@study_view()
def run_detail(request: HttpRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_of(study), pk=run_id)
    runs_request_refresh(study)
    others = runs_of(study).filter(classifier=run.classifier_id).exclude(pk=run.pk).order_by("-id")
    return render(request, "classifiers/run.html", {"study": study, "run": run, "others": others})


@require_GET
@study_view()
def run_comparison(request: HttpRequest, study: Study, run_id: int, other_id: int) -> HttpResponse:
    first, second = (get_object_or_404(runs_of(study), pk=pk) for pk in (run_id, other_id))
    runs_request_refresh(study)
    context: dict[str, Any] = {"study": study, "first": first, "second": second}
    try:
        comparison = compare_runs(study, first, second)
    except InputError as error:
        return render(request, "classifiers/comparison.html", context | {"problem": str(error)})
    if comparison:
        context |= {
            "comparison": comparison,
            "sides": [("First", first, comparison.first), ("Second", second, comparison.second)],
            "page": Paginator(comparison.changed.all(), CHANGES_A_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "classifiers/comparison.html", context)


@require_POST
@study_view()
def run_make_count(request: HttpRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_of(study), pk=run_id)
    run_choose(run)
    messages.success(request, f"This run of {run.classifier.name} counts now.")
    return redirect("run", study.pk, run.pk)


@require_POST
@study_view()
def run_remove(request: HttpRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_of(study), pk=run_id)
    name = run.classifier.name
    run_delete(run, by=acting_user(request))
    messages.success(request, f"Deleted a run of {name}.")
    return redirect("classifiers", study.pk)
