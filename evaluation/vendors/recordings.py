"""Outputs that name a whole recording: each clip cut from it gets the frames whose time lies in [begin, end)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from annotation.names import ClipIndex
from annotation.segments.spans import seconds
from annotation.video import frames_in
from evaluation.vendors.base import Answers, Frames
from evaluation.vendors.summary import Understanding
from foundation.errors import InputError
from foundation.tables import Text, quoted

ROUNDING_S = 0.001001  # files round or truncate a frame's time to the millisecond
OVERRUN_S = 1
_COLUMNS = ("rows", "probabilities", "face", "several_faces", "time", "numbers")


class Cut(NamedTuple):
    clip: str
    begin_s: float
    end_s: float


@dataclass(frozen=True)
class Whole:
    """A recording, and the clips that were cut from it."""

    name: str
    duration_s: float
    cuts: Sequence[Cut]
    frame_times: Callable[[], np.ndarray]


class ByTime:
    """Sets aside what a file says about recordings, and hands it back as their clips' frames.

    `sink` gets each recording's frames in order of time, with the recording's name as their clip.
    """

    def __init__(self, recordings: Sequence[Whole], sink: Callable[[Frames], None] | None) -> None:
        self.recordings = {recording.name: recording for recording in recordings}
        self.index, self.sink = ClipIndex(self.recordings), sink
        self.parts: dict[tuple[str, str], list[Frames]] = defaultdict(list)  # by classifier and recording
        self.understood: dict[str, Understanding] = {}

    def set_aside(
        self, reading: Frames | Answers, clips: ClipIndex, understood: Understanding
    ) -> Frames | Answers | None:
        """What is left of the reading."""
        if not self.recordings:
            return reading
        named = [self._recording(name, clips, understood) for name in reading.clips.values]
        if not any(named):
            return reading
        if isinstance(reading, Answers):
            name = quoted(next(filter(None, named)))
            message = f"This gives one answer for the whole recording {name}. Give each frame a row, with its time."
            raise InputError(message, file=reading.file)
        self.understood[reading.classifier] = understood
        for code, recording in enumerate(named):
            if recording:
                self.parts[reading.classifier, recording].append(reading.take(reading.clips.codes == code))
        others = np.array([recording is None for recording in named])[reading.clips.codes]
        return reading.take(others) if others.any() else None

    def cut(self) -> Iterator[tuple[Frames, Understanding]]:
        """Each clip's frames among those set aside, with times from the clip's first frame."""
        for key in list(self.parts):
            understood, recording, parts = self.understood[key[0]], self.recordings[key[1]], self.parts.pop(key)
            spellings = {name for part in parts for name in part.clips.values}
            if recording.name in understood.recordings or len(spellings) > 1 or not _one_table(parts):
                message = f"{quoted(understood.name)} gives the recording {quoted(recording.name)} twice. Remove one."
                raise InputError(message, file=parts[0].file)
            understood.recordings[recording.name] = None
            starts, frames = recording.frame_times(), _joined(parts)
            times = _times(frames, recording, starts)
            order = times.argsort(kind="stable")
            times = times[order]
            frames = replace(frames.take(order), time=times, clips=Text.constant(recording.name, len(times)))
            if self.sink:
                self.sink(frames)
            yield frames.take(order[:0]), understood  # so that there is a table, even before any clip is cut
            for cut in recording.cuts:
                held = frames_in(times, cut.begin_s, cut.end_s)
                if held and (shown := frames_in(starts, cut.begin_s, cut.end_s)):
                    own = frames.take(np.arange(held.start, held.stop))
                    since = np.maximum(times[held.start : held.stop] - starts[shown.start], 0)
                    yield replace(own, clips=Text.constant(cut.clip, len(held)), time=since), understood

    def _recording(self, name: str, clips: ClipIndex, understood: Understanding) -> str | None:
        if name in self.index and name in clips:
            understood.warnings[f"{quoted(name)} names a clip and a recording, and was taken as the clip."] = None
            return None
        return self.index.match(name)


def _one_table(parts: list[Frames]) -> bool:
    return len(parts) == 1 or all(part.continued for part in parts)


def _joined(parts: list[Frames]) -> Frames:
    first = parts[0]
    columns = {
        name: np.concatenate([getattr(part, name) for part in parts])
        if all(getattr(part, name) is not None for part in parts)
        else None
        for name in _COLUMNS
    }
    clips = Text.joined([part.clips for part in parts])
    return replace(first, clips=clips, moments=None, continued=False, **columns)  # type: ignore[arg-type]


def _times(frames: Frames, recording: Whole, starts: np.ndarray) -> np.ndarray:
    """Each frame's time in the recording."""
    name, times = quoted(recording.name), frames.time
    if frames.counts_from is not None or times is None or np.isnan(times).all():
        return starts[_positions(frames, recording, len(starts), "has no frame times in a known unit")]
    if (missing := np.isnan(times)).any():
        row = int(frames.rows[missing.argmax()])
        raise InputError(f"This frame of the recording {name} has no time. Fill it in.", file=frames.file, row=row)
    if 2 * len(np.unique(times)) < len(times):
        return starts[_positions(frames, recording, len(starts), "its times are too coarse to tell frames apart")]
    if times.max() > recording.duration_s + OVERRUN_S:
        raise InputError(
            f"This frame's time is {seconds(times.max())}, but the recording {name} ends at "
            f"{seconds(recording.duration_s)}. Check the unit, and that times count from its first frame.",
            file=frames.file,
            row=int(frames.rows[times.argmax()]),
        )
    nearest = starts[np.searchsorted((starts[1:] + starts[:-1]) / 2, times)]
    return np.where(abs(nearest - times) <= ROUNDING_S, nearest, times)


def _positions(frames: Frames, recording: Whole, total: int, cause: str) -> np.ndarray:
    """Which frames the numbers mean. They may count from 0 or 1, or count only the frames that were sampled."""
    numbers, start = frames.numbers, frames.counts_from
    if numbers is not None and (numbers % 1 == 0).all():
        low, high = int(numbers.min()), int(numbers.max())
        step = int(np.diff(np.unique(numbers)).min(initial=max(high - low, 1)))
        if start is None and low == 0 and high + step >= total:
            start = 0
        elif start is None and (low, high) == (1, total):
            start = 1
        if start is not None and start <= low and high - start < total:
            return numbers.astype(np.int64) - start
        cause = f"has only frame numbers to go by, and {low:,} to {high:,} do not clearly fit its {total:,} frames"
    raise InputError(
        f"This covers the whole recording {quoted(recording.name)}, but {cause}, so its clips cannot be found in it. "
        "Add a column named “time_s” or “time_ms”, or run the classifier on the clips.",
        file=frames.file,
    )
