"""The coder's page and its endpoints. They use no cookie or session, so there is no request to forge."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from annotation.coding.events import MAX_OTHER_TEXT_LENGTH, EventError, read_events
from annotation.coding.services import UnknownCoderError, coder_join, coder_sync, trial_video
from annotation.models import Round
from annotation.protocol import Protocol
from foundation.errors import InputError
from foundation.storage import file_response

View = Callable[..., HttpResponseBase]
MAX_SCALE_BUTTONS = 11  # a longer scale takes a typed number
PAGE_SETTINGS = (
    *("consent", "escape", "quota", "clips_per_coder", "break_every"),
    *("sound", "fixation_ms", "early_answers", "play_once", "other_text"),
)


def coder_endpoint(view: View) -> View:
    @wraps(view)
    def translated(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except UnknownCoderError:
            reply = {"detail": "This coder is unknown. Follow the study's link again.", "unknown_coder": True}
            return JsonResponse(reply, status=401, headers={"WWW-Authenticate": "Bearer"})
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
    protocol = Protocol.from_json(round_.protocol)
    scales = [
        (scale, range(scale.low, scale.high + 1) if scale.high - scale.low < MAX_SCALE_BUTTONS else None)
        for scale in protocol.scales
    ]
    settings = {name: getattr(protocol, name) for name in PAGE_SETTINGS}
    context = {
        "protocol": protocol,
        "scales": scales,
        "simulated": round_.study.simulated,
        "max_text_length": MAX_OTHER_TEXT_LENGTH,
        "settings": settings | {"code": code, "open": round_.state == Round.State.OPEN},
    }
    return render(request, "coding/page.html", context)


@coder_endpoint
@require_POST
def join(request: HttpRequest, code: str) -> HttpResponse:
    round_ = _round_with(code)
    if round_ is None:
        return JsonResponse({"detail": "This link leads to no study."}, status=404)
    return JsonResponse({"token": coder_join(round_, consent=_body(request).get("consent", ""))}, status=201)


@coder_endpoint
@require_POST
def sync(request: HttpRequest) -> HttpResponse:
    return JsonResponse(vars(coder_sync(_token(request), read_events(_body(request).get("events")))))


@coder_endpoint
@require_safe
def video(request: HttpRequest, number: int) -> HttpResponseBase:
    name = trial_video(_token(request), number)
    if not name:
        return JsonResponse({"detail": "This trial has no video for you now."}, status=404)
    return file_response(request, name, "video/mp4")


def _round_with(code: str) -> Round | None:
    return Round.objects.exclude(state=Round.State.IMPORTED).filter(code=code).first()


def _token(request: HttpRequest) -> str:
    return str(request.META.get("HTTP_AUTHORIZATION", "")).removeprefix("Bearer ")


def _body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError("Send a JSON object.")
    return body
