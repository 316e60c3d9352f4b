"""A simulated coder, who sends over HTTP what the coder page sends, but for fetching videos."""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any

ANSWER = {"label": "fear", "ratings": {"genuineness": 4, "confidence": 7}}
TIMES = {"first_choice_ms": 900, "decision_ms": 1200, "submit_ms": 2500}
WAIT_SECONDS = 0.05


@dataclass
class SimulatedCoder:
    port: int
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    acknowledged: list[int] = field(default_factory=list)  # trial numbers
    waits: list[float] = field(default_factory=list)  # seconds until each acknowledgement
    requests: int = 0
    status: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.connection = HTTPConnection("127.0.0.1", self.port, timeout=60)

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.connection.request("POST", f"/api/coding/{path}", json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        reply = response.read()
        self.requests += 1
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {reply[:200]!r}")
        return dict(json.loads(reply))

    def join(self, code: str, consent: str) -> None:
        self.token = self.post(f"rounds/{code}/join", {"consent": consent, "token": self.token}).get(
            "token", self.token
        )
        self.status = self.post("sync", {"events": []})

    def next_events(self) -> list[dict[str, Any]]:
        """The answer to the clip that was viewed, and the viewing of the next."""
        trials, events = list(self.status["trials"]), []
        if trials and trials[0]["viewed"]:
            events.append({"kind": "answer", "trial": trials.pop(0)["number"], "ticket": "first", **ANSWER, **TIMES})
        if trials:
            events.append({"kind": "view", "trial": trials[0]["number"], "ticket": "first"})
        return events

    def work(self, until: Callable[[], bool], *, resend_every: int = 0) -> None:
        """Judge with no pause. With `resend_every`, some requests go twice, as after a lost reply."""
        while self.status["state"] in ("coding", "wait") and not until():
            events = self.next_events()
            if not events:
                time.sleep(WAIT_SECONDS)
            if resend_every and self.requests % resend_every == 0:
                self.post("sync", {"events": events})
            started = time.perf_counter()
            self.status = self.post("sync", {"events": events})
            if events and events[0]["kind"] == "answer":
                self.waits.append(time.perf_counter() - started)
                self.acknowledged.append(events[0]["trial"])
