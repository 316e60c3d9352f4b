"""Every feature through page, API, command and Python, and every page and list, on a small and a large study.

The small study is the 2020 paper's where its data lie in ../shared/data, and else a simulated one of that size. The
large one is simulated, a hundred times that size, and changes with BENCHMARK_SEED. Both then get a simulated crowd
round, recordings, jobs and log entries in proportion. A quick run has three times the size, asks for each page once,
and leaves out exports, commands and Python.
"""

import logging
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.features.summary import as_text
from benchmarks.servers import installation

__all__ = ["as_text", "run"]


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    with installation(embedded=embedded) as database, tempfile.TemporaryDirectory() as temporary:
        from benchmarks.features.inputs import generate, paper_or_its_like, seed
        from benchmarks.features.measuring import measure

        logging.disable(logging.WARNING)  # a line for each request
        folder, repeats, scale = Path(temporary), 0 if quick else 3, 3 if quick else 100
        # So that no first request below pays for loading code and templates.
        measure(generate(folder / "tiny", 0.02), repeats=0, everything=False)
        small = paper_or_its_like(folder / "small")
        return {
            "data": f"{'simulated' if small.simulated else 'Dupré et al. (2020)'}, and simulated at {scale} times that",
            "database": database,
            "seed": seed(),
            "small": measure(small, repeats=repeats, everything=not quick),
            "large": measure(generate(folder / "large", scale), repeats=repeats, everything=not quick),
        }
