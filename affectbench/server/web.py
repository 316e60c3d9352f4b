"""The HTTP server."""

import atexit
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection
from importlib import import_module
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from affectbench.server.children import STOP_GRACE_SECONDS, end_with_parent
from affectbench.server.turns import TakingTurns
from foundation.assets import ASSETS
from foundation.errors import InputError

REQUESTS_AT_ONCE = 8
THREADS = 1024  # started as needed: one waits on each slow download
CONNECTIONS = 4096
SWITCH_SECONDS = 0.0005  # a transaction waits for the interpreter after each statement, by default for 5 ms
OPEN_FILES = 10_240  # the most that macOS allows


def check_port_free(host: str, port: int) -> None:
    """Granian alone would share a taken port with another server, silently."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error


def serve_web(address: str, port: int, *, workers: int, on_ready: Callable[[], None]) -> None:
    """Serve until a signal says to stop."""
    _allow_many_connections()
    server = Granian(
        "affectbench.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=THREADS,
        blocking_threads_idle_timeout=30,
        backpressure=CONNECTIONS,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=STOP_GRACE_SECONDS,
        log_level=LogLevels.error,
        # Most of an arriving coder's requests are for these, and Granian sends them without Python.
        static_path_route=["/static/coding"],
        static_path_mount=[ASSETS / "static" / "coding"],
        static_path_expires=60,
    )
    threading.Thread(target=_when_ready, args=[address, port, on_ready], daemon=True).start()
    server.serve(target_loader=_load_application, wrap_loader=False)


def _allow_many_connections() -> None:
    """Each is an open file, and the usual limit of 1,024 is reached by a few hundred coders."""
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= usual < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _load_application() -> Any:
    end_with_parent()
    sys.setswitchinterval(SWITCH_SECONDS)
    atexit.register(os._exit, 0)  # Python's own ending aborts in Granian's threads that wait on a download
    application = import_module("affectbench.wsgi").application
    import_module("affectbench.urls")  # now, rather than during someone's first request
    return TakingTurns(application, REQUESTS_AT_ONCE)


def _when_ready(address: str, port: int, on_ready: Callable[[], None]) -> None:
    own_address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        with suppress(OSError):
            probe = HTTPConnection(own_address, port)
            probe.request("GET", "/healthz", headers={"Host": "localhost"})
            probe.getresponse()
            probe.close()
            return on_ready()
        time.sleep(0.1)
