"""Scoring classifiers' outputs, beside plain pandas on the same simulated files.

Times are CPU seconds without start-up, the best of runs that take turns, and both sides must give the same answers.
A corpus is scored as `affectbench score` does, and as a zip through the web app's upload and import job.
Memory is the peak of a fresh process that runs `affectbench score`, or the web app's upload and import job.
"""

import os
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd

from affectbench.cli import main
from benchmarks.outputs.files import (
    FRAMES_A_CLIP,
    LAYOUTS,
    clip_names,
    pandas_files,
    pandas_table,
    write_files,
    write_recording,
    write_table,
)
from benchmarks.processes import in_fresh_process
from benchmarks.scale import BYTES_IN_RSS_UNIT
from benchmarks.servers import installation
from evaluation.vendors import score_outputs

CLASSIFIERS = 8


def run(*, quick: bool, embedded: bool) -> dict[str, float]:
    corpus_clips, table_clips, many_clips = (25, 800, 400) if quick else (937, 8_000, 80_000)
    figures: dict[str, float] = {"corpus_files": CLASSIFIERS * corpus_clips}
    with tempfile.TemporaryDirectory(prefix="affectbench-outputs-") as scratch:
        folder = Path(scratch)
        peaks = memory(folder, many_clips, embedded)  # first, since a child process inherits its parent's peak
        figures |= corpora(folder, corpus_clips, embedded)
        figures["table_frames"] = table_clips * FRAMES_A_CLIP
        figures |= side_by_side("table", write_table(folder / "simulated.csv", table_clips), pandas_table, runs=3)
        recording = write_recording(folder / "recording.csv", table_clips, "affdex")
        figures |= side_by_side("affdex_table", recording, partial(pandas_files, layout="affdex", bare=True), runs=2)
        return figures | peaks


def corpora(folder: Path, clips: int, embedded: bool) -> dict[str, float]:
    known = {folder / layout: write_files(folder / layout, CLASSIFIERS, clips, layout) for layout in LAYOUTS}
    imports, _ = in_fresh_process(_measured, partial(_import, known, embedded))
    figures: dict[str, float] = {}
    for corpus, seconds in zip(known, imports, strict=True):
        name = f"{corpus.name}_corpus"
        figures |= side_by_side(name, corpus, partial(pandas_files, layout=corpus.name), runs=2)
        figures[f"{name}_import_seconds"] = round(seconds, 3)
        figures[f"{name}_import_time_over_pandas"] = round(seconds / figures[f"{name}_pandas_seconds"], 2)
        shutil.rmtree(corpus)
    return figures


def side_by_side(name: str, path: Path, plain: Callable[[Path], dict], runs: int) -> dict[str, float]:
    ours, theirs = [], []
    for _ in range(runs):
        started = time.process_time()
        outputs = score_outputs([path]).outputs
        between = time.process_time()
        expected = plain(path)
        ours.append(between - started)
        theirs.append(time.process_time() - between)
    found = outputs[outputs["pooling"] == "odds"].set_index(["classifier", "clip"]).loc[list(expected)]
    labels, confidences = zip(*expected.values(), strict=True)
    if tuple(found["label"]) != labels or not np.allclose(found["confidence"], confidences, rtol=1e-9):
        raise RuntimeError(f"The answers for the {name} differ from those of pandas.")
    return {
        f"{name}_seconds": round(min(ours), 3),
        f"{name}_pandas_seconds": round(min(theirs), 3),
        f"{name}_time_over_pandas": round(min(ours) / min(theirs), 2),
    }


def memory(folder: Path, clips: int, embedded: bool) -> dict[str, float]:
    figures: dict[str, float] = {"memory_frames": clips * FRAMES_A_CLIP}
    inputs = {
        "one_file": (write_table(folder / "long.csv", clips), clip_names(clips)),
        "many_files": (folder / "many", write_files(folder / "many", CLASSIFIERS, clips // CLASSIFIERS)),
    }
    for name, (path, known) in inputs.items():
        for way, work in (("command", partial(_command, path)), ("import", partial(_import, {path: known}, embedded))):
            (seconds,), peak_mb = in_fresh_process(_measured, work)
            figures |= {f"{name}_{way}_seconds": round(seconds, 1), f"{name}_{way}_peak_mb": round(peak_mb)}
    return figures


def _measured(work: Callable[[], list[float]]) -> tuple[list[float], float]:
    return work(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_IN_RSS_UNIT / 1e6


def _command(path: Path) -> list[float]:
    started = time.process_time()
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        main(["score", str(path)], standalone_mode=False)
    return [time.process_time() - started]


def _zipped(folder: Path) -> Path:
    with ZipFile(archive := folder.with_suffix(".zip"), "w") as packed:
        for path in folder.glob("*/*"):
            packed.write(path, path.relative_to(folder))
    return archive


def _import(known: dict[Path, list[str]], embedded: bool) -> list[float]:
    """The time that each file or folder takes, in a study of its clips."""
    with installation(embedded=embedded):
        for module in ("affectbench.urls", "evaluation.tasks"):  # a running server has loaded them
            import_module(module)
        return [_upload(_zipped(path) if path.is_dir() else path, clips) for path, clips in known.items()]


def _upload(path: Path, clips: list[str]) -> float:
    from django.core.files import File

    from annotation.services.clips import clips_store
    from annotation.services.studies import study_create
    from evaluation.services.uploads import outputs_upload
    from foundation.accounts.services import user_first
    from foundation.jobs import run_pending

    study = study_create(user_first(), name=f"Benchmark of {path.stem}", simulated=True)
    clips_store(study, pd.DataFrame({"clip": clips}))
    run_pending()
    started = time.process_time()
    with path.open("rb") as file:
        upload = outputs_upload(study, [(path.name, File(file))], confirm=True)
    run_pending()
    upload.refresh_from_db()
    if not upload.frames_file:
        raise RuntimeError(f"The import stored no frames. {upload.problem}")
    return time.process_time() - started
