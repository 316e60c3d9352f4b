"""Simulated classifier outputs on disk, and the plain pandas that a researcher would score them with."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

CAP = 0.999999  # part of odds pooling: one saturated frame would otherwise be infinite
FRAMES_A_CLIP = 125
DISTINCT_CLIPS = 199  # writing numbers as text is slower than reading them, so clips' scores recur
EMOTIONS = ["anger", "disgust", "fear", "happiness", "sadness", "surprise"]
FACEREADER_EMOTIONS = ["Angry", "Disgusted", "Scared", "Happy", "Sad", "Surprised"]
HEADER = ",".join(["frame", "time_s", *EMOTIONS, "neutral"])
FACEREADER_TOP = (
    "Video analysis detailed log\n\nFace Model:\tGeneral\nCalibration:\t-\nStart time:\t1/1/2020 10:00:00.000\n"
    "Filename:\tC:\\simulated\\{}.mp4\nFrame rate:\t25.000000000\n\n"
) + "\t".join(["Video Time", *FACEREADER_EMOTIONS, "Neutral"])


def clip_names(count: int) -> list[str]:
    return [f"clip-{number:05}" for number in range(count)]


def write_files(folder: Path, classifiers: int, clips: int, *, facereader: bool = False) -> Path:
    """A folder for each classifier, with a file for each clip. FaceReader is one classifier, so there each folder
    has clips of its own.
    """
    for classifier in range(classifiers):
        (own := folder / f"simulated-{classifier}").mkdir(parents=True)
        for number, name in enumerate(clip_names(clips), classifier):
            clip = f"{classifier}-{name}" if facereader else name
            top, suffix = (FACEREADER_TOP.format(clip), "txt") if facereader else (HEADER, "csv")
            (own / f"{clip}.{suffix}").write_text("\n".join([top, *_lines(number % DISTINCT_CLIPS, facereader), ""]))
    return folder


def write_table(path: Path, clips: int) -> Path:
    with path.open("w") as file:
        file.write(f"clip,{HEADER}\n")
        for number, clip in enumerate(clip_names(clips)):
            file.write(f"{clip}," + f"\n{clip},".join(_lines(number % DISTINCT_CLIPS, False)) + "\n")
    return path


def pandas_files(folder: Path, *, facereader: bool = False) -> dict[tuple[str, str], tuple[str, float]]:
    """Each classifier's label and confidence for each clip, by summed odds. Nothing is checked."""
    answers = {}
    for path in sorted(folder.glob("*/*")):
        if facereader:
            scores = pd.read_csv(path, sep="\t", skiprows=8, na_values="FIND_FAILED")[FACEREADER_EMOTIONS]
        else:
            scores = pd.read_csv(path)[EMOTIONS]
        scores = scores.clip(upper=CAP)
        totals = (scores / (1 - scores)).sum()
        classifier = "FaceReader" if facereader else path.parent.name
        answers[classifier, path.stem] = EMOTIONS[totals.argmax()], totals.max() / totals.sum()
    return answers


def pandas_table(path: Path) -> dict[tuple[str, str], tuple[str, float]]:
    frames = pd.read_csv(path)
    scores = frames[EMOTIONS].clip(upper=CAP)
    totals = (scores / (1 - scores)).groupby(frames["clip"]).sum()
    answers = zip(totals.idxmax(axis=1).astype(str), totals.max(axis=1) / totals.sum(axis=1), strict=True)
    return {(path.stem, clip): answer for clip, answer in zip(totals.index, answers, strict=True)}


@cache
def _lines(seed: int, facereader: bool) -> list[str]:
    return list(_frames(np.random.default_rng(seed), facereader))


def _frames(random: np.random.Generator, facereader: bool) -> Iterator[str]:
    for frame, scores in enumerate(random.dirichlet(random.uniform(1, 4, 7), FRAMES_A_CLIP).tolist()):
        no_face = "FIND_FAILED" if facereader else ""
        cells = [no_face] * 7 if random.random() < 0.03 else [f"{score:.6f}" for score in scores]
        if facereader:
            yield "\t".join([f"00:00:{frame / 25:06.3f}", *cells])
        else:
            yield ",".join([str(frame), f"{frame / 25:.2f}", *cells])
