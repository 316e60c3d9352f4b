"""Small recordings for tests."""

import tempfile
from pathlib import Path

from annotation.recordings.services import recording_store, screen_store
from annotation.video import encode_frames

SIZE = (64, 48)


def small_video(folder, *, seconds=4, frame_rate=25):
    """A converted video whose frame n is a flat grey of n % 256."""
    frames = (bytes([frame % 256]) * (SIZE[0] * SIZE[1] * 3) for frame in range(round(seconds * frame_rate)))
    return encode_frames(frames, Path(folder), size=SIZE, frame_rate=frame_rate, duration_s=seconds)


def small_recording(study, name="session", *, seconds=4, frame_rate=25, screen_offset_s=None, **fields):
    """`fields` are `subject` and `task`. With `screen_offset_s` it has a second video."""
    with tempfile.TemporaryDirectory() as folder:
        converted = small_video(folder, seconds=seconds, frame_rate=frame_rate)
        recording = recording_store(study, converted, name=name, **fields)
        if screen_offset_s is not None:
            screen_store(recording, converted, offset_s=screen_offset_s)
    return recording
