from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import study_view
from annotation.models import Recording, Study
from annotation.recordings import services
from annotation.recordings.uploads import KEPT_FOR, MAX_BYTES, upload_remove
from foundation.accounts.acting import acting_user
from foundation.files import GB
from foundation.forms import refusals_on, refusals_shown
from foundation.storage import file_response

PAGE_SIZE = 50
MEDIA_TYPES = {
    "video": "video/mp4",
    "screen_video": "video/mp4",
    "poster": "image/jpeg",
    "frame_times": "application/octet-stream",
}
LIMITS = {"max_gb": MAX_BYTES // GB, "kept_days": KEPT_FOR.days}


class RecordingForm(forms.Form):
    subject = forms.CharField(max_length=200, required=False)
    task = forms.CharField(max_length=200, required=False)

    def __init__(self, request: HttpRequest, recording: Recording) -> None:
        super().__init__(request.POST or None, initial=vars(recording))
        if recording.screen_video:
            self.fields["screen_offset_s"] = forms.FloatField(
                label="Second video's offset, in seconds",
                help_text="Its time at the recording's first frame. Negative if it began later.",
            )


@require_safe
@study_view()
def recording_list(request: HttpRequest, study: Study) -> HttpResponse:
    recordings = study.recordings.annotate(clip_count=Count("clips")).order_by("name")
    context = {
        "study": study,
        "page": Paginator(recordings, PAGE_SIZE).get_page(request.GET.get("page")),
        "uploads": study.recording_uploads.select_related("job").order_by("id"),
    }
    return render(request, "recordings/list.html", context | LIMITS)


@study_view()
def recording_detail(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    recording = get_object_or_404(study.recordings, pk=recording_id)
    form = RecordingForm(request, recording)
    if form.is_valid():
        with refusals_on(form):
            services.recording_update(recording, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("recording", study.pk, recording.pk)
    context = {
        "study": study,
        "recording": recording,
        "form": form,
        "uploads": recording.uploads.select_related("job").order_by("id"),
        "work": services.work_on(recording),
    }
    return render(request, "recordings/detail.html", context | LIMITS)


@require_POST
@study_view()
def recording_remove(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    recording = get_object_or_404(study.recordings, pk=recording_id)
    with refusals_shown(request):
        services.recording_delete(
            recording, confirmed_name=request.POST.get("confirmed_name", ""), by=acting_user(request)
        )
        messages.success(request, f"“{recording.name}” is deleted.")
        return redirect("recordings", study.pk)
    return redirect("recording", study.pk, recording_id)


@require_POST
@study_view()
def screen_remove(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    services.screen_delete(get_object_or_404(study.recordings, pk=recording_id), by=acting_user(request))
    messages.success(request, "The second video is deleted.")
    return redirect("recording", study.pk, recording_id)


@require_POST
@study_view()
def upload_drop(request: HttpRequest, study: Study, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(study.recording_uploads, pk=upload_id)
    upload_remove(upload)
    return (
        redirect("recording", study.pk, upload.recording_id)
        if upload.recording_id
        else redirect("recordings", study.pk)
    )


@require_safe
@study_view()
def recording_media(request: HttpRequest, study: Study, recording_id: int, kind: str) -> HttpResponseBase:
    return media_response(request, get_object_or_404(study.recordings, pk=recording_id), kind)


@require_safe
@study_view()
def thumbnail_sheet(request: HttpRequest, study: Study, recording_id: int, sheet: int) -> HttpResponseBase:
    sheets = get_object_or_404(study.recordings, pk=recording_id).thumbnails.get("sheets", [])
    if sheet >= len(sheets):
        raise Http404
    return file_response(request, sheets[sheet], "image/jpeg")


def media_response(request: HttpRequest, recording: Recording, kind: str) -> HttpResponseBase:
    return file_response(request, getattr(recording, kind), MEDIA_TYPES[kind])
