"""What a coder does during the trials: exchange events for trials, and fetch a trial's video."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone

from annotation.coding import sql
from annotation.coding.desk import Desk
from annotation.coding.events import Event, EventError
from annotation.coding.places import HOLD, holds_expire
from annotation.coding.seats import seat_retake
from annotation.models import Coder, FormerToken, Round, Trial
from foundation.errors import InputError
from foundation.group_commit import short_transaction
from foundation.secrets import digest


class UnknownCoderError(Exception):
    pass


class AwayError(Exception):
    """The coder's right to videos has run out. A sync renews it, for the clips that are still theirs."""


@dataclass(frozen=True)
class Status:
    """All that a coder's browser learns. It names no clip."""

    state: str  # coding, wait, done, full, closed, stopped or moved
    answered: int
    total: int  # at most
    trials: list[dict[str, int]]
    viewing: str | None  # granted, spent or gone, in reply to a `view` event
    label_order: list[str]
    steps_done: list[str]
    hand_back: dict[str, str] | None  # the code and the address, once no more clips will come


def coder_with(token: str, *, lock: bool = False) -> Coder:
    coders = Coder.objects.select_for_update(no_key=True) if lock else Coder.objects.all()
    coder = coders.filter(token_digest=digest(token)).first()
    if coder is None:
        raise UnknownCoderError
    return coder


def coder_sync(token: str, events: Sequence[Event] = ()) -> Status:
    """Apply the events, renew the coder's holds and top them up. It returns only after all that is committed."""
    try:
        desk, status = _exchange(token, events)
    except UnknownCoderError:
        return _hand_in(token, events)
    if desk.wanted and desk.protocol.quota and holds_expire(desk.coder.round_id):
        status = replace(_exchange(token, ())[1], viewing=status.viewing)
    return status


def trial_video(token: str, number: int) -> str | None:
    """The stored file that this coder may fetch for this trial now, if any."""
    trials = Trial.objects.filter(
        coder__token_digest=digest(token),
        coder__withdrawn_at=None,
        number=number,
        holding=True,
        round__state=Round.State.OPEN,
    )
    for state, seen_at, protocol, video, silent in trials.values_list(
        "state", "coder__seen_at", "round__protocol", "clip__video", "clip__silent_video"
    ):
        if state == Trial.State.UNSEEN or not protocol["play_once"]:
            check_present(seen_at)
            return video if protocol["sound"] else silent
    return None


def check_present(seen_at: datetime | None) -> None:
    """Videos expire with the holds, even where nobody else has come for the clips."""
    if seen_at is None or seen_at < timezone.now() - HOLD:
        raise AwayError


@short_transaction
def _exchange(token: str, events: Sequence[Event]) -> tuple[Desk, Status]:
    coder = sql.lock_coder(digest(token))
    if coder is None:
        raise UnknownCoderError
    if coder.lapsed and not coder.excluded:
        coder.lapsed = not seat_retake(coder.round_id, coder.id)
    desk = Desk(coder)
    _apply(desk, enumerate(events))
    desk.refill()
    state = desk.state()
    sql.save_coder(coder, state)
    trials = [
        {"number": trial.number, "attempt": trial.failures, "viewed": trial.state == Trial.State.VIEWED}
        for trial in desk.held
    ]
    answered, total = coder.answered + coder.known_answered, desk.total + len(coder.protocol.known_answers)
    hand_back = _hand_back(coder, state)
    return desk, Status(state, answered, total, trials, desk.viewing, coder.label_order, coder.steps_done, hand_back)


@short_transaction
def _hand_in(token: str, events: Sequence[Event]) -> Status:
    """Take the unsent answers of a browser that the coder has left. It is shown nothing more."""
    former = FormerToken.objects.filter(digest=digest(token)).select_related("coder").first()
    coder = sql.lock_coder(former.coder.token_digest or "") if former else None
    if former is None or coder is None:
        raise UnknownCoderError
    owed = [(index, one) for index, one in enumerate(events) if one.kind == "answer" and one.trial <= former.dealt]
    _apply(Desk(coder), owed)
    Coder.objects.filter(pk=coder.id).update(answered=coder.answered, known_answered=coder.known_answered)
    return Status("moved", 0, 0, [], "gone", [], [], {"code": "", "url": ""})


def _apply(desk: Desk, numbered: Iterable[tuple[int, Event]]) -> None:
    for index, event in numbered:
        try:
            desk.apply(event)
        except InputError as error:
            raise EventError(str(error), index) from error


def _hand_back(coder: sql.CoderRow, state: str) -> dict[str, str] | None:
    if state in ("coding", "wait"):
        return None
    return coder.recruitment.hand_back(coder.participant_id, complete=state == "done" and coder.answered > 0)
