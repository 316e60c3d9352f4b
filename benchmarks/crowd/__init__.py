"""A thousand coders at a human pace, a fifth of them on slow lines, while a backup is taken. Then it is restored.

Scaled mode is PostgreSQL, Redis and Celery workers, with files on disk and video sent by the web processes.
"""

import asyncio
import os
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks import servers
from benchmarks.crowd.client import Visitor, page_files
from benchmarks.modes import available_modes, in_own_process
from benchmarks.processes import Server, in_fresh_process

TARGET_MS, TARGET_TIMES_IDLE = 100, 2
IDLE_PACE_SECONDS = 0.05
LONGEST_WAIT_SECONDS = 90
SLOW_SHARE = 5  # one in


class Size(NamedTuple):
    coders: int
    clips: int
    pace_seconds: float
    arrival_seconds: float
    load_seconds: float
    idle_answers: int


FULL = Size(1_000, 100, 10, 60, 100, 80)
QUICK = Size(100, 12, 1.5, 2, 5, 15)


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    size = QUICK if quick else FULL
    figures: dict[str, Any] = {"coders": size.coders, "slow_coders": size.coders // SLOW_SHARE}
    for mode in available_modes(embedded=embedded, only_one=quick):
        figures |= in_own_process(mode, _measure, mode == "scaled", size)
    return figures


def _measure(scaled: bool, size: Size) -> dict[str, Any]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        folder, variables = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="affectbench-"))), {}
        if scaled:
            database, broker = stack.enter_context(servers.postgres()), stack.enter_context(servers.redis())
            variables = servers.scaled_variables(database, broker)
        stack.enter_context(servers.installation(embedded=not scaled, variables=variables))
        from benchmarks.crowd import studies

        with ExitStack() as running:
            if scaled:
                running.enter_context(servers.worker("--concurrency", "1"))
            rounds = studies.rounds_to_code(size.clips)
            web = running.enter_context(servers.web())
            # Only now, so that the server started with the limit that a user's would have.
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
            figures, visitors, backup_began = asyncio.run(_load(web, rounds, size, folder / "backup.tar"))
        figures |= studies.answers_lost(visitors)
        restored = in_fresh_process(_restore, folder, studies.empty_database())
        return figures | studies.compare_with_restored(restored, visitors, backup_began)


async def _load(
    web: Server, rounds: Sequence[dict[str, Any]], size: Size, backup: Path
) -> tuple[dict[str, Any], list[Visitor], float]:
    for_fast = rounds[0]
    files = await page_files(web.port, for_fast["code"])
    for answers in (5, size.idle_answers):  # the first warms the server up
        alone = Visitor(
            web.port, **for_fast, pace_seconds=IDLE_PACE_SECONDS, chance=random.Random(0), most_answers=answers
        )
        await alone.take_part(files)
    visitors = [
        Visitor(web.port, **rounds[slow], pace_seconds=size.pace_seconds, chance=random.Random(number), slow=slow)
        for number in range(size.coders)
        for slow in [number % SLOW_SHARE == 0]
    ]
    began, cpu_before = time.monotonic(), time.process_time()
    apart = size.arrival_seconds / size.coders
    visits = [asyncio.create_task(one.take_part(files, after=apart * number)) for number, one in enumerate(visitors)]
    await asyncio.sleep(size.arrival_seconds)
    while sum(len(one.timings) for one in visitors) < size.coders and time.monotonic() < began + LONGEST_WAIT_SECONDS:
        await asyncio.sleep(0.2)
    backup_began = time.monotonic()
    await asyncio.to_thread(_command, "backup", str(backup))
    backup_ended = time.monotonic()
    family = psutil.Process(web.process.pid).children(recursive=True)
    server_mb = sum(process.memory_info().rss for process in family) / 1e6
    await asyncio.sleep(began + size.load_seconds - time.monotonic())
    for visit in visits:
        visit.cancel()
    await asyncio.wait(visits)
    timings = [timing for visitor in visitors for timing in visitor.timings]
    lines = [line for visitor in visitors for line in (visitor.line, visitor.video_line)]
    errors = [visitor.error for visitor in [alone, *visitors] if visitor.error]
    idle_ms, loaded_ms = _p95_ms(alone.timings), _p95_ms(timings)
    figures = {
        "requests": sum(line.requests for line in lines),
        "sent_mb": round(sum(line.received for line in lines) / 1e6),
        "answers": len(timings),
        "errors": len(errors),
        **({"first_error": errors[0]} if errors else {}),
        "idle_ms_p95": idle_ms,
        "loaded_ms_p95": loaded_ms,
        "arriving_ms_p95": _p95_ms([timing for timing in timings if timing[0] < began + size.arrival_seconds]),
        "backing_up_ms_p95": _p95_ms([timing for timing in timings if backup_began < timing[0] < backup_ended]),
        "meets_target": not errors and (loaded_ms or np.inf) <= max(TARGET_TIMES_IDLE * (idle_ms or 0), TARGET_MS),
        "server_mb": round(server_mb),
        "client_cpu_seconds": round(time.process_time() - cpu_before, 1),
        "backup_seconds": round(backup_ended - backup_began, 1),
        "backup_mb": round(backup.stat().st_size / 1e6),
    }
    return figures, visitors, backup_began


def _p95_ms(timings: Sequence[tuple[float, float]]) -> float | None:
    waits = [acknowledged - sent for sent, acknowledged in timings]
    return round(float(np.percentile(waits, 95)) * 1000, 1) if waits else None


def _command(*arguments: str) -> None:
    subprocess.run([*servers.AFFECTBENCH, *arguments], check=True, stdout=subprocess.DEVNULL)


def _restore(folder: Path, database_url: str) -> Any:
    os.environ.update(AFFECTBENCH_HOME=str(folder / "restored"), DATABASE_URL=database_url)
    _command("restore", str(folder / "backup.tar"))
    from affectbench.startup import open_installation

    open_installation()
    from benchmarks.crowd.studies import state_of_installation

    return state_of_installation()
