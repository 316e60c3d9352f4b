"""Cutting that is exact to the frame, at a cost that does not depend on where the segment lies.

ffmpeg's own cut by time rounds to the file's clock, which is a frame off in AVI and WMV. So it only seeks, to well
before the segment, and the frames are then picked by the times that the timeline found for them.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from annotation.video import checks, encoding, ffmpeg
from annotation.video.conversion import picture_filter, sound_filter
from annotation.video.probe import probe
from annotation.video.timeline import Timeline, frames_in
from foundation.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
RUN_UPS_S = (0.5, 30)  # the first is for the sound's decoder, and the second for a file whose index is coarse


def cut(timeline: Timeline, begin_s: float, end_s: float, target: Path) -> None:
    """Write the frames that start in [begin, end), with their sound, as `convert` would. A failure leaves no file."""
    frames = frames_in(timeline.times_s, begin_s, end_s)
    segment = f"The segment from {begin_s:.3f} s to {end_s:.3f} s"
    if not frames:
        raise InputError(f"{segment} holds no frame. Make it longer.", file=timeline.name)
    try:
        with checks.refusing(timeline.name):
            for seek in filter(None, (_seek(timeline, frames, run_up_s) for run_up_s in RUN_UPS_S)):
                with suppress(ffmpeg.FfmpegError):
                    if _write(timeline, frames, end_s, seek, target) == len(frames):
                        return
            # A file whose index misleads is read from its start.
            if _write(timeline, frames, end_s, [], target) != len(frames):
                raise InputError(
                    f"{segment} has frames that cannot be read. Export the video again as H.264 MP4, then cut that.",
                    file=timeline.name,
                )
    except BaseException:
        target.unlink(missing_ok=True)
        raise


@contextmanager
def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Iterator[Result]]:
    """The results in order. Leaving the block drops the work that has not begun."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _seek(timeline: Timeline, frames: range, run_up_s: float) -> list[str]:
    """To the keyframe before the one that is needed: some containers land late, and some frames refer back past one."""
    before = timeline.keyframes_s[timeline.keyframes_s <= timeline.times_s[frames.start] - run_up_s]
    if len(before) < 3 or not timeline.clock:
        return []
    return ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", f"{timeline.origin_s + before[-2] + 0.001:.6f}"]


def _write(timeline: Timeline, frames: range, end_s: float, seek: list[str], target: Path) -> int:
    """Returns how many frames were written."""
    first, stop = (int(timeline.ticks[number]) for number in (frames.start, frames.stop))
    first_s, last_s, next_s = timeline.edges_s[[frames.start, frames.stop - 1, frames.stop]]
    # The last frame stays until the next would start, but a long pause does not outlast the segment.
    usual_s = np.median(np.diff(timeline.edges_s[max(frames.start - 10, 0) : frames.stop + 10]))
    until_s = min(next_s, max(end_s, last_s + usual_s))
    picked = f"settb={timeline.tick_s},trim=start_pts={first}:end_pts={stop},setpts=PTS-({first})"
    lasting = f"setts=duration='if(eq(N,{len(frames) - 1}),round({until_s - last_s:.9f}/TB),DURATION)'"
    outputs = ["-map", "0:V:0", "-vf", f"{picked},{picture_filter(timeline.found)}", *encoding.PICTURE]
    outputs += ["-bsf:v", lasting]
    if _has_sound(timeline, first_s, until_s):
        sound = f"{sound_filter(timeline.found, timeline.origin_s, first_s)},apad,atrim=end={until_s - first_s:.6f}"
        outputs += ["-map", "0:a:0", "-af", sound, *encoding.SOUND]
    ffmpeg.run(
        [*timeline.clock, *seek, *ffmpeg.reading(timeline.source), *outputs, *encoding.MP4, ffmpeg.address(target)],
        time_limit_s=encoding.time_limit_s(until_s),
    )
    written = probe(target).picture
    return written.packets if written else 0


def _has_sound(timeline: Timeline, begin_s: float, end_s: float) -> bool:
    picture, sound = timeline.found.picture, timeline.found.sound
    assert picture
    return sound is not None and sound.start_s - picture.start_s < end_s and sound.end_s - picture.start_s > begin_s
