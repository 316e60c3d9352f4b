"""Whether converting videos keeps every core busy, and how quickly 16 coders' answers are acknowledged meanwhile."""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from annotation.video import encoding, ffmpeg
from benchmarks.modes import available_modes, in_own_process, serving
from benchmarks.researcher import Researcher, coders_answering

CODERS, PAUSE_SECONDS = 16, 1.0
PICTURE, VIDEO_SECONDS = "1280x720", 4


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    cores = os.cpu_count() or 1
    count = cores * (2 if quick else 8)
    figures: dict[str, Any] = {"cores": cores, "videos": count, "picture": PICTURE, "video_seconds": VIDEO_SECONDS}
    with tempfile.TemporaryDirectory() as folder:
        first, *videos = (Path(folder) / f"clip-{number}.mp4" for number in range(count + 1))
        sources = [f"testsrc2=s={PICTURE}:r=25:d={VIDEO_SECONDS}", f"sine=d={VIDEO_SECONDS}"]
        card = [argument for source in sources for argument in ("-f", "lavfi", "-i", source)]
        ffmpeg.run([*card, *encoding.PICTURE, *encoding.SOUND, ffmpeg.address(first)], time_limit_s=600)
        for video in videos:
            video.hardlink_to(first)
        for mode in available_modes(embedded=embedded, only_one=quick):
            figures |= in_own_process(mode, _measure, mode, first, videos, 2 if quick else 5)
    return figures


def _measure(mode: str, first: Path, videos: list[Path], calm_seconds: float) -> dict[str, Any]:
    with serving(mode, "video") as web, Researcher(web) as researcher:
        from benchmarks.studies import open_round, study_of_white_clips

        round_, study = open_round(study_of_white_clips(1_000)), researcher.new_study()
        researcher.upload(study, "clips/upload/", first)  # by its end, the workers have started
        with coders_answering(web.port, round_, coders=CODERS, pause_seconds=PAUSE_SECONDS) as calm_ms:
            time.sleep(calm_seconds)
        with coders_answering(web.port, round_, coders=CODERS, pause_seconds=PAUSE_SECONDS) as busy_ms:
            psutil.cpu_percent(percpu=True)  # starts its count
            started = time.perf_counter()
            researcher.upload(study, "clips/upload/", *videos)
            seconds, busy = time.perf_counter() - started, psutil.cpu_percent(percpu=True)
        return {
            "converting_s": round(seconds, 1),
            "least_busy_core_percent": min(busy),
            "answer_ms_p95_before": round(float(np.percentile(calm_ms, 95)), 1),
            "answer_ms_p95_meanwhile": round(float(np.percentile(busy_ms, 95)), 1),
            "answer_ms_longest_meanwhile": round(max(busy_ms)),
        }
