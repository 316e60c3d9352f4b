"""Renders the coder's page: for a round and the link that led to it, or as a preview of any protocol."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.coding.check_clip import COUNTS
from annotation.coding.events import MAX_OTHER_TEXT_LENGTH
from annotation.coding.joining import TOKEN, entry_problem
from annotation.models import Round
from annotation.rounds.protocol import Protocol
from annotation.rounds.recruitment import Recruitment
from foundation.middleware import CONTENT_SECURITY_POLICY
from foundation.secrets import digest

MAX_SCALE_BUTTONS = 11  # a longer scale takes a typed number
PAGE_SETTINGS = (
    *("consent", "version", "escape", "quota", "clips_per_coder", "break_every"),
    *("sound", "fixation_ms", "early_answers", "play_once", "other_text"),
)
PAUSES = ("practice", "practised", "break", "ready")  # screens with a button
NOTICES = ("connecting", "wait", "full", "closed", "stopped", "moved", "declined", "withdrawn")


def round_response(request: HttpRequest, round_: Round) -> HttpResponse:
    """It stores nothing, so a mail scanner that follows a link uses nothing up."""
    settings = {"code": round_.code, "open": round_.state == Round.State.OPEN, **_arrival(request, round_)}
    return _render(request, Protocol.from_json(round_.protocol), settings, simulated=round_.study.simulated)


def preview_response(request: HttpRequest, protocol: Protocol) -> HttpResponse:
    """The real page with a menu of its screens, for a frame on this site. It sends no request and shows no clip."""
    response = _render(request, protocol, {}, preview=True)
    policy = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
    response["Content-Security-Policy"], response["X-Frame-Options"] = policy, "SAMEORIGIN"
    return response


def _arrival(request: HttpRequest, round_: Round) -> dict[str, Any]:
    """What the link says of who is coming. The browser keeps a separate token and outbox for each `identity`."""
    parameter = Recruitment(**round_.recruitment).parameter
    if (secret := request.GET.get("invitation")) is not None:
        invitation = round_.invitations.filter(secret=secret).first() if TOKEN.fullmatch(secret) else None
        if not invitation or (invitation.coder and invitation.coder.token_digest != digest(secret)):
            return {"identity": "/refused", "problem": "invitation_needed"}
        return {"identity": f"/invitation/{invitation.pk}", "invitation": secret, "joined": bool(invitation.coder)}
    if (secret := request.GET.get("resume")) is not None:
        coder = round_.coders.filter(resume_digest=digest(secret)).first()
        if not coder:
            return {"identity": "/refused", "problem": "resume_used"}
        identity = coder.participant_id if parameter else ""
        query = f"?{urlencode({parameter: identity})}" if identity else ""
        return {"identity": identity, "resume": secret, "home": request.path + query}
    # Of several values a real id wins, as when a service appends one to a link that has a placeholder.
    given = [text.strip() for text in request.GET.getlist(parameter)] if parameter else []
    identity = max(given, key=Recruitment(**round_.recruitment).is_id, default="")
    return {"identity": identity, "problem": entry_problem(round_, identity)}


def _render(request: HttpRequest, protocol: Protocol, settings: dict[str, Any], **more: bool) -> HttpResponse:
    words = protocol.page_words
    scales = [
        (scale, range(scale.low, scale.high + 1) if scale.high - scale.low < MAX_SCALE_BUTTONS else None)
        for scale in protocol.scales
    ]
    shared = {name: getattr(protocol, name) for name in PAGE_SETTINGS}
    context = {
        "protocol": protocol,
        "words": words,
        "scales": scales,
        "word_groups": [line for line in protocol.word_list.splitlines() if line.strip()],
        "check_counts": COUNTS,
        "pauses": [(name, words[f"{name}_title"], words[f"{name}_text"]) for name in PAUSES],
        "notices": [(name, words[f"{name}_title"], words[f"{name}_text"]) for name in NOTICES],
        "max_text_length": MAX_OTHER_TEXT_LENGTH,
        "settings": shared | settings | {"words": words, "practice_count": len(protocol.practice)},
    }
    return render(request, "coding/page.html", context | more)
