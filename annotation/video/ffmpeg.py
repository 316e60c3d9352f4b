"""The one place that starts ffmpeg: confined to the file given, at low priority, for a limited time."""

import errno
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import imageio_ffmpeg

# Formats that hold their own pictures. Playlists, concat lists and image sequences name other files, so they are out.
CONTAINERS = "mov,matroska,avi,asf,flv,mpeg,mpegts,mpegvideo,mxf,ogg,dv,rm,gif"
MAX_PIXELS = 8192 * 4608  # a little over 8K
LOG_BYTES_KEPT = 256 * 1024  # from each end: the input is described first, and the cause of a failure comes last


class FfmpegError(Exception):
    """ffmpeg gave up on its input. The log names paths on the server, so it is not for users."""

    def __init__(self, log: str) -> None:
        super().__init__(log[-2000:])
        self.log = log


def reading(path: Path) -> list[str]:
    """Arguments that open this video file and nothing else, whatever it holds."""
    confined = ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-max_pixels", str(MAX_PIXELS)]
    return [*confined, "-i", address(path)]


def address(path: Path) -> str:
    """The path in a form that ffmpeg cannot take for an option or a protocol."""
    return f"file:{path.absolute()}"


def run(
    arguments: Sequence[str],
    *,
    time_limit_s: float,
    on_line: Callable[[str], None] | None = None,
    feed: Iterator[bytes] | None = None,
) -> str:
    """Run ffmpeg to its end and return its log.

    `on_line` gets each line of standard output; an exception from it stops ffmpeg. `feed` goes to standard input,
    for a command that prints nothing. Raises FfmpegError where the input is at fault, TimeoutError past the limit,
    and OSError where the machine is: a full disk, or ffmpeg killed.
    """
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-hide_banner", "-nostdin", "-nostats", "-y", *arguments]
    with tempfile.TemporaryFile() as log_file:
        with _supervised(command, log_file.fileno(), time_limit_s) as process:
            assert process.stdin
            assert process.stdout
            try:
                with process.stdin:
                    process.stdin.writelines(feed or ())
            except BrokenPipeError:
                pass  # ffmpeg ended early, and its log says why
            for line in process.stdout:
                if on_line:
                    on_line(line.decode(errors="replace").rstrip())
            process.wait()
        size = log_file.seek(0, os.SEEK_END)
        log_file.seek(0)
        head = log_file.read(LOG_BYTES_KEPT)
        log_file.seek(max(len(head), size - LOG_BYTES_KEPT))
        log = (head + log_file.read()).decode(errors="replace")
    if process.returncode == 0:
        return log
    if process.returncode == 256 - errno.ENOSPC:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if process.returncode < 0 or "Exiting normally, received signal" in log:
        raise OSError("ffmpeg was stopped before it had finished.")
    raise FfmpegError(log)


@contextmanager
def _supervised(command: list[str], log: int, time_limit_s: float) -> Iterator[subprocess.Popen[bytes]]:
    """A low-priority process that outlives neither this block, nor its time limit, nor the calling process."""
    pipe = subprocess.PIPE
    with ExitStack() as cleanup:
        if sys.platform == "win32":
            priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, creationflags=priority)
            cleanup.enter_context(process)
        else:
            process = subprocess.Popen(["nice", "-n", "10", *command], stdin=pipe, stdout=pipe, stderr=log)
            cleanup.enter_context(process)
            # The guard's input ends only when this process dies, which no Python code survives after a SIGKILL.
            guard = subprocess.Popen(["sh", "-c", f"read _; kill -9 {process.pid}"], stdin=pipe)
            cleanup.enter_context(guard)
            cleanup.callback(guard.kill)
        cleanup.callback(process.kill)

        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(time_limit_s, expire)
        timer.daemon = True
        timer.start()
        cleanup.callback(timer.cancel)
        yield process
    if expired.is_set():
        raise TimeoutError(f"ffmpeg ran for more than {time_limit_s:g} s.")
