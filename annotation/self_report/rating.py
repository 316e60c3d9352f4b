"""What a subject does: consent, watch, rate and withdraw. Their token is their invitation's secret."""

from typing import Any

from django.core import signing
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.coding.events import MAX_EVENTS, EventError
from annotation.coding.joining import TOKEN
from annotation.coding.seats import round_lock
from annotation.coding.services import UnknownCoderError
from annotation.models import Recording, Round, SelfReport, Subject
from annotation.rounds.page_words import PAGE_WORDS
from annotation.self_report.protocol import MAX_INTERVAL_S, SelfProtocol
from foundation.errors import InputError
from foundation.group_commit import short_transaction

MAX_NOTE_LENGTH = 2_000
ADDRESS_LIFE_S = MAX_INTERVAL_S + 300
_SALT = "self-annotation-video"


def subject_with(token: Any) -> Subject:
    subjects = Subject.objects.select_related("round")
    if (
        isinstance(token, str)
        and TOKEN.fullmatch(token)
        and (found := subjects.filter(invitation__secret=token).first())
    ):
        return found
    raise UnknownCoderError


def own_recordings(subject: Subject) -> QuerySet[Recording]:
    """One that has since been put down to another subject is no longer theirs to see."""
    return subject.recordings.filter(subject=subject.name).order_by("name")


@short_transaction
def subject_consent(token: Any, *, consent: Any, version: Any) -> None:
    subject = _locked_subject(token)
    protocol = SelfProtocol(**subject.round.protocol)
    if subject.round.state != Round.State.OPEN:
        raise InputError(PAGE_WORDS["closed_title"])
    if (consent, version) != (protocol.consent, protocol.version):
        raise InputError(PAGE_WORDS["protocol_changed"])
    Subject.objects.filter(pk=subject.pk, consented_at=None).update(consent_text=consent, consented_at=timezone.now())


@short_transaction
def subject_sync(token: str, events: Any) -> dict[str, Any]:
    """Store the answers, all or none, and say what is left. An interval's first answer stands.

    A closed round still takes answers that were on their way.
    """
    subject = _locked_subject(token)
    if not subject.consented_at:
        raise UnknownCoderError
    if not isinstance(events, list) or len(events) > MAX_EVENTS:
        raise InputError(f"Send `events` as a list of at most {MAX_EVENTS}.")
    protocol = SelfProtocol(**subject.round.protocol)
    recordings = list(own_recordings(subject))
    intervals = {
        f"{recording.pk}:{number}": {"recording": recording.pk, "interval": number, "begin_s": begin, "end_s": end}
        for recording in recordings
        for number, begin, end in protocol.intervals(recording.duration_s)
    }
    answers = [_answer(subject, protocol, intervals, event, index) for index, event in enumerate(events)]
    SelfReport.objects.bulk_create(answers, ignore_conflicts=True)
    done = {f"{pk}:{number}" for pk, number in subject.self_reports.values_list("recording", "interval")}
    left = [{"number": key, **interval} for key, interval in intervals.items() if key not in done]
    state = "done" if done and not left else "rating" if left and subject.round.state == Round.State.OPEN else "closed"
    return {
        "state": state,
        "version": protocol.version,
        "total": len(intervals),
        "trials": left if state == "rating" else [],
        "recordings": {one.pk: _playing(subject, one) for one in recordings if state == "rating"},
    }


def signed_video(signature: str) -> str:
    """The name in storage, or nothing. The signature only says who asks: their right is checked at every request."""
    try:
        invitation, recording, field = signing.loads(signature, salt=_SALT, max_age=ADDRESS_LIFE_S)
    except signing.BadSignature:
        return ""
    allowed = Subject.objects.filter(invitation=invitation, round__state=Round.State.OPEN, consented_at__isnull=False)
    subject = allowed.first()
    return (subject and own_recordings(subject).filter(pk=recording).values_list(field, flat=True).first()) or ""


def _locked_subject(token: Any) -> Subject:
    round_lock(subject_with(token).round_id)
    return subject_with(token)  # the link or the settings may have changed during the wait


def _playing(subject: Subject, recording: Recording) -> dict[str, Any]:
    def address(field: str) -> str:
        return reverse("self-video", args=[signing.dumps([subject.invitation_id, recording.pk, field], salt=_SALT)])

    screen = address("screen_video") if recording.screen_video else None
    return {"video": address("video"), "screen": screen, "screen_offset_s": recording.screen_offset_s}


def _answer(subject: Subject, protocol: SelfProtocol, intervals: dict[str, Any], event: Any, index: int) -> SelfReport:
    def refusal(message: str) -> EventError:
        return EventError(message, index)

    if not isinstance(event, dict) or not isinstance(event.get("trial"), str) or event["trial"] not in intervals:
        raise refusal("That is no interval of your recordings.")
    if event.get("version") != protocol.version:
        raise refusal(PAGE_WORDS["protocol_changed"])
    ratings, text = event.get("ratings"), event.get("text", "")
    if not isinstance(ratings, dict) or ratings.keys() != set(protocol.emotions):
        raise refusal(f"Rate each of these: {', '.join(protocol.emotions)}.")
    if any(type(rating) is not int or rating not in protocol.points for rating in ratings.values()):
        raise refusal(f"A rating is a whole number from {protocol.low} to {protocol.high}.")
    if not isinstance(text, str) or len(text) > MAX_NOTE_LENGTH:
        raise refusal(f"Write at most {MAX_NOTE_LENGTH:,} characters.")
    text = text.replace("\0", "").encode(errors="replace").decode().strip()  # a stray character must not cost ratings
    place = intervals[event["trial"]]
    return SelfReport(
        subject=subject, recording_id=place["recording"], interval=place["interval"], ratings=ratings, text=text
    )
