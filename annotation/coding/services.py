"""All that a coder can do: join a round, exchange events for trials, and fetch a trial's video."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils import timezone

from annotation.coding import sql
from annotation.coding.desk import Desk
from annotation.coding.events import Event, EventError
from annotation.coding.places import holds_expire
from annotation.models import Coder, Round, Trial
from annotation.protocol import Protocol
from foundation.errors import InputError
from foundation.secrets import digest, new_secret


class UnknownCoderError(Exception):
    pass


@dataclass(frozen=True)
class Status:
    """All that a coder's browser learns. It names no clip."""

    state: str  # coding, wait, done, closed or stopped
    answered: int
    total: int  # at most
    trials: list[dict[str, int]]
    viewing: str | None  # granted, spent or gone, in reply to a `view` event
    label_order: list[str]


def coder_join(round_: Round, *, consent: str) -> str:
    """Store a new coder with the consent text that they agreed to, and return their token."""
    if round_.state != Round.State.OPEN:
        raise InputError("This study is not open.")
    protocol = Protocol.from_json(round_.protocol)
    if consent != protocol.consent:
        raise InputError("The consent text has changed. Reload the page and read it again.")
    holds_expire(round_.pk)
    token, now = new_secret(), timezone.now()
    Coder.objects.create(
        study_id=round_.study_id,
        round=round_,
        name=f"coder-{secrets.token_hex(5)}",
        token_digest=digest(token),
        consent_text=consent,
        consented_at=now,
        seen_at=now,
        label_order=_shuffled_labels(protocol) if protocol.shuffle_labels else [],
    )
    return token


def coder_sync(token: str, events: Sequence[Event] = ()) -> Status:
    """Apply the events, renew the coder's holds and top them up. It returns only after all that is committed."""
    desk, status = _exchange(token, events)
    if desk.wanted and desk.protocol.quota and holds_expire(desk.coder.round_id):
        status = replace(_exchange(token, ())[1], viewing=status.viewing)
    return status


def trial_video(token: str, number: int) -> str | None:
    """The stored file that this coder may fetch for this trial now, if any."""
    trials = Trial.objects.filter(
        coder__token_digest=digest(token), number=number, holding=True, round__state=Round.State.OPEN
    )
    for state, protocol, video, silent in trials.values_list(
        "state", "round__protocol", "clip__video", "clip__silent_video"
    ):
        if state == Trial.State.UNSEEN or not protocol["play_once"]:
            return video if protocol["sound"] else silent
    return None


@sql.turn()
def _exchange(token: str, events: Sequence[Event]) -> tuple[Desk, Status]:
    coder = sql.lock_coder(digest(token))
    if coder is None:
        raise UnknownCoderError
    desk = Desk(coder)
    for index, event in enumerate(events):
        try:
            desk.apply(event)
        except InputError as error:
            raise EventError(str(error), index) from error
    desk.refill()
    state = desk.state()
    sql.save_coder(coder, state)
    trials = [
        {"number": trial.number, "attempt": trial.failures, "viewed": trial.state == Trial.State.VIEWED}
        for trial in desk.held
    ]
    return desk, Status(state, coder.answered, desk.total, trials, desk.viewing, coder.label_order)


def _shuffled_labels(protocol: Protocol) -> list[str]:
    """The escape label stays last."""
    names = random.sample(protocol.label_names, len(protocol.labels))
    return sorted(names, key=lambda name: name == protocol.escape)
