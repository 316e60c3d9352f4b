"""When each frame of a video starts, and so which frames a segment holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annotation.video import checks, encoding, ffmpeg
from annotation.video.probe import Probe, Track, list_packets

NOISE_S = 1e-6  # a time this close to a frame's start means that frame
# Elsewhere, as in AVI and WMV, a packet need not say when its picture is shown, and only decoding tells.
TIMED_CONTAINERS = {"mov", "matroska"}
NEVER_REORDERED = r"(mjpeg|dvvideo|wmv[12]|msmpeg4\w*|rawvideo|huffyuv|ffv1|utvideo)\b"
LEAST_BYTES_PER_S = 100_000  # of a video that is slow to decode
OWN_CLOCK = ["-copyts"]  # the file's times, which seeking does not shift
DECODED = ["-c:v", "wrapped_avframe", *encoding.OWN_TIMES]


@dataclass(frozen=True)
class Timeline:
    """A video's frames. Ticks are in the file's own clock, and seconds count from the first frame."""

    source: Path
    name: str
    found: Probe
    tick_s: Fraction
    ticks: NDArray[np.int64]  # each frame's start, and lastly the video's end
    keyframes_s: NDArray[np.float64]
    clock: Sequence[str]

    @cached_property
    def edges_s(self) -> NDArray[np.float64]:
        return (self.ticks - self.ticks[0]) * float(self.tick_s.numerator) / self.tick_s.denominator

    @property
    def times_s(self) -> NDArray[np.float64]:
        return self.edges_s[:-1]

    @property
    def duration_s(self) -> float:
        return float(self.edges_s[-1])

    @property
    def origin_s(self) -> float:
        """The file's own time at the first frame."""
        return float(int(self.ticks[0]) * self.tick_s)


def frames_in(times_s: NDArray[np.float64], begin_s: float, end_s: float) -> range:
    """The numbers of the frames that start in [begin, end)."""
    first, stop = np.searchsorted(times_s, [begin_s - NOISE_S, end_s - NOISE_S])
    return range(first, stop)


def frame_times(path: Path) -> NDArray[np.float64]:
    """When each frame starts, in seconds from the first."""
    return read_timeline(path, name=path.name).times_s


def read_timeline(source: Path, *, name: str, progress: Callable[[float], None] | None = None) -> Timeline:
    """Refuses what `convert` refuses. `progress` gets the share done, where the video has to be decoded."""
    with checks.refusing(name):
        found = checks.usable(source, name)
        packets = found.picture
        assert packets
        clock = [] if _clock_jumps(source, found) else OWN_CLOCK
        first, probed_first = first_frame(source, clock).starts[0], first_frame(source).starts[0]
        if found.container in TIMED_CONTAINERS or re.match(NEVER_REORDERED, found.picture_format):
            frames, shift = packets, first - probed_first
        else:
            total = packets.packets
            report = progress and (lambda count: progress(min(count / total, 1)))
            frames, shift = _picture(source, clock, DECODED, report), 0
    starts = np.unique(frames.starts) + shift
    starts = starts[starts >= first]  # a file may open with packets that cannot be shown
    ticks = np.append(starts, max(frames.end + shift, starts[-1] + 1))
    keyframes_s = (np.unique(packets.keyframes) - probed_first) * float(packets.tick_s)
    return Timeline(source, name, found, frames.tick_s, ticks, keyframes_s, clock)


def _clock_jumps(source: Path, found: Probe) -> bool:
    """As in camcorder files that were joined. ffmpeg mends such a clock, but only as it reads from the start."""
    if found.container not in checks.OPEN_ENDED or not found.picture:
        return False
    return abs(_picture(source, OWN_CLOCK, ["-c", "copy"]).span_s - found.picture.span_s) > 1


def first_frame(source: Path, clock: Sequence[str] = ()) -> Track:
    return _picture(source, clock, [*DECODED, "-frames:v", "1"])


def _picture(
    source: Path, clock: Sequence[str], coding: Sequence[str], on_packet: Callable[[int], None] | None = None
) -> Track:
    hasty = ["-skip_loop_filter", "all", "-skip_idct", "all", "-noautorotate"]  # only the times are wanted
    tracks, log = list_packets(
        [*clock, *hasty, *ffmpeg.reading(source), "-map", "0:V:0", *coding],
        time_limit_s=encoding.time_limit_s(source.stat().st_size / LEAST_BYTES_PER_S),
        on_packet=on_packet,
    )
    if "video" not in tracks or not tracks["video"].starts:
        raise ffmpeg.FfmpegError(log)
    return tracks["video"]
