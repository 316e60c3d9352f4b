"""Progress on standard error, for inputs that take long enough to wonder about."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

QUIET_SECONDS = 2.0
SECONDS_APART_ON_A_TERMINAL, SECONDS_APART_IN_A_LOG = 0.2, 10.0


class _StatusLine:
    """A terminal gets one line that changes, and a log a line now and then."""

    def __init__(self, doing: str, things: str) -> None:
        self.doing, self.things = doing, things
        self.on_terminal = sys.stderr.isatty()
        self.began = time.monotonic()
        self.due = self.began + QUIET_SECONDS
        self.counting = self.count_shown = False
        self.width = 0
        self.lock = threading.Lock()

    def count(self, done: float, total: int) -> None:
        with self.lock:
            self.counting = done != total
            if time.monotonic() < self.due and (self.counting or not self.count_shown):
                return
            self.count_shown = True
            things = f" ({int(done):,} of {total:,} {self.things})" if total > 1 else ""
            self._write(f"{self.doing}: {int(100 * done / total)}%{things}", keep=not self.counting)

    def tick(self, waiting: str, stop: threading.Event) -> None:
        while not stop.wait(SECONDS_APART_ON_A_TERMINAL):
            with self.lock:
                if not self.counting and time.monotonic() >= self.due:
                    self._write(f"{waiting}… {time.monotonic() - self.began:.0f} s", keep=False)

    def erase(self) -> None:
        if self.width:
            click.echo(f"\r{' ' * self.width}\r", nl=False, err=True)

    def _write(self, line: str, *, keep: bool) -> None:
        self.due = time.monotonic() + (SECONDS_APART_ON_A_TERMINAL if self.on_terminal else SECONDS_APART_IN_A_LOG)
        if self.on_terminal:
            click.echo(f"\r{line:<{self.width}}", nl=keep, err=True)
            self.width = 0 if keep else len(line)
        else:
            click.echo(line, err=True)


@contextmanager
def shown_progress(
    doing: str = "Reading outputs", things: str = "files", *, waiting: str = ""
) -> Iterator[Callable[[float, int], None]]:
    """A `progress(done, total)`. While nothing is being counted, a terminal shows `waiting` and the seconds."""
    line, stop = _StatusLine(doing, things), threading.Event()
    clock = threading.Thread(target=line.tick, args=(waiting, stop), daemon=True)
    if waiting and line.on_terminal:
        clock.start()
    try:
        yield line.count
    finally:
        stop.set()
        if clock.is_alive():
            clock.join()
        line.erase()


@contextmanager
def shown_steps() -> Iterator[Callable[[str], None]]:
    """A `say(text)` for work in a few long steps. A terminal also shows each step's seconds."""
    with ExitStack() as step:

        def say(text: str) -> None:
            step.close()
            click.echo(text, err=True)
            step.enter_context(shown_progress(waiting="Working"))

        yield say
