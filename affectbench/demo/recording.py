"""A simulated sitting to try segmenting on: one drawn subject takes a quiz, and now and then reacts."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.special import softmax

from affectbench.demo.canvas import SIZE
from affectbench.demo.drawing import draw_frame
from affectbench.demo.expressions import APEX, EMOTIONS, FRAME_RATE, Pose
from affectbench.demo.subjects import FACES
from annotation.video import Converted, encode_frames

NAME = "simulated-quiz"
DURATION_S = 40
RISE_S = 0.4
BLINK_EVERY, BLINK_FRAMES = 83, 3
SCREEN_SIZE, SCREEN_RATE = (480, 300), 2
SCREEN_OFFSET_S = 2  # the capture began this much earlier


class Episode(NamedTuple):
    begin_s: float
    end_s: float
    emotion: str
    question: str
    feedback: str  # on the screen while the expression lasts


EPISODES = (
    Episode(4, 6.5, "happiness", "7 x 8 = ?", "Correct!"),
    Episode(11, 13, "surprise", "12 x 12 = ?", "Bonus: double points!"),
    Episode(18.5, 21.5, "sadness", "91 / 7 = ?", "Wrong answer"),
    Episode(27, 29.5, "anger", "17 x 23 = ?", "Time is up"),
    Episode(34, 37, "happiness", "15 x 15 = ?", "Correct! Quiz complete"),
)
TIMES = np.arange(DURATION_S * FRAME_RATE) / FRAME_RATE


def render_face(folder: Path) -> Converted:
    return encode_frames(_face_frames(), folder, size=(SIZE, SIZE), frame_rate=FRAME_RATE, duration_s=DURATION_S)


def render_screen(folder: Path) -> Converted:
    times = np.arange(-SCREEN_OFFSET_S, DURATION_S, 1 / SCREEN_RATE)
    frames = (_screen(time_s).tobytes() for time_s in times)
    return encode_frames(frames, folder, size=SCREEN_SIZE, frame_rate=SCREEN_RATE, duration_s=DURATION_S)


def frame_scores() -> pd.DataFrame:
    """What a good classifier might make of it: `clip`, `time`, and a probability for each emotion."""
    strengths = _strengths()
    scores = softmax(4 * strengths + np.random.default_rng(0).normal(0, 0.25, strengths.shape), axis=1)
    return pd.DataFrame(scores, columns=list(EMOTIONS)).assign(clip=NAME, time=TIMES)


def _strengths() -> NDArray[np.float64]:
    """Frames by emotions, from 0 to 1, in few enough steps that most frames repeat an earlier one."""
    strengths = np.zeros((len(TIMES), len(EMOTIONS)))
    for begin_s, end_s, emotion, *_ in EPISODES:
        rise = np.interp(TIMES, [begin_s, begin_s + RISE_S, end_s - RISE_S, end_s], [0, 1, 1, 0])
        strengths[:, EMOTIONS.index(emotion)] += rise.round(1)
    return strengths


def _face_frames() -> Iterator[bytes]:
    pixels = cache(lambda pose: draw_frame(FACES[0], pose).tobytes())
    for frame, strengths in enumerate(_strengths()):
        if strengths.any():
            yield pixels(APEX[EMOTIONS[strengths.argmax()]] * float(strengths.max()))
        else:
            yield pixels(Pose(blink=float(frame % BLINK_EVERY >= BLINK_EVERY - BLINK_FRAMES)))


def _screen(time_s: float) -> Image.Image:
    """The quiz at this time of the recording."""
    number = min(sum(episode.end_s <= time_s for episode in EPISODES), len(EPISODES) - 1)
    episode, (width, height) = EPISODES[number], SCREEN_SIZE
    picture = Image.new("RGB", SCREEN_SIZE, "#f4f5f8")
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 0, width, 40), fill="#2c3550")
    draw.text((14, 20), f"Question {number + 1} of {len(EPISODES)}", "white", _font(16), "lm")
    draw.text((width - 14, 20), "SIMULATED", "white", _font(16), "rm")
    draw.text((width / 2, 130), episode.question, "#181c25", _font(48), "mm")
    if time_s >= episode.begin_s:
        colour = "#b3261e" if episode.emotion in ("sadness", "anger") else "#14683c"
        draw.text((width / 2, 210), episode.feedback, colour, _font(28), "mm")
    draw.rectangle((0, height - 8, width * max(time_s, 0) / DURATION_S, height), fill="#2557d6")
    return picture


_font = cache(ImageFont.load_default)
