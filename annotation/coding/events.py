"""What a coder's page reports, read and checked. Every event can be sent twice with the effect of once."""

import re
from dataclasses import dataclass
from typing import Any

from annotation.rounds.protocol import Protocol
from foundation.errors import InputError
from foundation.limits import UNSTORABLE

MAX_EVENTS = 50
MAX_OTHER_TEXT_LENGTH = 500
MAX_COUNT = 2**31 - 1
MAX_MS = 1e11
TIMES = ("decision_ms", "first_choice_ms", "clip_end_ms", "submit_ms", "hidden_ms")
COUNTS = ("replays", "dropped_frames", "stalls")
PAGE_FLAGS = ("hidden", "stalled", "dropped_frames", "late_start", "no_frame_clock", "clock_jump")
FAILURE_REASONS = ("load", "decode", "stall", "missed")
TICKET = re.compile(r"[\w-]{1,40}", re.ASCII)


class EventError(InputError):
    """One event was refused, so none of the request's was applied. The page drops it and sends the rest again."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


@dataclass(frozen=True)
class Event:
    kind: str  # view, unplayed, failure or answer
    trial: int
    ticket: str
    body: dict[str, Any]


def read_events(sent: Any) -> list[Event]:
    if not isinstance(sent, list) or len(sent) > MAX_EVENTS:
        raise InputError(f"Send `events`, a list of at most {MAX_EVENTS}.")
    for index, body in enumerate(sent):
        if not (
            isinstance(body, dict)
            and body.get("kind") in ("view", "unplayed", "failure", "answer")
            and _is_whole(body.get("trial"), 1, MAX_COUNT)
            and isinstance(body.get("ticket"), str)
            and TICKET.fullmatch(body["ticket"])
        ):
            raise EventError("An event needs a `kind`, a `trial` number and a `ticket`.", index)
    return [Event(body["kind"], body["trial"], body["ticket"], body) for body in sent]


def read_failure_reason(body: dict[str, Any]) -> str:
    if body.get("reason") not in FAILURE_REASONS:
        raise InputError(f"A failure's `reason` is one of: {', '.join(FAILURE_REASONS)}.")
    return str(body["reason"])


def read_choices(body: dict[str, Any], protocol: Protocol) -> dict[str, Any]:
    """An answer's choices as fields of `Judgement`. What the protocol does not ask is not taken."""
    label = body.get("label")
    if label not in protocol.label_names:
        raise InputError("Choose one of the labels.")
    secondary = (body.get("secondary_label") or "") if protocol.secondary_label else ""
    if secondary and (secondary == label or secondary not in protocol.label_names):
        raise InputError("The second label must be another of the labels.")
    mixed = body.get("mixed") if protocol.ask_mixed else None
    if protocol.ask_mixed and not isinstance(mixed, bool):
        raise InputError("Say whether you saw more than one emotion.")
    return {
        "label": label,
        "secondary_label": secondary,
        "other_text": _other_text(body, protocol) if protocol.escape and protocol.escape in (label, secondary) else "",
        "mixed": mixed,
        "ratings": _ratings(body.get("ratings"), protocol),
    }


def read_timing(body: dict[str, Any], *, reloaded: bool) -> dict[str, Any]:
    """An answer's timing as fields of `Judgement`. Faulty times never cost the answer: they are flagged."""
    timing = {name: body.get(name) if _is_time(body.get(name)) else None for name in TIMES}
    timing |= {name: body.get(name) if _is_whole(body.get(name), 0, MAX_COUNT) else None for name in COUNTS}
    sent_flags = body.get("flags")
    flags = [flag for flag in PAGE_FLAGS if isinstance(sent_flags, list) and flag in sent_flags]
    if reloaded:
        flags.append("reloaded")
    moments: list[Any] = [timing["first_choice_ms"], timing["decision_ms"], timing["submit_ms"]]
    if None in moments or moments != sorted(moments):
        flags.append("untimed")
    return timing | {"timing_flags": " ".join(flags)}


def _other_text(body: dict[str, Any], protocol: Protocol) -> str:
    if protocol.other_text == "off":
        return ""
    text = body.get("other_text") or ""
    if not isinstance(text, str) or len(text) > MAX_OTHER_TEXT_LENGTH:
        raise InputError(f"Describe the expression in at most {MAX_OTHER_TEXT_LENGTH} characters.")
    text = UNSTORABLE.sub("", text).strip()
    if not text and protocol.other_text == "required":
        raise InputError("Describe the expression in your own words.")
    return text


def _ratings(sent: Any, protocol: Protocol) -> dict[str, int]:
    for scale in protocol.scales:
        if not isinstance(sent, dict) or not _is_whole(sent.get(scale.name), scale.low, scale.high):
            raise InputError(f"Rate {scale.name} with a whole number from {scale.low} to {scale.high}.")
    return {scale.name: sent[scale.name] for scale in protocol.scales}


def _is_whole(value: Any, least: int, greatest: int) -> bool:
    return type(value) is int and least <= value <= greatest


def _is_time(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= MAX_MS
