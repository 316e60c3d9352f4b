"""A server process on loopback that can be killed, and started again on the same port and folder."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from typing import Any, Self

import psutil

START_SECONDS = 240
STOP_SECONDS = 20


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def in_fresh_process(work: Callable[..., Any], *arguments: Any) -> Any:
    """Django reads its settings once in a process, and a process has one peak of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def wait_until(ready: Callable[[], bool], what: str, seconds: float = START_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Server:
    """Runs for the length of a `with` block. `options` are those of `subprocess.Popen`."""

    name: str
    command: list[str]
    ready: Callable[[], bool] = lambda: True
    port: int = 0
    url: str = ""
    stop_signal: int = signal.SIGTERM
    options: dict[str, Any] = field(default_factory=dict)
    process: subprocess.Popen[bytes] = field(init=False)

    def __enter__(self) -> Self:
        try:
            self.start()
        except (TimeoutError, KeyboardInterrupt):
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, **{"stdout": subprocess.DEVNULL, **self.options})
        wait_until(lambda: self.process.poll() is not None or self.ready(), self.name)
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.name} did not start.")

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        """SIGKILL for the process and all its children, as when their machine fails."""
        if self.process.poll() is not None:
            return
        parent = psutil.Process(self.process.pid)
        parent.suspend()  # so that it starts no more
        family = [parent, *parent.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.wait()
        wait_until(lambda: all(map(has_ended, family)), f"the end of {self.name}")


def has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
