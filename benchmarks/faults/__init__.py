"""SIGKILL at seeded random moments, in both modes at once, while coders answer and imports run."""

import multiprocessing
import os
import random
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from benchmarks import servers
from benchmarks.faults.clients import IMPORTED_CLIPS, Crowd, Researcher
from benchmarks.faults.victims import Victim, descendants, one_child, parent_only, revive, whole
from benchmarks.modes import available_modes
from benchmarks.processes import Server, has_ended, wait_until

SEED = 2020
CODERS = 4
ROUNDS = 5  # each victim is killed once a round: eight in scaled mode, three in embedded mode
QUICK_VICTIMS = {
    "embedded": ("server", "worker"),
    "scaled": ("web_process", "default_worker", "video_worker_process", "redis", "postgresql"),
}
PAUSE_SECONDS, QUICK_PAUSE_SECONDS = (1.0, 5.0), (0.3, 1.5)
CATCH_UP_SECONDS = 120
SIDE, FRAME_RATE, FRAME_COUNTS = 160, 25, (20, 35)

Lane = list[Victim]  # victims that share a parent are struck one after another; lanes overlap


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    modes = available_modes(embedded=embedded)
    # A process for each, since Django reads its settings once.
    with ProcessPoolExecutor(len(modes), multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        results = list(pool.map(_run_mode, modes, [quick] * len(modes)))
    totals = Counter[str]()
    for counts, _ in results:
        totals.update(counts)
    return {"modes": " and ".join(modes), "seed": SEED, **totals} | {k: v for _, own in results for k, v in own.items()}


def _run_mode(mode: str, quick: bool) -> tuple[dict[str, int], dict[str, Any]]:
    """Returns the counts that add up over the modes, and this mode's own figures."""
    with _installation(mode, quick) as (ours, lanes, folder):
        from benchmarks.faults.audit import audit, planted_loss_is_noticed, study_jobs
        from foundation.models import Job

        researcher, crowd = _people(ours[0], folder)
        kills = _work_under_fire(researcher, crowd, ours, lanes, quick)
        retried = _catch_up(ours)
        coders, answers, uploads = crowd.coders, crowd.acknowledged, researcher.acknowledged
        statuses = sum((coder.statuses for coder in coders), researcher.statuses)
        counts = {
            "faults": kills.total(),
            "acknowledged": answers + uploads,
            **audit(coders, researcher.sent),
            "jobs_unfinished": study_jobs().exclude(state=Job.State.DONE).count(),
            "acknowledged_answers": answers,
            "acknowledged_uploads": uploads,
            "jobs": study_jobs().count(),
            "jobs_run_again": study_jobs().filter(attempts__gt=1).count(),
            "jobs_retried_by_hand": retried,
            "replies_503": statuses[503],
            "replies_500": statuses[500],
        }
        own: dict[str, Any] = {f"killed_{name}": count for name, count in kills.items()}
        own["planted_loss_noticed"] = planted_loss_is_noticed(coders, researcher.sent)
        own["stop_seconds"], counts["children_left"] = _stop(ours)
    return counts, {f"{mode}_{key}": value for key, value in own.items()}


@contextmanager
def _installation(mode: str, quick: bool) -> Iterator[tuple[list[Server], list[Lane], Path]]:
    """Yields our own servers with the web server first, the victims, and a temporary folder."""
    with ExitStack() as stack:
        if mode == "scaled":
            database, broker = stack.enter_context(servers.postgres()), stack.enter_context(servers.redis())
        variables = servers.scaled_variables(database, broker) if mode == "scaled" else {}
        stack.enter_context(servers.installation(embedded=True, variables=variables))
        folder = os.environ["TMPDIR"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="affectbench-faults-"))
        workers = {
            queue: stack.enter_context(servers.worker("--queue", queue, "--concurrency", "1" if quick else "2"))
            for queue in (("default", "video") if mode == "scaled" else ())
        }
        web = stack.enter_context(servers.web("--workers", "1" if quick else "2"))
        lanes = [[one_child("web_process", web), parent_only("server", web)]]
        for queue, worker in workers.items():
            process = one_child(f"{queue}_worker_process", worker, queue)
            lanes.append([process, whole(f"{queue}_worker", worker, queue)])
        if mode == "scaled":
            lanes.append([whole("redis", broker), whole("postgresql", database)])
        else:
            lanes[0].append(one_child("worker", web, "video"))
        if quick:
            lanes = [[victim for victim in lane if victim.name in QUICK_VICTIMS[mode]] for lane in lanes]
        yield [web, *workers.values()], lanes, Path(folder)


