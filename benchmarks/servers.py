"""Throwaway servers on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path

START_SECONDS = 60


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(ready: Callable[[], bool], what: str, seconds: float = START_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)


def is_healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def stopped_after(process: subprocess.Popen[bytes], stop_signal: int = 15) -> Iterator[subprocess.Popen[bytes]]:
    try:
        yield process
    finally:
        process.send_signal(stop_signal)
        process.wait()


def postgres_programs() -> Path | None:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


@contextmanager
def postgres(programs: Path) -> Iterator[str]:
    """A new server with its default, durable settings. Yields its DATABASE_URL."""
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="affectbench-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        create = [f"{programs}/initdb", "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        serve = [f"{programs}/postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", folder]
        probe = [f"{programs}/pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
        with stopped_after(subprocess.Popen(serve, user=user, cwd=folder, stderr=subprocess.DEVNULL), stop_signal=2):
            wait_until(lambda: subprocess.call(probe) == 0, "PostgreSQL")
            yield f"postgres://postgres@127.0.0.1:{port}/postgres"


@contextmanager
def installation(*, embedded: bool) -> Iterator[str]:
    """Point this process, and its children, at a new installation. Yields the database's name.

    Import models only inside the block: Django reads its settings once.
    """
    with ExitStack() as stack:
        for name in ("DATABASE_URL", "REDIS_URL", *(name for name in os.environ if name.startswith("AFFECTBENCH_"))):
            os.environ.pop(name, None)
        os.environ["AFFECTBENCH_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="affectbench-"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "affectbench.settings"
        if not embedded and (programs := postgres_programs()):
            os.environ["DATABASE_URL"] = stack.enter_context(postgres(programs))
        from django.db import connection

        from affectbench.startup import open_installation

        open_installation()
        stack.callback(connection.close)
        yield connection.vendor


@contextmanager
def web_server() -> Iterator[int]:
    """`affectbench serve`, as a user starts it. Yields its port."""
    port = free_port()
    command = [sys.executable, "-P", "-m", "affectbench", "serve", "--port", str(port)]
    with stopped_after(subprocess.Popen(command, stdout=subprocess.DEVNULL)) as server:
        wait_until(lambda: is_healthy(port) or server.poll() is not None, "the web server")
        if server.poll() is not None:
            raise RuntimeError("The web server did not start.")
        yield port
