"""The endpoints of the subject's page. They speak as the coder's do, so that both pages share one outbox."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_POST, require_safe

from annotation.coding.views import bearer_token, coder_endpoint, json_body
from annotation.self_report.rating import signed_video, subject_consent, subject_sync, subject_with
from annotation.self_report.subjects import subject_erase
from foundation.storage import file_response

# A browser asks for all the rest of a video at once. In pieces, a revoked link stops it within one.
VIDEO_PIECE_BYTES = 2 << 20


@coder_endpoint
@require_POST
def join(request: HttpRequest, code: str) -> HttpResponse:
    body = json_body(request)
    subject_consent(body.get("token"), consent=body.get("consent"), version=body.get("version"))
    return JsonResponse({"token": body["token"]}, status=201)


@coder_endpoint
@require_POST
def sync(request: HttpRequest) -> HttpResponse:
    return JsonResponse(subject_sync(bearer_token(request), json_body(request).get("events")))


@coder_endpoint
@require_POST
def withdraw(request: HttpRequest) -> HttpResponse:
    subject_erase(subject_with(bearer_token(request)))
    return JsonResponse({})


@coder_endpoint
@require_safe
def video(request: HttpRequest, signature: str) -> HttpResponseBase:
    return file_response(request, signed_video(signature), "video/mp4", longest_range=VIDEO_PIECE_BYTES)
