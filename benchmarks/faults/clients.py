"""Simulated people who carry on through outages, and note what the server acknowledged."""

import hashlib
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any

import httpx

from benchmarks.coders import SimulatedCoder

LABELS = ("anger", "disgust", "fear", "happiness", "sadness", "surprise")
IMPORTED_CLIPS, IMPORTED_CODERS = 60, 20
ANSWERS_A_CODER = 30
CODER_PAUSE_SECONDS = 0.1
UPLOAD_PAUSE_SECONDS = 0.5
LONGEST_BACKLOG = 20
PATIENCE_SECONDS = 120

Fact = tuple[Any, ...]


@dataclass
class StubbornCoder(SimulatedCoder):
    """Sends each request again until it is acknowledged, as the coder page does. No two answers are alike."""

    chance: random.Random = field(default_factory=random.Random)
    answers: dict[int, Fact] = field(default_factory=dict)  # by trial number
    statuses: Counter[int] = field(default_factory=Counter)

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(CODER_PAUSE_SECONDS)
            try:
                self.connection.request("POST", f"/api/coding/{path}", json.dumps(body).encode(), headers)
                response = self.connection.getresponse()
                reply = response.read()
            except (OSError, HTTPException):
                self.connection.close()
                continue
            self.statuses[response.status] += 1
            if response.status < 300:
                return dict(json.loads(reply))
            if response.status < 500:
                raise RuntimeError(f"{path} answered {response.status}: {reply[:200]!r}")
        raise TimeoutError(f"{path} was not acknowledged within {PATIENCE_SECONDS} s.")

    def next_events(self) -> list[dict[str, Any]]:
        events = super().next_events()
        for event in (event for event in events if event["kind"] == "answer"):
            ratings = {"genuineness": self.chance.randint(1, 7), "confidence": self.chance.randint(1, 7)}
            event.update(label=self.chance.choice(LABELS), ratings=ratings, decision_ms=self.chance.randint(900, 2500))
            self.answers[event["trial"]] = (event["label"], *sorted(ratings.items()), event["decision_ms"])
        return events


@dataclass
class Crowd:
    port: int
    code: str
    consent: str
    coders: list[StubbornCoder] = field(default_factory=list)

    @property
    def acknowledged(self) -> int:
        return sum(len(coder.acknowledged) for coder in self.coders)

    def code_until(self, stop: threading.Event, chance: random.Random) -> None:
        """One coder after another, so that joining meets the faults too."""
        while not stop.is_set():
            self._take_part(StubbornCoder(self.port, chance=chance), stop)

    def _take_part(self, coder: StubbornCoder, stop: threading.Event) -> None:
        self.coders.append(coder)
        coder.join(self.code, self.consent)
        coder.work(lambda: stop.is_set() or len(coder.acknowledged) >= ANSWERS_A_CODER)
        coder.connection.close()


@dataclass
class Sent:
    """An upload, with the rows that it must come to. One that was not acknowledged may also come to none."""

    name: str
    facts: list[Fact]
    acknowledged: bool = False


@dataclass
class Researcher:
    """Uploads judgements, classifier outputs and videos in turn."""

    client: httpx.Client
    table_study: int
    video_study: int
    videos: dict[Path, int]  # each with its number of frames
    chance: random.Random
    sent: list[Sent] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)

    @property
    def acknowledged(self) -> int:
        return sum(upload.acknowledged for upload in self.sent)

    def upload_until(self, stop: threading.Event, backlog: Callable[[], int]) -> None:
        makers = (self._judgements, self._outputs, self._video)
        for number in count():
            name = f"upload-{number}"
            path, suffix, content, fields, facts = makers[number % len(makers)](name)
            self.sent.append(Sent(name, facts))
            try:
                reply = self.client.post(f"/api/studies/{path}", data=fields, files={"files": (name + suffix, content)})
            except httpx.TransportError:
                pass
            else:
                self.statuses[reply.status_code] += 1
                self.sent[-1].acknowledged = reply.is_success
                if reply.is_client_error:
                    reply.raise_for_status()
            # Without a bound, a slow machine would queue more than it can work off by the end.
            while not stop.wait(UPLOAD_PAUSE_SECONDS) and backlog() > LONGEST_BACKLOG:
                pass
            if stop.is_set():
                return

    def _judgements(self, name: str) -> tuple[str, str, bytes, dict[str, str], list[Fact]]:
        rows = [
            (f"clip-{clip}", f"{name}/{coder}", self.chance.choice(LABELS))
            for clip in range(IMPORTED_CLIPS)
            for coder in range(IMPORTED_CODERS)
        ]
        return f"{self.table_study}/judgements/upload/", ".csv", _csv("clip,coder,label", rows), {}, rows

    def _outputs(self, name: str) -> tuple[str, str, bytes, dict[str, str], list[Fact]]:
        rows = [
            (f"clip-{clip}", self.chance.choice(LABELS), self.chance.randint(1, 99) / 100)
            for clip in range(IMPORTED_CLIPS)
        ]
        fields = {"classifier": name, "confirm": "true"}
        return f"{self.table_study}/outputs/", ".csv", _csv("clip,label,confidence", rows), fields, rows

    def _video(self, name: str) -> tuple[str, str, bytes, dict[str, str], list[Fact]]:
        path, frames = self.chance.choice(list(self.videos.items()))
        content = path.read_bytes()
        return f"{self.video_study}/clips/upload/", ".mp4", content, {}, [(hashlib.sha256(content).hexdigest(), frames)]


def _csv(header: str, rows: list[Any]) -> bytes:
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()
