"""Simulated classifier outputs on disk, and the plain pandas that a researcher would score them with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

CAP = 0.999999  # part of odds pooling: one saturated frame would otherwise be infinite
FRAMES_A_CLIP = 125
DISTINCT_CLIPS = 199  # writing numbers as text is slower than reading them, so clips' scores recur
EMOTIONS = ["anger", "disgust", "fear", "happiness", "sadness", "surprise"]
FACEREADER_TOP = (
    "Video analysis detailed log\n\nFace Model:\tGeneral\nCalibration:\t-\nStart time:\t1/1/2020 10:00:00.000\n"
    "Filename:\tC:\\simulated\\{clip}.mp4\nFrame rate:\t25.000000000\n\n"
)
AFFDEX_MEASURES, FACET_MEASURES = 37, 40  # columns beside the emotions, about as many as real exports have


@dataclass(frozen=True)
class Layout:
    """`row` and `no_face` are templates. The scores stand side by side from column `first`, in EMOTIONS' order."""

    engine: str | None  # None where the folder names the classifier
    top: str
    row: str
    no_face: str
    first: int
    separator: str = ","
    written: Callable[[np.ndarray], np.ndarray] = np.asarray
    read: Callable[[np.ndarray], np.ndarray] = np.asarray
    options: dict[str, Any] = field(default_factory=dict)  # for read_csv


def _measures(separator: str, count: int, cell: str = "measure{}") -> str:
    return "".join(separator + cell.format(number) for number in range(count))


LAYOUTS = {
    "plain": Layout(
        None,
        f"frame,time_s,{','.join(EMOTIONS)},neutral",
        "{frame},{time:.2f},{scores}",
        "{frame},{time:.2f},,,,,,,",
        2,
    ),
    "facereader": Layout(
        "FaceReader",
        FACEREADER_TOP + "Video Time\tAngry\tDisgusted\tScared\tHappy\tSad\tSurprised\tNeutral",
        "00:00:{time:06.3f}\t{scores}",
        "00:00:{time:06.3f}" + "\tFIND_FAILED" * 7,
        first=1,
        separator="\t",
        options={"skiprows": 8, "na_values": "FIND_FAILED"},
    ),
    "affdex": Layout(
        "Affdex",
        "TimeStamp,faceId,interocularDistance,glasses,age,ethnicity,gender,dominantEmoji,"
        f"anger,disgust,fear,joy,sadness,surprise,contempt{_measures(',', AFFDEX_MEASURES)},",
        "{time:.4f},0,144.3243,no,unknown,unknown,unknown,Unknown,{scores}"
        + _measures(",", AFFDEX_MEASURES, "0.{:04}")
        + ",",
        "{time:.4f}nan,nan,no,unknown,unknown,unknown,unknown" + ",nan" * (7 + AFFDEX_MEASURES) + ",",
        first=8,
        written=lambda scores: 100 * scores,
        read=lambda scores: scores / 100,
    ),
    "imotions": Layout(
        "FACET",
        "#Study : simulated\n#Version : 5.7\n\n"
        "StudyName\tName\tStimulusName\tEventSource\tTimestamp\tFrameTime\tNoOfFaces"
        + "".join(
            f"\t{name} Evidence" for name in ("Anger", "Disgust", "Fear", "Joy", "Sadness", "Surprise", "Neutral")
        )
        + _measures("\t", FACET_MEASURES),
        "simulated\t{{clip}}\ttest\tEmotient FACET\t{ms}\t{ms}\t1\t{scores}"
        + _measures("\t", FACET_MEASURES, "-1.2{:05}"),
        "simulated\t{{clip}}\ttest\tEmotient FACET\t{ms}\t{ms}\t0" + "\t" * (7 + FACET_MEASURES),
        first=7,
        separator="\t",
        written=lambda scores: np.log10(scores / (1 - scores)),
        read=lambda scores: 1 / (1 + 10**-scores),
        options={"skiprows": 3},
    ),
}


