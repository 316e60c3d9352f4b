"""Renders the subject's page, which is the coder's page with another task in it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.coding.services import UnknownCoderError
from annotation.models import Round
from annotation.rounds.page_words import PAGE_WORDS
from annotation.self_report.protocol import SelfProtocol
from annotation.self_report.rating import MAX_NOTE_LENGTH, subject_with

WORDS = PAGE_WORDS | {
    "title": "Your recording",
    "count": "Part {number} of {total}",
    "withdraw_text": (
        "Your ratings, what you wrote and your consent are erased for good, and your link stops working. The recording "
        "itself stays: ask the researcher to delete it. To stop but leave your answers, just close this page."
    ),
    "unknown_discard": "Discard them",
}
NOTICES = ("connecting", "closed", "declined", "withdrawn")


def subject_response(request: HttpRequest, round_: Round) -> HttpResponse:
    protocol = SelfProtocol(**round_.protocol)
    settings = {
        "endpoints": "/api/self-annotation",
        "code": round_.code,
        "open": round_.state == Round.State.OPEN,
        "consent": protocol.consent,
        "version": protocol.version,
        "words": WORDS,
    }
    context = {
        "protocol": protocol,
        "words": WORDS,
        "notices": [(name, WORDS[f"{name}_title"], WORDS[f"{name}_text"]) for name in NOTICES],
        "max_text_length": MAX_NOTE_LENGTH,
        "simulated": round_.study.simulated,
        "settings": settings | _arrival(round_, request.GET.get("invitation")),
    }
    return render(request, "self_report/page.html", context)


def _arrival(round_: Round, secret: str | None) -> dict[str, Any]:
    try:
        subject = subject_with(secret)
    except UnknownCoderError:
        subject = None
    if subject is None or subject.round != round_:
        return {"identity": "/refused", "problem": "invitation_needed"}
    return {"identity": f"subject/{subject.pk}", "invitation": secret, "joined": bool(subject.consented_at)}
