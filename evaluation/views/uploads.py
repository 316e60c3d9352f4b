"""Sending outputs, and the page that shows what was understood of them before they count."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import study_view
from annotation.models import Study
from evaluation.models import OutputUpload
from evaluation.services.uploads import outputs_upload, upload_change, upload_confirm, upload_discard
from evaluation.vendors.presets import PRESETS
from evaluation.views.upload_form import UploadForm
from foundation.accounts.acting import acting_user
from foundation.forms import refusals_shown
from foundation.uploads import named_files, refuses_as_json

State = OutputUpload.State


@require_POST
@study_view()
@refuses_as_json
def upload_batch(request: HttpRequest, study: Study) -> HttpResponse:
    begun = request.POST.get("upload", "")
    upload = outputs_upload(
        study,
        named_files(request),
        user=acting_user(request),
        classifier=request.POST.get("classifier", "").strip(),
        upload=get_object_or_404(study.output_uploads, pk=begun) if begun.isdecimal() else None,
        last="last" in request.POST,
    )
    return JsonResponse({"carry": {"upload": upload.pk}, "next": reverse("outputs-review", args=[study.pk, upload.pk])})


@require_http_methods(["GET", "POST"])
@study_view()
def upload_review(request: HttpRequest, study: Study, upload_id: int) -> HttpResponse:
    uploads = study.output_uploads.defer("files").select_related("job").exclude(state=State.RECEIVING)
    upload = get_object_or_404(uploads, pk=upload_id)
    reading = upload.state == State.READING and not upload.stalled
    context = {"study": study, "upload": upload, "reading": reading}
    if "HX-Request" in request.headers:
        return render(request, "classifiers/reading.html", context) if reading else HttpResponseClientRefresh()
    has_runs = upload.state == State.READ
    if has_runs and request.method == "GET" and "change" not in request.GET:
        return redirect("classifiers", study.pk)
    summaries = [run.summary for run in upload.runs.order_by("id")] if has_runs else upload.understood
    form = UploadForm(request.POST if request.method == "POST" else None, upload, summaries)
    with refusals_shown(request):
        if "discard" in request.POST:
            upload_discard(upload)
            return redirect("classifiers", study.pk)
        if form.is_valid():
            return redirect("outputs-review", study.pk, _act(request, upload, form).pk)
    existing = {name.casefold() for name in study.classifiers.values_list("name", flat=True)}
    context |= {
        "form": form,
        "summaries": [summary | {"replaces": summary["name"].casefold() in existing} for summary in summaries],
        "preset": PRESETS.get(upload.preset),
    }
    return render(request, "classifiers/upload.html", context)


def _act(request: HttpRequest, upload: OutputUpload, form: UploadForm) -> OutputUpload:
    choices = form.choices()
    if "confirm" in request.POST:
        if choices == upload.choices:
            upload_confirm(upload)
            return upload
        messages.info(request, "You changed how the files are read. Check the result, then confirm.")
    return upload_change(upload, user=acting_user(request), **choices)
