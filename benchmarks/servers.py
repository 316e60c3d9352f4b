"""Throwaway servers on loopback. Each can be killed and started again: see `Server`."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from redis import Redis, RedisError

from benchmarks.processes import Server, free_port, is_listening

AFFECTBENCH = [sys.executable, "-P", "-m", "affectbench"]


def is_healthy(port: int) -> bool:
    return _status(port, "GET", "/healthz") == 200


def _status(port: int, method: str, path: str) -> int | None:
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request(method, path)
        return connection.getresponse().status
    except OSError:
        return None
    finally:
        connection.close()


def postgres_programs() -> Path | None:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


@contextmanager
def postgres(*settings: str) -> Iterator[Server]:
    """With its default, durable settings, but for those given as `name=value`. Its `url` is a DATABASE_URL."""
    programs = postgres_programs() or sys.exit("PostgreSQL is not installed.")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="affectbench-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        create = [f"{programs}/initdb", "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        serve = [f"{programs}/postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", folder]
        probe = [f"{programs}/pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
        with Server(
            "PostgreSQL",
            [*serve, *(f"--{setting}" for setting in settings)],
            lambda: subprocess.call(probe) == 0,
            port,
            f"postgres://postgres@127.0.0.1:{port}/postgres",
            stop_signal=signal.SIGINT,
            options={"user": user, "cwd": folder, "stderr": subprocess.DEVNULL},
        ) as server:
            yield server


def redis() -> Server:
    """Keeps nothing on disk, as in docker-compose.yml. Its `url` is a REDIS_URL."""
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"

    def answers() -> bool:
        try:
            with Redis.from_url(url) as client:
                return bool(client.ping())
        except RedisError:
            return False

    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--databases", "256"]
    return Server("Redis", command, answers, port, url)


@contextmanager
def s3() -> Iterator[Server]:
    """Moto's server, with an empty bucket in memory. Its `url` is an AFFECTBENCH_S3_URL."""
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    port = free_port()
    with Server(
        "The S3 server",
        [sys.executable, "-P", "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)],
        lambda: is_listening(port) and _status(port, "PUT", "/affectbench") == 200,
        port,
        f"http://made-up-key:made-up-secret@127.0.0.1:{port}/affectbench",
        options={"stderr": subprocess.DEVNULL, "env": os.environ | {"MOTO_EC2_LOAD_DEFAULT_AMIS": "false"}},
    ) as server:
        yield server


def scaled_variables(database: Server, broker: Server, bucket: Server | None = None) -> dict[str, str]:
    """What every process of one scaled installation is given."""
    variables = {"DATABASE_URL": database.url, "REDIS_URL": broker.url, "AFFECTBENCH_SECRET_KEY": secrets.token_hex(32)}
    return variables | ({"AFFECTBENCH_S3_URL": bucket.url} if bucket else {})


def web(*options: str, env: Mapping[str, str] | None = None) -> Server:
    """`affectbench serve`, as a user starts it."""
    port = free_port()
    command = [*AFFECTBENCH, "serve", "--port", str(port), *options]
    url = f"http://127.0.0.1:{port}"
    return Server("The web server", command, lambda: is_healthy(port), port, url, options={"env": env})


def worker(*options: str, env: Mapping[str, str] | None = None) -> Server:
    """`affectbench worker`. Nothing waits for it: its jobs do."""
    return Server("The worker", [*AFFECTBENCH, "worker", *options], options={"env": env})


@contextmanager
def web_server() -> Iterator[int]:
    """Yields the port of `web`."""
    with web() as server:
        yield server.port


@contextmanager
def installation(*, embedded: bool, variables: Mapping[str, str] | None = None) -> Iterator[str]:
    """Point this process, and its children, at a new installation. Yields the database's name.

    Unless `embedded`, or `variables` name one, it gets a PostgreSQL of its own.
    Import models only inside the block: Django reads its settings once.
    """
    with ExitStack() as stack:
        for name in ("DATABASE_URL", "REDIS_URL", *(name for name in os.environ if name.startswith("AFFECTBENCH_"))):
            os.environ.pop(name, None)
        os.environ["AFFECTBENCH_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="affectbench-"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "affectbench.settings"
        os.environ.update(variables or {})
        if not embedded and "DATABASE_URL" not in os.environ and postgres_programs():
            os.environ["DATABASE_URL"] = stack.enter_context(postgres()).url
        from django.db import connection

        from affectbench.startup import open_installation

        open_installation()
        stack.callback(connection.close)
        yield connection.vendor
