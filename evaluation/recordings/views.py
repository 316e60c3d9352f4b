from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from annotation.access import study_view
from annotation.models import Study
from evaluation.recordings.export import eaf_download
from evaluation.recordings.suggestions import suggestions_for


@require_safe
@study_view()
def suggestions(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    return JsonResponse(suggestions_for(get_object_or_404(study.recordings, pk=recording_id)))


@require_safe
@study_view()
def eaf_export(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    return eaf_download(get_object_or_404(study.recordings, pk=recording_id))
