"""Exporting, importing and deleting a study of a million judgements, each with its trial.

The commands run as a user starts them, so times and peak memory include starting Python. Meanwhile this process
commits one small change to another study every 20 ms, as a coder's answer does, and notes how long each took.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.servers import AFFECTBENCH, installation

JUDGEMENTS_A_CLIP = 100
DELETE = """
import sys
from affectbench.startup import open_installation
open_installation()
from annotation.models import Study
from annotation.services.deletion import study_delete, study_purge
study = Study.objects.get(pk=sys.argv[1])
study_delete(study, confirmed_name=study.name)
study_purge(study.pk)  # as its job does
"""


def run(*, quick: bool, embedded: bool) -> dict[str, object]:
    clips = 500 if quick else 10_000
    with installation(embedded=embedded) as database, tempfile.TemporaryDirectory() as folder:
        from benchmarks.studies import add_history, open_round, study_of_white_clips

        study, other = study_of_white_clips(clips), study_of_white_clips(1)
        add_history(open_round(study), judgements_a_clip=JUDGEMENTS_A_CLIP)
        file = Path(folder) / "study.zip"
        commands = {
            "export": [*AFFECTBENCH, "export", str(study.pk), str(file)],
            "import": [*AFFECTBENCH, "import", str(file)],
            "delete": [sys.executable, "-c", DELETE, str(study.pk)],
        }
        figures: dict[str, object] = {"database": database, "judgements": clips * JUDGEMENTS_A_CLIP}
        for name, command in commands.items():
            figures |= {f"{name}_{key}": value for key, value in _measure(command, other.pk).items()}
        return figures | {"archive_mb": round(file.stat().st_size / 1e6, 1)}


def _measure(command: list[str], other_study_id: int) -> dict[str, float]:
    from django.db.models import F

    from annotation.models import Study

    began, waits_ms, peak = time.monotonic(), [], 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    watched = psutil.Process(process.pid)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        asked = time.perf_counter()
        Study.objects.filter(pk=other_study_id).update(revision=F("revision") + 1)
        waits_ms.append(1000 * (time.perf_counter() - asked))
        peak = max(peak, watched.memory_info().rss)
        time.sleep(0.02)
    _, process.returncode, usage = ended
    if process.returncode:
        sys.exit(f"{command[-2:]} failed.")
    return {
        "seconds": round(time.monotonic() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(peak / 1e6),
        "other_write_p95_ms": round(float(np.percentile(waits_ms, 95))),
        "other_write_longest_ms": round(max(waits_ms)),
    }
