"""The 72 AUC comparisons of Dupré et al. (2020), and the whole `affectbench evaluate`, beside R's pROC."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import pandas as pd

from affectbench.demo.simulation import simulate
from benchmarks.machine import PAPER_DATA, SHARED
from evaluation import stats
from evaluation.stats import comparisons
from evaluation.stats.consensus import Vote
from evaluation.stats.context import Context
from evaluation.stats.curves import REPLICATES
from evaluation.stats.encoding import encode
from evaluation.stats.findings import Findings
from evaluation.stats.references import choose_reference
from evaluation.stats.report import ALL
from evaluation.stats.roc import confidence_curve
from evaluation.stats.sources import CLASSIFIER, PANEL, build_sources
from evaluation.tables.inputs import read_inputs

PEER = SHARED / "peers" / "proc.R"
TABLES = ("clips", "judgements", "outputs")
PAIRS, QUICK_PAIRS = 36, 2


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    repeats = 2 if quick else 5
    with tempfile.TemporaryDirectory() as scratch:
        folder = PAPER_DATA if PAPER_DATA.is_dir() else _simulated(Path(scratch))
        context = _context(folder)
        figures: dict[str, Any] = {
            "data": "Dupré et al. (2020)" if folder == PAPER_DATA else "simulated",
            "comparisons": len(_compare(context)),
            "replicates": REPLICATES,
        }
        seconds = {"comparisons": _timed(lambda: _compare(context), repeats)}
        for method in ("published", "default"):
            seconds[f"evaluate_{method}"] = _timed(_evaluation(folder, method), repeats)
        figures |= {f"{name}_s": round(value, 3) for name, value in seconds.items()}
        figures["default_over_published"] = round(seconds["evaluate_default"] / seconds["evaluate_published"], 2)
        if shutil.which("Rscript") and PEER.is_file():
            pairs = QUICK_PAIRS if quick else PAIRS
            command = ["Rscript", "--vanilla", str(PEER), str(folder), str(pairs)]
            peer = float(subprocess.run(command, capture_output=True, check=True).stdout)
            figures |= {"proc_s": round(peer, 1), "proc_comparisons_timed": 2 * pairs}
            figures |= {f"{name}_times_as_fast": round(peer / value) for name, value in seconds.items()}
    return figures


def _simulated(folder: Path) -> Path:
    study = simulate(clips=937, subjects=100, coders=14, classifiers=8)
    outputs = pd.concat(map(study.answers, study.classifiers))
    for name, table in zip(TABLES, (study.clips, study.judgements, outputs), strict=True):
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def _context(folder: Path) -> Context:
    clips, judgements, outputs = (folder / f"{name}.csv" for name in TABLES)
    read = read_inputs(clips=clips, judgements=judgements, outputs=outputs)
    settings, findings = stats.Settings(tuple(read.labels), method="published"), Findings()
    data = encode(stats.Inputs(clips=read.clips, judgements=read.judgements, outputs=read.outputs), settings, findings)
    reference, votes = choose_reference(data, settings, {}, findings), Vote(data, "majority").tally
    return Context(data, settings, votes, reference, build_sources(data, reference, votes))


def _compare(context: Context) -> list[comparisons.Row]:
    """What pROC is timed on: build each curve, then test each pair, in each condition."""
    rows = []
    for condition, clips in context.data.conditions.items():
        if condition != ALL:
            curves = {
                source.name: confidence_curve(context, condition, source, source.answers.within(clips))
                for source in context.sources
                if source.kind in (CLASSIFIER, PANEL)
            }
            rows += comparisons.of_aucs(context, condition, curves, resampled=True)
    return rows


def _evaluation(folder: Path, method: str) -> Callable[[], object]:
    files = [f"--{name}={folder / name}.csv" for name in TABLES]
    command = [sys.executable, "-m", "affectbench", "evaluate", *files, f"--method={method}", "--format=csv"]
    return lambda: subprocess.run(command, capture_output=True, check=True)


def _timed(work: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        seconds.append(perf_counter() - start)
    return median(seconds)
