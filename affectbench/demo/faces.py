"""Short clips of drawn faces that move from neutral to an emotion."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import pandas as pd

from affectbench.demo.canvas import SIZE
from affectbench.demo.drawing import draw_frame
from affectbench.demo.expressions import APEX, DURATION_S, FRAME_RATE, Pose, risen
from affectbench.demo.subjects import FACES, Face
from annotation.video import Converted, encode_frames

__all__ = ["FACES", "Face", "draw_frame", "pose_at", "render_all", "render_clip"]

BLINK_S = 0.24


def pose_at(time_s: float, emotion: str, intensity: float) -> Pose:
    """Neutral, a blink, then a smooth rise to the apex, which is held. `intensity` runs from 0 to 1."""
    blink = max(0, 1 - abs(time_s - BLINK_S) / 0.1)
    return APEX[emotion] * (intensity * float(risen(time_s))) + Pose(blink=blink)


def render_clip(face: Face, emotion: str, intensity: float, folder: Path) -> Converted:
    """Write one clip and its poster into `folder`, which is for this clip alone."""
    frames = _frames(face, emotion, intensity)
    return encode_frames(frames, folder, size=(SIZE, SIZE), frame_rate=FRAME_RATE, duration_s=DURATION_S)


def render_all(clips: pd.DataFrame, folder: Path) -> dict[str, Converted]:
    """Render a simulated clip table, several clips at a time, each into `folder / its name`. Keyed by that name."""
    faces = dict(zip(sorted(set(clips["subject"])), cycle(FACES), strict=False))
    rows = clips[["clip", "subject", "emotion", "intensity"]].itertuples(index=False)
    with ThreadPoolExecutor(min(8, (os.cpu_count() or 1) + 1)) as pool:
        jobs = {
            clip: pool.submit(render_clip, faces[subject], emotion, float(intensity), folder / clip)
            for clip, subject, emotion, intensity in rows
        }
        return {clip: job.result() for clip, job in jobs.items()}


def _frames(face: Face, emotion: str, intensity: float) -> Iterator[bytes]:
    drawn, pixels = None, b""
    for frame in range(DURATION_S * FRAME_RATE):
        pose = pose_at(frame / FRAME_RATE, emotion, intensity)
        if pose != drawn:
            drawn, pixels = pose, draw_frame(face, pose).tobytes()
        yield pixels
