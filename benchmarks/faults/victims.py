"""The processes that the fault benchmark kills. Each is one that it started, or a child of one."""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.processes import Server, has_ended, wait_until

LONGEST_DOWN_SECONDS = 1.0

_turns: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)  # so that no server is started twice


@dataclass(frozen=True)
class Victim:
    name: str
    strike: Callable[[random.Random], None]  # returns once the victim is on its way back
    queue: str | None = None  # where it does jobs, one of its queues


def whole(name: str, server: Server, queue: str | None = None) -> Victim:
    """The process with all its children, as when their machine fails."""

    def strike(chance: random.Random) -> None:
        if queue:
            _once_working(server, does_jobs=True)
        with _turns[id(server)]:
            server.kill()
            time.sleep(chance.uniform(0, LONGEST_DOWN_SECONDS))
        revive(server)

    return Victim(name, strike, queue)


def parent_only(name: str, server: Server) -> Victim:
    """Its children, ffmpeg among them, must then end by themselves."""

    def strike(chance: random.Random) -> None:
        _once_working(server, does_jobs=False)
        with _turns[id(server)]:
            children = descendants(server)
            server.process.kill()
            server.process.wait()
            wait_until(lambda: all(map(has_ended, children)), f"the children of {name} to end")
        revive(server)

    return Victim(name, strike)


def one_child(name: str, server: Server, queue: str | None = None) -> Victim:
    """Its parent must replace it."""

    def strike(chance: random.Random) -> None:
        while True:
            with suppress(psutil.NoSuchProcess, IndexError):
                chance.choice(_once_working(server, does_jobs=bool(queue))).kill()
                return

    return Victim(name, strike, queue)


def revive(server: Server) -> None:
    """As a container's restart policy does: nothing starts while its database is away."""
    wait_until(lambda: _revived(server), f"{server.name} to start")


def descendants(server: Server) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(server.process.pid).children(recursive=True)
    return []


def _revived(server: Server) -> bool:
    with _turns[id(server)], suppress(RuntimeError):
        if server.process.poll() is not None:
            server.start()
        return True
    return False


def _once_working(server: Server, does_jobs: bool) -> list[psutil.Process]:
    """To kill what is only starting would be no test."""
    wait_until(lambda: _revived(server) and bool(_working_processes(server, does_jobs)), f"{server.name} to work")
    return _working_processes(server, does_jobs)


def _working_processes(server: Server, does_jobs: bool) -> list[psutil.Process]:
    """Those that serve requests hold the port open, and those that do jobs a lock on their scratch folder."""
    found = []
    for process in descendants(server):
        with suppress(psutil.Error):
            if does_jobs:
                works = any("affectbench-worker-" in file.path for file in process.open_files())
            else:
                works = any(link.laddr and link.laddr.port == server.port for link in process.net_connections())
            if works and "ffmpeg" not in process.name():
                found.append(process)
    return found
