"""How an evaluation's time and memory grow, from a study the size of the 2020 paper's to a million judgements.

Each size runs in a fresh process. Times are CPU seconds of `evaluate` on tables in memory, the best of a few runs.
Peak memory is the whole process's, its input tables included.
"""

import resource
import sys
import time
from typing import NamedTuple

import pandas as pd

from affectbench.demo.expressions import EMOTIONS
from affectbench.demo.simulation import simulate
from benchmarks.processes import in_fresh_process
from evaluation.stats import Inputs, Settings, evaluate

BYTES_IN_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Size(NamedTuple):
    clips: int
    subjects: int
    coders: int
    judgements_per_clip: int
    classifiers: int


PAPER = Size(937, 220, 14, 14, 8)
TENTH = Size(10_000, 1_000, 500, 10, 10)
FULL = Size(100_000, 10_000, 5_000, 10, 10)
HUNDREDTH = Size(1_000, 100, 50, 10, 10)


def run(*, quick: bool, embedded: bool) -> dict[str, float]:
    tenth, full = (HUNDREDTH, TENTH) if quick else (TENTH, FULL)
    paper_s, tenth_s = in_fresh_process(_measure, PAPER, 3)[0], in_fresh_process(_measure, tenth, 2)[0]
    full_s, peak_mb = in_fresh_process(_measure, full, 1 if quick else 2)
    return {
        "judgements": full.clips * full.judgements_per_clip,
        "paper_size_seconds": round(paper_s, 3),
        "tenth_seconds": round(tenth_s, 3),
        "seconds": round(full_s, 3),
        "times_a_tenth": round(full_s / tenth_s, 2),
        "times_paper_size": round(full_s / paper_s, 2),
        "peak_mb": round(peak_mb),
    }


def study_of(size: Size) -> tuple[Inputs, Settings]:
    study = simulate(**size._asdict())
    outputs = pd.concat([study.answers(name) for name in study.classifiers], ignore_index=True)
    inputs = Inputs(study.clips, study.judgements, study.coders, outputs)
    return inputs, Settings(tuple(EMOTIONS), scales=("genuineness", "confidence"))


def _measure(size: Size, runs: int) -> tuple[float, float]:
    inputs, settings = study_of(size)
    seconds = []
    for _ in range(runs):
        started = time.process_time()
        evaluate(inputs, settings)
        seconds.append(time.process_time() - started)
    return min(seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_IN_RSS_UNIT / 1e6
