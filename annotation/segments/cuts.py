"""What the web app and `affectbench cut` share: which segments can be cut, and what their clips remember. No Django."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from annotation.segments.spans import Span, span_name
from annotation.video import frames_in
from foundation.errors import InputError, Problem

NO_FRAME = "holds no frame: none starts between those times. Lengthen or remove it."


def check_frames(spans: Sequence[Span], times_s: NDArray[np.float64], *, file: str | None = None) -> None:
    """Refuse, each by name, those that fall between two frames."""
    problems = [
        Problem(f"{span_name(number, span)} {NO_FRAME}", file, span.row)
        for number, span in enumerate(spans, 1)
        if not frames_in(times_s, span.begin_s, span.end_s)
    ]
    if problems:
        raise InputError.of(problems)


def clip_name(recording: str, span: Span, is_taken: Callable[[str], bool]) -> str:
    """With its times in milliseconds, so that names sort in time order whichever cut they come from."""
    stem = recording.replace("/", "_").replace("\\", "_")  # in a clip's name, these would mean folders
    wanted = f"{stem}_{round(span.begin_s * 1000):08d}-{round(span.end_s * 1000):08d}"
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in names if not is_taken(name))


def span_columns(span: Span, recording: str) -> dict[str, str]:
    """A clip table's cells. A column called `label` would be read as the intended label."""
    begin_s, end_s = (np.format_float_positional(time_s, 6, trim="-") for time_s in (span.begin_s, span.end_s))
    return {"recording": recording, "begin_s": begin_s, "end_s": end_s, "segment_label": span.label, "note": span.note}


def kept_s(times: Iterable[tuple[float, float]], duration_s: float) -> float:
    """How much of a recording these begins and ends cover, with overlaps counted once."""
    total = reached = 0.0
    for begin_s, end_s in sorted(times):
        total += max(0, min(end_s, duration_s) - max(begin_s, reached))
        reached = max(reached, end_s)
    return total
