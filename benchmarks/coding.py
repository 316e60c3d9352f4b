"""Judgements a second from 16 coders who never pause, and whether quotas hold under them."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks.coders import SimulatedCoder
from benchmarks.servers import installation, web_server

if TYPE_CHECKING:
    from annotation.models import Round

CODERS = 16
ROOMY_QUOTA = 100  # never reached while the rate is measured
LONGEST_SECONDS = 120


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    seconds = 5 if quick else 15
    with installation(embedded=embedded) as database, web_server() as port:
        from benchmarks.audit import lost_and_duplicated, off_quota
        from benchmarks.studies import add_history, open_round, study_of_white_clips

        scarce = open_round(study_of_white_clips(150 if quick else 500), quota=5, play_once=True)
        coders, _ = _crowd(port, scarce, LONGEST_SECONDS, resend_every=7)
        figures: dict[str, Any] = {"database": database, "coders": CODERS, **off_quota(scarce)}

        sizes = {"": (1_000, 0)} | ({} if quick else {"_50k_clips": (50_000, 0), "_1m_stored": (50_000, 20)})
        for suffix, (clips, judgements_a_clip) in sizes.items():
            round_ = open_round(study_of_white_clips(clips), quota=ROOMY_QUOTA)
            if judgements_a_clip:
                add_history(round_, judgements_a_clip=judgements_a_clip)
            crowd, elapsed = _crowd(port, round_, seconds)
            waits = [wait for coder in crowd for wait in coder.waits]
            figures[f"judgements_per_second{suffix}"] = round(len(waits) / elapsed, 1)
            figures[f"acknowledged_ms_p95{suffix}"] = round(float(np.percentile(waits, 95)) * 1000, 1)
            figures[f"requests_per_judgement{suffix}"] = round(sum(coder.requests for coder in crowd) / len(waits), 3)
            coders += crowd
        figures["queries_per_judgement"] = _queries_per_judgement(port, round_)
        return figures | {"acknowledged": sum(len(c.acknowledged) for c in coders)} | lost_and_duplicated(coders)


def _crowd(port: int, round_: "Round", seconds: float, resend_every: int = 0) -> tuple[list[SimulatedCoder], float]:
    """The time includes joining."""
    coders = [SimulatedCoder(port) for _ in range(CODERS)]
    started = time.monotonic()

    def take_part(coder: SimulatedCoder) -> None:
        coder.join(round_.code, round_.protocol["consent"])
        coder.work(lambda: time.monotonic() > started + seconds, resend_every=resend_every)

    with ThreadPoolExecutor(CODERS) as pool:
        list(pool.map(take_part, coders))
    return coders, time.monotonic() - started


def _queries_per_judgement(port: int, round_: "Round", judgements: int = 50) -> float:
    """Counted in this process, on the same database and through the same views."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    coder = SimulatedCoder(port)
    coder.join(round_.code, round_.protocol["consent"])
    coder.work(lambda: len(coder.acknowledged) > 0)
    client = Client(headers={"Authorization": f"Bearer {coder.token}", "Host": "localhost"})
    with CaptureQueriesContext(connection) as queries:
        for _ in range(judgements):
            coder.status = client.post("/api/coding/sync", {"events": coder.next_events()}, "application/json").json()
    return len(queries) / judgements
