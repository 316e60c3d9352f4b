"""Progress on standard error, for inputs that take long enough to wonder about."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

QUIET_SECONDS = 2.0
SECONDS_APART_ON_A_TERMINAL, SECONDS_APART_IN_A_LOG = 0.2, 10.0


@contextmanager
def shown_progress(doing: str = "Reading outputs", things: str = "files") -> Iterator[Callable[[float, int], None]]:
    """A `progress(done, total)`. A terminal gets one line that changes, and a log a line now and then."""
    on_terminal = sys.stderr.isatty()
    due, line_is_open = time.monotonic() + QUIET_SECONDS, False
    shown = False

    def show(done: float, total: int) -> None:
        nonlocal due, shown, line_is_open
        finished = done == total
        if time.monotonic() < due and not (shown and finished):
            return
        due = time.monotonic() + (SECONDS_APART_ON_A_TERMINAL if on_terminal else SECONDS_APART_IN_A_LOG)
        shown, line_is_open = True, on_terminal and not finished
        files = f" ({int(done):,} of {total:,} {things})" if total > 1 else ""
        line = f"{doing}: {int(100 * done / total)}%{files}"
        click.echo(f"\r{line}" if on_terminal else line, nl=not line_is_open, err=True)

    try:
        yield show
    finally:
        if line_is_open:
            click.echo(err=True)
