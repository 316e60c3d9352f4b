"""Judgements a second from 16 coders who never pause, beside Label Studio, and whether quotas hold under them."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks import label_studio
from benchmarks.coders import SimulatedCoder
from benchmarks.modes import in_own_process
from benchmarks.servers import installation, web_server

if TYPE_CHECKING:
    from annotation.models import Round

CODERS = 16
ROOMY_QUOTA = 100  # never reached while the rate is measured
LONGEST_SECONDS = 120
SECONDS, QUICK_SECONDS = 10, 5
CLIPS = 1_000


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    figures = _measure(quick=quick, embedded=embedded)
    if quick:
        return figures
    rate = figures["judgements_per_second"]
    for suffix in ("_50k_clips", "_1m_stored"):
        figures[f"share_of_rate{suffix}"] = round(figures[f"judgements_per_second{suffix}"] / rate, 2)
    if figures["database"] != "sqlite":
        figures |= in_own_process("embedded", _embedded_rate)
    if label_studio.is_present():
        with label_studio.label_studio() as measure:
            peer = measure("--tasks", CLIPS, "--users", CODERS, "--seconds", SECONDS)
        figures |= {
            "label_studio": peer["label_studio"],
            "label_studio_judgements_per_second": peer["loops_per_s"],
            "label_studio_acknowledged_ms_p95": peer["p95_ms"],
            "label_studio_queries_per_judgement": sum(peer["sql_next_post"]),
            "label_studio_errors": sum(peer["errors"].values()),
            "times_label_studio": round(rate / peer["loops_per_s"], 1),
        }
    return figures


def _embedded_rate() -> dict[str, float]:
    with installation(embedded=True), web_server() as port:
        from benchmarks.studies import open_round, study_of_white_clips

        return _rate(*_crowd(port, open_round(study_of_white_clips(CLIPS), quota=ROOMY_QUOTA), SECONDS))


def _rate(crowd: list[SimulatedCoder], seconds: float) -> dict[str, float]:
    waits = [wait for coder in crowd for wait in coder.waits]
    return {
        "judgements_per_second": round(len(waits) / seconds, 1),
        "acknowledged_ms_p95": round(float(np.percentile(waits, 95)) * 1000, 1),
        "requests_per_judgement": round(sum(coder.requests for coder in crowd) / len(waits), 3),
    }


def _measure(*, quick: bool, embedded: bool) -> dict[str, Any]:
    with installation(embedded=embedded) as database, web_server() as port:
        from benchmarks.audit import lost_and_duplicated, off_quota
        from benchmarks.studies import add_history, open_round, study_of_white_clips

        scarce = open_round(study_of_white_clips(150 if quick else 500), quota=5, play_once=True)
        coders, _ = _crowd(port, scarce, LONGEST_SECONDS, resend_every=7)
        figures: dict[str, Any] = {"database": database, "coders": CODERS, **off_quota(scarce)}

        sizes = {"": (CLIPS, 0)} | ({} if quick else {"_50k_clips": (50_000, 0), "_1m_stored": (50_000, 20)})
        for suffix, (clips, judgements_a_clip) in sizes.items():
            round_ = open_round(study_of_white_clips(clips), quota=ROOMY_QUOTA)
            if judgements_a_clip:
                add_history(round_, judgements_a_clip=judgements_a_clip)
            crowd, elapsed = _crowd(port, round_, QUICK_SECONDS if quick else SECONDS)
            figures |= {name + suffix: value for name, value in _rate(crowd, elapsed).items()}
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
