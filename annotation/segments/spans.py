"""Stretches of a recording's time, as files and editors hand them over. No Django."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from foundation.errors import PROBLEMS_SHOWN, InputError, Problem
from foundation.tables import quoted

MAX_SPANS = 20_000
MAX_LABEL_LENGTH = 200
MAX_NOTE_LENGTH = 10_000
END_SLACK_S = 0.05  # files round the end, and other players count the last frame's length differently


@dataclass(frozen=True)
class Span:
    """The frames that start in [begin, end), in seconds from the recording's first frame."""

    begin_s: float
    end_s: float
    label: str = ""
    note: str = ""
    row: int | None = None  # in a table
    origin: str = ""  # what else names it in a message, such as "Annotation a12"


def check_spans(spans: Sequence[Span], duration_s: float | None, *, file: str | None = None, advice: str = "") -> None:
    """Refuse, each by name, those that are reversed, empty or outside the recording.

    `advice` is added for one that is past the end.
    """
    if len(spans) > MAX_SPANS:
        raise InputError(f"There are more than {MAX_SPANS:,} segments. Split the recording.", file=file)
    faults = [(at, span, fault) for at, span in enumerate(spans, 1) if (fault := _fault(span, duration_s, advice))]
    if faults:
        shown = [
            Problem(f"{span_name(at, span)} {fault}", file, span.row) for at, span, fault in faults[:PROBLEMS_SHOWN]
        ]
        raise InputError.of(shown, len(faults))


def seconds(time_s: float) -> str:
    return f"{time_s:.3f}".rstrip("0").rstrip(".") + " s"


def span_name(number: int, span: Span) -> str:
    name = span.origin or ("The segment" if span.row else f"Segment {number}")
    label = f"{quoted(span.label, 40)}, " if span.label else ""
    return f"{name} ({label}{seconds(span.begin_s)} to {seconds(span.end_s)})"


def _fault(span: Span, duration_s: float | None, advice: str) -> str | None:
    if not (math.isfinite(span.begin_s) and math.isfinite(span.end_s)):
        return "has a time that is no number. Correct it."
    if span.end_s < span.begin_s:
        return "is reversed: it ends before it begins. Swap or correct its times."
    if span.end_s == span.begin_s:
        return "is empty: it ends where it begins. Lengthen or remove it."
    if span.begin_s < 0:
        return "begins before the recording does. Correct its times."
    if duration_s is not None and (span.end_s > duration_s + END_SLACK_S or span.begin_s >= duration_s):
        return f"runs past the end of the recording, at {seconds(duration_s)}. {advice or 'Shorten or remove it.'}"
    if len(span.label) > MAX_LABEL_LENGTH or len(span.note) > MAX_NOTE_LENGTH:
        return f"has too much text. A label takes {MAX_LABEL_LENGTH} characters and a note {MAX_NOTE_LENGTH:,}."
    if "\0" in span.label + span.note:
        return "has a null character in its text. Remove it."
    return None