def clip_names(count: int) -> list[str]:
    return [f"clip-{number:05}" for number in range(count)]


def write_files(folder: Path, classifiers: int, clips: int, layout: str = "plain") -> list[str]:
    """A folder for each classifier, with a file for each clip. Returns the clips' names.

    A vendor's files are one classifier, so there each folder has clips of its own.
    """
    form, names = LAYOUTS[layout], []
    for classifier in range(classifiers):
        (own := folder / f"simulated-{classifier}").mkdir(parents=True)
        for number, name in enumerate(clip_names(clips), classifier):
            names.append(clip := f"{classifier}-{name}" if form.engine else name)
            text = "\n".join([form.top, *clip_lines(number % DISTINCT_CLIPS, layout), ""])
            (own / f"{clip}.csv").write_text(text.replace("{clip}", clip))
    return sorted(set(names))


def write_table(path: Path, clips: int) -> Path:
    with path.open("w") as file:
        file.write(f"clip,{LAYOUTS['plain'].top}\n")
        for number, clip in enumerate(clip_names(clips)):
            file.write(f"{clip}," + f"\n{clip},".join(clip_lines(number % DISTINCT_CLIPS, "plain")) + "\n")
    return path


def write_recording(path: Path, clips: int, layout: str) -> Path:
    """One long clip, with as many frames as that many short ones."""
    with path.open("w") as file:
        file.write(LAYOUTS[layout].top.replace("{clip}", path.stem) + "\n")
        for number in range(clips):
            lines = _rows(number % DISTINCT_CLIPS, layout, start=number * FRAMES_A_CLIP)
            file.write("\n".join([*lines, ""]).replace("{clip}", path.stem))
    return path


def pandas_files(path: Path, layout: str = "plain", *, bare: bool = False) -> dict[tuple[str, str], tuple[str, float]]:
    """Each classifier's label and confidence for each clip, by summed odds, in the leanest loop. Nothing is checked.

    A `bare` script reads every column, where the loop names the six that it needs.
    """
    form, answers = LAYOUTS[layout], {}
    columns = range(form.first, form.first + len(EMOTIONS))
    for file in sorted(path.glob("*/*")) or [path]:
        frames = pd.read_csv(file, sep=form.separator, usecols=None if bare else columns, **form.options)
        scores = np.minimum(form.read((frames.iloc[:, list(columns)] if bare else frames).to_numpy()), CAP)
        totals = np.nansum(scores / (1 - scores), axis=0)
        answers[form.engine or file.parent.name, file.stem] = EMOTIONS[totals.argmax()], totals.max() / totals.sum()
    return answers


def pandas_table(path: Path) -> dict[tuple[str, str], tuple[str, float]]:
    frames = pd.read_csv(path)
    scores = np.minimum(frames[EMOTIONS].to_numpy(), CAP)
    totals = pd.DataFrame(scores / (1 - scores), columns=EMOTIONS).groupby(frames["clip"]).sum()
    answers = zip(totals.idxmax(axis=1).astype(str), totals.max(axis=1) / totals.sum(axis=1), strict=True)
    return {(path.stem, clip): answer for clip, answer in zip(totals.index, answers, strict=True)}


@cache
def clip_lines(seed: int, layout: str) -> list[str]:
    return list(_rows(seed, layout, start=0))


def _rows(seed: int, layout: str, start: int) -> Iterator[str]:
    form = LAYOUTS[layout]
    for frame, scores in enumerate(_scores(seed, layout), start):
        yield (form.row if scores else form.no_face).format(frame=frame, time=frame / 25, ms=frame * 40, scores=scores)


@cache
def _scores(seed: int, layout: str) -> list[str]:
    """Empty for a frame without a face."""
    form, random = LAYOUTS[layout], np.random.default_rng(seed)
    rows = form.written(random.dirichlet(random.uniform(1, 4, 7), FRAMES_A_CLIP)).tolist()
    return ["" if random.random() < 0.03 else form.separator.join(f"{score:.6f}" for score in row) for row in rows]
