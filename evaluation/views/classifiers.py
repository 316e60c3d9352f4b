from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from annotation.access import study_view
from annotation.models import Study
from evaluation.figures.theme import classifier_colour
from evaluation.models import OutputUpload
from evaluation.selectors import runs_of
from evaluation.services.runs import run_delete, runs_request_refresh
from evaluation.services.uploads import outputs_upload, upload_discard, upload_state_scale
from foundation.errors import InputError
from foundation.uploads import named_files, refuses_as_json

OUTCOMES_SHOWN_FOR = timedelta(minutes=1)
SCALE_HINTS = {
    "probability": "From 0 to 1",
    "percent": "From 0 to 100",
    "log10-odds": "Evidence around 0, as from FACET",
}


@require_GET
@study_view()
def classifier_list(request: HttpRequest, study: Study) -> HttpResponse:
    runs_request_refresh(study)
    runs = runs_of(study).order_by("classifier__name", "-upload")
    uploads = study.output_uploads.defer("files").order_by("-id")
    just_read = uploads.filter(
        state__in=[OutputUpload.State.READ, OutputUpload.State.UNCHANGED],
        job__finished_at__gt=timezone.now() - OUTCOMES_SHOWN_FOR,
    )
    context = {
        "study": study,
        "runs": [(run, classifier_colour(run.classifier.colour_slot)) for run in runs],
        "questions": uploads.filter(state=OutputUpload.State.NEEDS_SCALE),
        "outcome": just_read.values_list("job__outcome", flat=True).first(),
        "scales": SCALE_HINTS,
        "has_clips": study.clips.exists(),
    }
    return render(request, "classifiers/list.html", context)


@require_POST
@study_view()
@refuses_as_json
def upload_batch(request: HttpRequest, study: Study) -> HttpResponse:
    begun = request.POST.get("upload", "")
    upload = outputs_upload(
        study,
        named_files(request),
        classifier=request.POST.get("classifier", "").strip(),
        upload=get_object_or_404(study.output_uploads, pk=begun) if begun.isdecimal() else None,
        last="last" in request.POST,
    )
    return JsonResponse({"carry": {"upload": upload.pk}, "next": reverse("classifiers", args=[study.pk])})


@require_POST
@study_view()
def upload_answer(request: HttpRequest, study: Study, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(study.output_uploads, pk=upload_id)
    try:
        if "discard" in request.POST:
            upload_discard(upload)
        else:
            upload_state_scale(upload, request.POST.get("scale", ""))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("classifiers", study.pk)


@require_GET
@study_view()
def run_detail(request: HttpRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_of(study), pk=run_id)
    runs_request_refresh(study)
    warnings = [warning.removeprefix(f"{run.summary['name']}: ") for warning in run.summary["warnings"]]
    context = {"study": study, "run": run, "warnings": warnings, "mapping": sorted(run.summary["label_map"].items())}
    return render(request, "classifiers/run.html", context)


@require_POST
@study_view()
def run_remove(request: HttpRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_of(study), pk=run_id)
    name = run.classifier.name
    run_delete(run)
    messages.success(request, f"Deleted a run of {name}.")
    return redirect("classifiers", study.pk)