def _people(web: Server, folder: Path) -> tuple[Researcher, Crowd]:
    import pandas as pd

    from annotation.services.clips import clips_store
    from annotation.services.studies import study_create
    from annotation.video import encode_frames
    from benchmarks.studies import open_round, study_of_white_clips
    from foundation.accounts.services import api_token_create, user_first

    user, round_ = user_first(), open_round(study_of_white_clips(200), quota=1000)
    tables, clips = (study_create(user, name=name, simulated=True) for name in ("Tables", "Videos"))
    clips_store(tables, pd.DataFrame({"clip": [f"clip-{number}" for number in range(IMPORTED_CLIPS)]}))
    videos = {}
    for count in FRAME_COUNTS:
        frames, own = [bytes([grey]) * SIDE * SIDE * 3 for grey in range(count)], Path(tempfile.mkdtemp(dir=folder))
        made = encode_frames(frames, own, size=(SIDE, SIDE), frame_rate=FRAME_RATE, duration_s=count / FRAME_RATE)
        videos[made.video] = count
    headers = {"Authorization": f"Bearer {api_token_create(user, name='benchmark')[1]}"}
    client = httpx.Client(base_url=web.url, headers=headers, timeout=60, trust_env=False)
    researcher = Researcher(client, tables.pk, clips.pk, videos, random.Random(SEED))
    return researcher, Crowd(web.port, round_.code, round_.protocol["consent"])


def _work_under_fire(
    researcher: Researcher, crowd: Crowd, ours: list[Server], lanes: list[Lane], quick: bool
) -> Counter[str]:
    """Returns how often each victim was killed."""

    def await_work() -> None:
        """So that each kill has something new to lose, and each recovery is shown."""
        answers, uploads = crowd.acknowledged + CODERS, researcher.acknowledged + 1
        wait_until(lambda: crowd.acknowledged >= answers and researcher.acknowledged >= uploads, "work to go on")

    def strike(number: int) -> list[str]:
        lane, chance = lanes[number], random.Random(SEED + number)
        order = lane if quick else [victim for _ in range(ROUNDS) for victim in chance.sample(lane, len(lane))]
        for victim in order:
            await_work()
            time.sleep(chance.uniform(*QUICK_PAUSE_SECONDS if quick else PAUSE_SECONDS))
            if victim.queue:
                _await_new_attempt(victim.queue)
            victim.strike(chance)
        await_work()
        return [victim.name for victim in order]

    def restart_what_exits() -> None:
        while not stop.wait(0.2):
            for server in ours:
                revive(server)

    stop = threading.Event()
    with researcher.client, ThreadPoolExecutor(CODERS + len(lanes) + 2) as pool:
        working = [pool.submit(crowd.code_until, stop, random.Random(SEED + number)) for number in range(CODERS)]
        working += [pool.submit(researcher.upload_until, stop, _backlog), pool.submit(restart_what_exits)]
        try:
            return Counter(name for names in pool.map(strike, range(len(lanes))) for name in names)
        finally:
            stop.set()
            for future in working:
                future.result()


def _backlog() -> int:
    from django.db import Error, connection

    from benchmarks.faults.audit import study_jobs
    from foundation.models import Job

    with suppress(Error), closing(connection):
        return study_jobs().filter(state__in=Job.UNFINISHED).count()
    return 0  # PostgreSQL is down, which the next upload should meet


def _await_new_attempt(queue: str) -> None:
    """So that a worker is killed at work, and not while it idles or starts."""
    from django.db import Error, connection

    from foundation.models import Job

    seen: list[set[tuple[int, int]]] = []

    def begun() -> bool:
        try:
            seen.append(set(Job.objects.filter(queue=queue, state=Job.State.RUNNING).values_list("pk", "attempts")))
        except Error:
            connection.close()
            return False
        return bool(seen[-1] - seen[0])

    wait_until(begun, f"a job on the {queue} queue")
    connection.close()


def _catch_up(ours: list[Server]) -> int:
    """Wait for the jobs. One that was killed too often stops by design: press its button, and count that."""
    from django.db import connection

    from benchmarks.faults.audit import study_jobs
    from foundation.jobs import job_retry
    from foundation.jobs.running import KEPT_STOPPING
    from foundation.models import Job

    connection.close()  # PostgreSQL has restarted since
    retried = []

    def ended() -> bool:
        for server in ours:
            revive(server)
        waiting = study_jobs().filter(state__in=Job.UNFINISHED).exists()
        stopped = list(study_jobs().filter(state=Job.State.FAILED, outcome=KEPT_STOPPING))
        for job in stopped:
            job_retry(job)
            retried.append(job)
        return not (waiting or stopped)

    with suppress(TimeoutError):  # they count as unfinished
        wait_until(ended, "the jobs", CATCH_UP_SECONDS)
    return len(retried)


def _stop(ours: list[Server]) -> tuple[float, int]:
    """How long SIGTERM takes to end everything, and how many processes outlive it."""
    children, started = [child for server in ours for child in descendants(server)], time.monotonic()
    with ThreadPoolExecutor() as pool:
        list(pool.map(Server.stop, ours))
    with suppress(TimeoutError):
        wait_until(lambda: all(map(has_ended, children)), "the children", 3)
    return round(time.monotonic() - started, 1), sum(not has_ended(child) for child in children)
