"""The coder's page and its endpoints. They use no cookie or session, so there is no request to forge."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from annotation.coding.check_clip import COUNTS, check_clip
from annotation.coding.events import EventError, read_events
from annotation.coding.joining import TooManyJoinsError, coder_join, coder_resume, coder_withdraw
from annotation.coding.page import round_response
from annotation.coding.services import AwayError, UnknownCoderError, coder_sync, trial_video
from annotation.coding.steps import practice_video, step_pass
from annotation.models import Round
from annotation.self_report.page import subject_response
from foundation.errors import InputError
from foundation.storage import file_response

View = Callable[..., HttpResponseBase]


def coder_endpoint(view: View) -> View:
    @wraps(view)
    def translated(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except UnknownCoderError:
            reply = {"detail": "This coder is unknown. Follow the study's link again.", "unknown_coder": True}
            return JsonResponse(reply, status=401, headers={"WWW-Authenticate": "Bearer"})
        except AwayError:
            return JsonResponse({"detail": "This address has expired. Sync, then ask again."}, status=409)
        except Http404:
            return JsonResponse({"detail": "There is nothing for you at this address now."}, status=404)
        except TooManyJoinsError as error:
            return JsonResponse({"detail": str(error)}, status=429, headers={"Retry-After": "60"})
        except EventError as error:
            return JsonResponse({"detail": str(error), "event": error.index}, status=400)
        except InputError as error:
            return JsonResponse({"detail": str(error)}, status=400)

    return login_not_required(csrf_exempt(translated))


@login_not_required
@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    round_ = _round_with(code)
    if round_ is None:
        return render(request, "coding/unknown.html", status=404)
    return (subject_response if round_.is_self_annotation else round_response)(request, round_)


@coder_endpoint
@require_POST
def join(request: HttpRequest, code: str) -> HttpResponse:
    round_, body = _round_or_404(code), json_body(request)
    token = coder_join(
        round_,
        consent=body.get("consent", ""),
        version=body.get("version"),
        token=body.get("token"),
        participant_id=body.get("participant_id"),
    )
    return JsonResponse({"token": token}, status=201)


@coder_endpoint
@require_POST
def resume(request: HttpRequest, code: str) -> HttpResponse:
    round_, body = _round_or_404(code), json_body(request)
    return JsonResponse({"token": coder_resume(round_, secret=body.get("secret"), token=body.get("token"))})


@coder_endpoint
@require_POST
def step(request: HttpRequest) -> HttpResponse:
    body = json_body(request)
    return JsonResponse(step_pass(bearer_token(request), body.get("step"), body))


@coder_endpoint
@require_POST
def withdraw(request: HttpRequest) -> HttpResponse:
    coder_withdraw(bearer_token(request))
    return JsonResponse({})


@coder_endpoint
@require_POST
def sync(request: HttpRequest) -> HttpResponse:
    return JsonResponse(vars(coder_sync(bearer_token(request), read_events(json_body(request).get("events")))))


@coder_endpoint
@require_safe
def video(request: HttpRequest, number: int) -> HttpResponseBase:
    return file_response(request, trial_video(bearer_token(request), number) or "", "video/mp4")


@coder_endpoint
@require_safe
def practice(request: HttpRequest, number: int) -> HttpResponseBase:
    return file_response(request, practice_video(bearer_token(request), number) or "", "video/mp4")


@coder_endpoint
@require_safe
def check(request: HttpRequest, squares: int, beeps: int) -> HttpResponse:
    if squares not in COUNTS or beeps not in (0, *COUNTS):
        raise Http404
    return HttpResponse(check_clip(squares, beeps), content_type="video/mp4")


def _round_or_404(code: str) -> Round:
    if (round_ := _round_with(code)) and not round_.is_self_annotation:
        return round_
    raise Http404


def _round_with(code: str) -> Round | None:
    return Round.objects.exclude(state=Round.State.IMPORTED).filter(code=code).first()


def bearer_token(request: HttpRequest) -> str:
    return str(request.META.get("HTTP_AUTHORIZATION", "")).removeprefix("Bearer ")


def json_body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError("Send a JSON object.")
    return body
