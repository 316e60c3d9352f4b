"""Importing and downloading tables over HTTP, in both modes and beside Label Studio.

An import is timed from the request until its job has stored everything. During the large ones, a coder of another
study answers every 50 ms.
"""

import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
import psutil

from benchmarks import label_studio
from benchmarks.modes import available_modes, in_own_process, serving
from benchmarks.processes import Server
from benchmarks.researcher import Researcher, coders_answering

LABELS = ("anger", "disgust", "fear", "happiness", "sadness", "surprise")
PEER_CLIPS, PEER_JUDGED_CLIPS, PEER_CODERS = 50_000, 1_112, 9  # the sizes that Label Studio's script uses
LARGE_CLIPS, QUICK_LARGE_CLIPS, JUDGEMENTS_A_CLIP, CLIPS_A_CODER, FRAMES_A_CLIP = 100_000, 5_000, 10, 200, 3
LARGE_UPLOADS = {"clips": "clips/upload/", "judgements": "judgements/upload/", "run": "outputs/"}


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    modes, clips = available_modes(embedded=embedded, only_one=quick), QUICK_LARGE_CLIPS if quick else LARGE_CLIPS
    figures: dict[str, Any] = {"large_clips": clips, "large_judgements": clips * JUDGEMENTS_A_CLIP}
    with tempfile.TemporaryDirectory() as folder:
        _write_files(Path(folder), clips)
        for mode in modes:
            figures |= in_own_process(mode, _measure, mode, Path(folder), quick)
    if quick or not label_studio.is_present():
        return figures
    with label_studio.label_studio() as measure:
        export = measure("export")  # its last line is for CSV
        imported = measure("--tasks", PEER_CLIPS, "--users", 1, "--seconds", 0)
    for work, seconds in {"export_10k": export["seconds"], "import_50k": imported["import_s"]}.items():
        figures[f"label_studio_{work}_s"] = seconds
        figures |= {f"{mode}_{work}_times_as_fast": round(seconds / figures[f"{mode}_{work}_s"], 1) for mode in modes}
    return figures


def _measure(mode: str, folder: Path, quick: bool) -> dict[str, Any]:
    with serving(mode, "default") as web, Researcher(web) as researcher:
        small = researcher.new_study()
        researcher.upload(small, "judgements/upload/", folder / "peer_judgements.csv")
        exports = [_download(researcher, small, web) for _ in range(5)]
        assert exports[0]["rows"] == PEER_JUDGED_CLIPS * PEER_CODERS
        imports = [_import_clips(researcher, folder / "peer_clips.csv") for _ in range(1 if quick else 3)]
        figures = {"export_10k_s": median(one["s"] for one in exports), "import_50k_s": round(median(imports), 2)}

        from benchmarks.studies import open_round, study_of_white_clips

        round_, large = open_round(study_of_white_clips(5_000)), researcher.new_study()
        for name, path in LARGE_UPLOADS.items():
            with coders_answering(web.port, round_, coders=1, pause_seconds=0.05) as waits_ms:
                started = perf_counter()
                researcher.upload(large, path, folder / f"{name}.csv", classifier="Simulated", confirm=True)
                figures[f"large_{name}_import_s"] = round(perf_counter() - started, 1)
            figures[f"large_{name}_answer_longest_ms"] = round(max(waits_ms))
        assert researcher.get(f"{large}/runs/").json()["results"]
        return figures | {f"large_export_{name}": value for name, value in _download(researcher, large, web).items()}


def _import_clips(researcher: Researcher, file: Path) -> float:
    """As in Label Studio's script, the time includes making the study, and listing and counting its clips."""
    from annotation.models import Clip

    started = perf_counter()
    study = researcher.new_study()
    researcher.upload(study, "clips/upload/", file)
    researcher.get(f"{study}/clips/", params={"page_size": 1})
    assert Clip.objects.filter(study=study).count() == PEER_CLIPS
    return perf_counter() - started


def _download(researcher: Researcher, study: int, web: Server) -> dict[str, float]:
    processes = psutil.Process(web.process.pid).children(recursive=True)
    before = peak = _memory(processes)
    moments, lines = [perf_counter()], 0
    with researcher.stream("GET", f"{study}/judgements.csv") as response:
        for chunk in response.iter_bytes():
            moments.append(perf_counter())
            lines += chunk.count(b"\n")
            peak = max(peak, _memory(processes))
    return {
        "rows": lines - 1,
        "s": round(perf_counter() - moments[0], 3),
        "first_byte_ms": round(1000 * (moments[1] - moments[0])),
        "longest_silence_ms": round(1000 * np.diff(moments).max()),
        "memory_growth_mb": round((peak - before) / 1e6),
    }


def _memory(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def _write_files(folder: Path, large: int) -> None:
    chance = np.random.default_rng(2020)

    def clips(count: int) -> pd.DataFrame:
        names = pd.Series([f"clip-{number}" for number in range(count)])
        return pd.DataFrame({"clip": names, "emotion": chance.choice(LABELS, count), "source": "clips/" + names})

    def judgements(clip_count: int, each: int, clips_a_coder: int) -> pd.DataFrame:
        names, count = clips(clip_count)["clip"].to_numpy(), clip_count * each
        table = pd.DataFrame({"clip": np.concatenate([chance.permutation(names) for _ in range(each)])})
        table["coder"] = [f"coder-{number // clips_a_coder}" for number in range(count)]
        ratings = {scale: chance.integers(1, 8, count) for scale in ("genuineness", "confidence")}
        return table.assign(
            label=chance.choice(LABELS, count), **ratings, decision_ms=chance.integers(300, 9000, count)
        )

    # With times that differ from row to row, as live coders' do.
    timed = judgements(PEER_JUDGED_CLIPS, PEER_CODERS, PEER_JUDGED_CLIPS)
    for column in ("first_choice_ms", "decision_ms", "clip_end_ms", "submit_ms"):
        timed[column] = chance.uniform(300, 9000, len(timed)).round(1)
    timed["created_at"] = pd.date_range("2020-04-24", periods=len(timed), freq="s").strftime("%Y-%m-%dT%H:%M:%SZ")
    frames = pd.DataFrame(chance.dirichlet([1] * len(LABELS), large * FRAMES_A_CLIP).round(4), columns=list(LABELS))
    tables = {
        "peer_clips": clips(PEER_CLIPS),
        "peer_judgements": timed,
        "clips": clips(large),
        "judgements": judgements(large, JUDGEMENTS_A_CLIP, CLIPS_A_CODER),
        "run": frames.assign(
            clip=np.repeat(clips(large)["clip"].to_numpy(), FRAMES_A_CLIP), frame=np.tile(range(FRAMES_A_CLIP), large)
        ),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
