"""A simulated visitor to the coder page, who makes each of its requests at a human pace.

It reads bare sockets into one shared buffer: an HTTP library would take most of the CPU that the server needs, and
would read ahead of a slow line.
"""

import asyncio
import json
import random
import re
import secrets
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from benchmarks.coders import TIMES

PATIENCE_SECONDS = 15  # the page's own, for a reply
SLOW_BYTES_A_SECOND, SLOW_BUFFER_BYTES, ETHERNET_SEGMENT_BYTES = 125_000, 32_768, 1_400
LINKED = re.compile(r"""(?:src=|href=|from |import |url\()["']?((?:/static|\.\.?)/[^"')]+)""")
CONTENT_LENGTH = re.compile(rb"(?im)^content-length: *(\d+)")
LAST_CHUNK = b"\r\n0\r\n\r\n"

_discarded = memoryview(bytearray(1 << 20))


class RequestError(Exception):
    pass


class Line:
    """One kept-alive connection."""

    def __init__(self, port: int, *, slow: bool = False) -> None:
        self.port, self.slow = port, slow
        self.requests = self.received = 0
        self._socket: socket.socket | None = None

    async def ask(self, path: str, token: str = "", body: Any = None, *, keep: bool = True) -> bytes:
        content = b"" if body is None else json.dumps(body).encode()
        head = [f"{'POST' if content else 'GET'} {path} HTTP/1.1", "Host: localhost", "Accept-Encoding: identity"]
        head += [f"Authorization: Bearer {token}"] if token else []
        head += ["Content-Type: application/json", f"Content-Length: {len(content)}"] if content else []
        self.requests += 1
        async with asyncio.timeout(PATIENCE_SECONDS):
            line, reply = await self._send("\r\n".join([*head, "", ""]).encode() + content)
            while b"\r\n\r\n" not in reply:
                reply += await self._read(line, 4096)
        headers, reply = reply.split(b"\r\n\r\n", 1)
        if headers[9:12] not in (b"200", b"201"):
            raise RequestError(f"status {headers[9:12].decode()}")
        length = CONTENT_LENGTH.search(headers)
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not length and not reply.endswith(LAST_CHUNK):  # a script or a style sheet
                reply += await self._read(line, SLOW_BUFFER_BYTES)
        left = int(length[1]) - len(reply) if length else 0
        while left:
            async with asyncio.timeout(PATIENCE_SECONDS):
                part = await self._read(line, min(left, SLOW_BUFFER_BYTES) if self.slow else left)
            left -= len(part)
            reply += part if keep else b""
            if self.slow:
                await asyncio.sleep(len(part) / SLOW_BYTES_A_SECOND)
        return reply

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    async def _send(self, request: bytes) -> tuple[socket.socket, bytes]:
        """As browsers do, it connects again if the server has closed an idle connection."""
        reused = self._socket is not None
        line = self._socket or await self._connect()
        try:
            await asyncio.get_running_loop().sock_sendall(line, request)
            return line, bytes(await self._read(line, 4096))
        except ConnectionError:
            if not reused:
                raise
        self.close()
        return await self._send(request)

    async def _connect(self) -> socket.socket:
        self._socket = line = socket.socket()
        line.setblocking(False)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.slow:  # with loopback's large segments and buffers, the kernel would swallow a whole clip
            line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SLOW_BUFFER_BYTES)
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, ETHERNET_SEGMENT_BYTES)
        await asyncio.get_running_loop().sock_connect(line, ("127.0.0.1", self.port))
        return line

    async def _read(self, line: socket.socket, most: int) -> bytes | memoryview:
        """A large read goes to the shared buffer, so only its length means anything."""
        loop = asyncio.get_running_loop()
        part: bytes | memoryview
        if most <= SLOW_BUFFER_BYTES * 4:
            part = await loop.sock_recv(line, most)
        else:
            part = _discarded[: await loop.sock_recv_into(line, _discarded[:most])]
        if not part:
            raise ConnectionResetError
        self.received += len(part)
        return part


async def page_files(port: int, code: str) -> list[str]:
    """Every script, style sheet and picture that the page leads to."""
    line, paths = Line(port), [f"/code/{code}/"]
    for path in paths:
        linked = LINKED.findall((await line.ask(path)).decode(errors="ignore"))
        paths += sorted({urljoin(path, link) for link in linked} - set(paths))
    line.close()
    return paths[1:]


@dataclass
class Visitor:
    port: int
    code: str
    consent: str
    labels: Sequence[str]
    pace_seconds: float  # to watch a clip and answer, on average
    chance: random.Random
    slow: bool = False
    most_answers: int = 10**9
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    acknowledged: list[int] = field(default_factory=list)  # trial numbers
    timings: list[tuple[float, float]] = field(default_factory=list)  # when each was sent, and acknowledged
    error: str = ""

    def __post_init__(self) -> None:
        self.line, self.video_line = Line(self.port), Line(self.port, slow=self.slow)
        self._clips: dict[int, asyncio.Task[Any]] = {}
        self._one_at_a_time = asyncio.Lock()

    async def take_part(self, files: Sequence[str], *, after: float = 0) -> None:
        """Until it is cancelled. An error ends the visit: the real page would try again, which would hide it."""
        try:
            await asyncio.sleep(after)
            async with asyncio.TaskGroup() as self._downloads:
                await self._visit(files)
        except ExceptionGroup as errors:
            self.error = repr(errors.exceptions[0])
        finally:
            self.line.close()
            self.video_line.close()

    async def _visit(self, files: Sequence[str]) -> None:
        for path in [f"/code/{self.code}/", *files]:
            await self.line.ask(path, keep=False)
        await self.line.ask(f"/api/coding/rounds/{self.code}/join", body={"consent": self.consent, "token": self.token})
        held = await self._sync([])
        answer: list[dict[str, Any]] = []
        while held and len(self.acknowledged) < self.most_answers:
            number = held[0]
            if answer and not self._clips[number].done():
                await self._sync(answer)
                answer = []
            # Cancelled alone, it would leave its unread rest to the next download.
            await asyncio.shield(self._clips[number])
            event = {"trial": number, "ticket": "first"}
            held = await self._sync([*answer, {"kind": "view", **event}])
            await asyncio.sleep(self.pace_seconds * self.chance.uniform(0.6, 1.4))
            ratings = {"genuineness": self.chance.randint(1, 7), "confidence": self.chance.randint(1, 10)}
            answer = [{"kind": "answer", **event, "label": self.chance.choice(self.labels), "ratings": ratings} | TIMES]
            held.remove(number)
        await self._sync(answer)

    async def _sync(self, events: list[dict[str, Any]]) -> list[int]:
        """Returns the held trials, and starts to fetch those that are new."""
        sent = time.monotonic()
        status = json.loads(await self.line.ask("/api/coding/sync", self.token, {"events": events}))
        if events and events[0]["kind"] == "answer":
            self.acknowledged.append(events[0]["trial"])
            self.timings.append((sent, time.monotonic()))
        if status["state"] not in ("coding", "done") or status["viewing"] not in (None, "granted"):
            raise RequestError(f"state {status['state']}, viewing {status['viewing']}")
        held = [trial["number"] for trial in status["trials"]]
        for number in held:
            if number not in self._clips:
                self._clips[number] = self._downloads.create_task(self._download(number))
        return held

    async def _download(self, number: int) -> None:
        async with self._one_at_a_time:
            await self.video_line.ask(f"/api/coding/trials/{number}/video", self.token, keep=False)
