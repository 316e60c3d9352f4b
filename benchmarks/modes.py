"""One measurement in embedded mode, and then in scaled mode."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from benchmarks import servers
from benchmarks.processes import Server, in_fresh_process


def available_modes(*, embedded: bool, only_one: bool = False) -> list[str]:
    has_services = servers.postgres_programs() and shutil.which("redis-server")
    modes = ["embedded", "scaled"] if has_services and not embedded else ["embedded"]
    return modes[-1:] if only_one else modes


def in_own_process(mode: str, measure: Callable[..., dict[str, Any]], *arguments: object) -> dict[str, Any]:
    """The figures' names start with the mode's."""
    return {f"{mode}_{name}": value for name, value in in_fresh_process(measure, *arguments).items()}


@contextmanager
def serving(mode: str, queue: str) -> Iterator[Server]:
    """A new installation, whose jobs on `queue` get done. Yields its web server."""
    with ExitStack() as stack:
        variables = {}
        if mode == "scaled":
            database, broker = stack.enter_context(servers.postgres()), stack.enter_context(servers.redis())
            variables = servers.scaled_variables(database, broker)
        stack.enter_context(servers.installation(embedded=True, variables=variables))
        if mode == "scaled":
            stack.enter_context(servers.worker("--queue", queue))
        yield stack.enter_context(servers.web())
