"""Label Studio, measured by the script in ../shared/peers, which keeps it on loopback with its telemetry off.

The first run installs it in the folder that BENCHMARK_LABEL_STUDIO names. Each run works on a copy of that folder's
database, so that earlier runs' projects do not slow it down.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.machine import SHARED
from benchmarks.servers import postgres_programs

SCRIPT = SHARED / "peers" / "label-studio"

Figures = dict[str, Any]


def is_present() -> bool:
    return SCRIPT.is_file() and postgres_programs() is not None


@contextmanager
def label_studio() -> Iterator[Callable[..., Figures]]:
    """Yields a function of the script's arguments. It returns the last value printed for each figure."""
    kept = Path(os.environ.get("BENCHMARK_LABEL_STUDIO") or Path.home() / ".cache" / "affectbench-label-studio")
    if not (kept / "pg").is_dir():
        _script(kept, "--help")  # installs and migrates, and measures nothing
    with tempfile.TemporaryDirectory(prefix="label-studio-") as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)  # PostgreSQL may run as another user
        (folder / "venv").symlink_to(kept.resolve() / "venv")
        subprocess.run(["cp", "-a", kept / "pg", folder], check=True)
        yield partial(_figures, folder)


def _figures(folder: Path, *arguments: object) -> Figures:
    lines = _script(folder, *arguments, "--runs", 1).splitlines()
    return {name: value for line in lines for name, value in json.loads(line).items()}


def _script(folder: Path, *arguments: object) -> str:
    ours = ("DATABASE_URL", "REDIS_URL")
    env = {name: value for name, value in os.environ.items() if name not in ours}
    return subprocess.check_output([SCRIPT, folder, *map(str, arguments)], env=env, text=True)
