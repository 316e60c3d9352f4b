"""Short transactions that share a commit on SQLite, where writers queue for one lock and mostly wait for the disk."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from django.db import connection, transaction

P = ParamSpec("P")
T = TypeVar("T")
Waiting = tuple[Callable[[], Any], Future[Any]]

_waiting: deque[Waiting] = deque()
_writer = threading.Lock()


def short_transaction(work: Callable[P, T]) -> Callable[P, T]:
    """As `transaction.atomic`, for work that touches only the database: another thread may run it, or run it again."""

    @wraps(work)
    def committed(*arguments: P.args, **keywords: P.kwargs) -> T:
        call = partial(work, *arguments, **keywords)
        if connection.vendor != "sqlite" or connection.in_atomic_block:
            with transaction.atomic():
                return call()
        outcome: Future[T] = Future()
        _waiting.append((call, outcome))
        with _writer:
            if not outcome.done():
                with _turn_of_this_process():
                    _commit([_waiting.popleft() for _ in range(len(_waiting))])
        return outcome.result()

    return committed


def _commit(group: list[Waiting]) -> None:
    """Nobody learns a result before it is on disk, and one failure fails nobody else."""
    results, at_stake = [], group
    try:
        with transaction.atomic():
            for one in group:
                at_stake = [one]
                results.append(one[0]())
            at_stake = group
    except BaseException as error:
        for _, outcome in at_stake:
            outcome.set_exception(error)
        if rest := [one for one in group if one not in at_stake]:
            _commit(rest)
    else:
        for (_, outcome), result in zip(group, results, strict=True):
            outcome.set_result(result)


@contextmanager
def _turn_of_this_process() -> Iterator[None]:
    """SQLite's own waiting polls, which starves a process for seconds."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with Path(f"{connection.settings_dict['NAME']}-queue").open("ab") as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        yield
