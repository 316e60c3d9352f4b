"""A simulated researcher at the REST API, and coders who answer meanwhile. Use these inside `servers.installation`."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import httpx

from benchmarks.coders import SimulatedCoder
from benchmarks.processes import Server, wait_until

if TYPE_CHECKING:
    from annotation.models import Round

LONGEST_SECONDS = 600


class Researcher(httpx.Client):
    def __init__(self, web: Server) -> None:
        from foundation.accounts.services import api_token_create, user_first

        super().__init__(
            base_url=f"{web.url}/api/studies/",
            headers={"Authorization": f"Bearer {api_token_create(user_first(), name='benchmark')[1]}"},
            timeout=LONGEST_SECONDS,
            trust_env=False,
            event_hooks={"response": [httpx.Response.raise_for_status]},
        )

    def new_study(self) -> int:
        return int(self.post("", json={"name": "Simulated"}).json()["id"])

    def upload(self, study: int, path: str, *files: Path, **fields: Any) -> None:
        """Returns once all of it is stored."""
        from foundation.models import Job

        with ExitStack() as stack:
            parts = [("files", (file.name, stack.enter_context(file.open("rb")))) for file in files]
            self.post(f"{study}/{path}", files=parts, data=fields)
        unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
        wait_until(lambda: not unfinished.exists(), "the import", LONGEST_SECONDS)
        if failed := Job.objects.filter(state=Job.State.FAILED).first():
            raise RuntimeError(failed.outcome)


@contextmanager
def coders_answering(port: int, round_: "Round", *, coders: int, pause_seconds: float) -> Iterator[list[float]]:
    """After the block, the list holds the milliseconds that each answer took to be acknowledged."""
    crowd, stop = [SimulatedCoder(port) for _ in range(coders)], threading.Event()
    waits_ms: list[float] = []
    for coder in crowd:
        coder.join(round_.code, round_.protocol["consent"])

    def answer(number: int) -> None:
        time.sleep(pause_seconds * number / coders)  # or they would all ask at the same moments
        crowd[number].work(lambda: stop.wait(pause_seconds) and bool(crowd[number].waits))

    with ThreadPoolExecutor(coders) as pool:
        working = pool.map(answer, range(coders))
        try:
            yield waits_ms
        finally:
            stop.set()
        list(working)
    waits_ms += [1000 * wait for coder in crowd for wait in coder.waits]
