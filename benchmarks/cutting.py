"""Whether a cut near the end of a one-hour recording takes longer than one near its start."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from annotation.video import cut, encoding, ffmpeg, read_timeline, thumbnails

HOUR_S, LOOP_S, SEGMENT_S = 3600, 12, 5
BEGINS_S = {"start": 5.3, "end": HOUR_S - LOOP_S + 5.3}  # the same pictures, so that only the place differs
CODINGS = {
    "mp4": [*encoding.PICTURE, *encoding.SOUND],  # as the web app keeps a recording
    "avi": ["-c:v", "mpeg4", "-bf", "2", "-g", "60", "-c:a", "pcm_u8"],
    "wmv": ["-c:v", "wmv2", "-g", "60", "-c:a", "wmav2"],
}


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    size, repeats = ("320x180", 3) if quick else ("640x360", 5)
    figures: dict[str, Any] = {"recording_seconds": HOUR_S, "segment_seconds": SEGMENT_S, "picture": size}
    ratios = []
    for kind in ["mp4"] if quick else CODINGS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            hour = hour_of_video(folder, kind, size)
            started = perf_counter()
            timeline = read_timeline(hour, name=hour.name)
            figures[f"{kind}_frame_times_seconds"] = round(perf_counter() - started, 2)
            cuts = [partial(cut, timeline, at, at + SEGMENT_S, folder / "clip.mp4") for at in BEGINS_S.values()]
            turns = [[_timed(work) for work in cuts] for _ in range(repeats)]
            start_s, end_s = map(median, zip(*turns, strict=True))
            figures |= {f"{kind}_near_start_seconds": round(start_s, 3), f"{kind}_near_end_seconds": round(end_s, 3)}
            ratios.append(end_s / start_s)
            if kind == "mp4":
                figures["thumbnails_seconds"] = round(_timed(partial(thumbnails, hour, folder)), 2)
    return figures | {"worst_end_to_start_ratio": round(max(ratios), 2)}


def hour_of_video(folder: Path, kind: str, size: str) -> Path:
    piece, hour = folder / f"piece.{kind}", folder / f"hour.{kind}"
    card = ["-f", "lavfi", "-i", f"testsrc=s={size}:r=25:d={LOOP_S}", "-f", "lavfi", "-i", f"sine=d={LOOP_S}"]
    ffmpeg.run([*card, *CODINGS[kind], ffmpeg.address(piece)], time_limit_s=600)
    looped = ["-stream_loop", str(HOUR_S // LOOP_S - 1), *ffmpeg.reading(piece)]
    ffmpeg.run([*looped, "-c", "copy", ffmpeg.address(hour)], time_limit_s=600)
    return hour


def _timed(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started
