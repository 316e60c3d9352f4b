import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from annotation.video import ffmpeg

HALF_A_MINUTE = ["-re", "-f", "lavfi", "-i", "testsrc=s=16x16:d=30", "-progress", "pipe:1", "-f", "null", "-"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's /proc and /dev/full")


def children(parent):
    """Ids by program name, cut to six letters."""
    ids = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    return {Path(f"/proc/{child}/comm").read_text().strip()[:6]: int(child) for child in ids}


def running(process_id):
    try:
        return "zombie" not in Path(f"/proc/{process_id}/status").read_text()
    except OSError:
        return False


def test_the_time_limit_stops_ffmpeg():
    with pytest.raises(TimeoutError):
        ffmpeg.run(HALF_A_MINUTE, time_limit_s=0.2)


@on_linux
def test_ffmpeg_has_low_priority_and_dies_with_its_worker():
    script = f"from annotation.video import ffmpeg; ffmpeg.run({HALF_A_MINUTE}, time_limit_s=30, on_line=print)"
    with subprocess.Popen([sys.executable, "-u", "-c", script], stdout=subprocess.PIPE) as worker:
        try:
            worker.stdout.readline()
            started = children(worker.pid)
            assert os.getpriority(os.PRIO_PROCESS, started["ffmpeg"]) >= 10
        finally:
            worker.kill()
    deadline = time.monotonic() + 10
    while any(map(running, started.values())) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(map(running, started.values()))


@on_linux
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_ffmpeg_is_not_blamed_on_the_file(how):
    def kill_at_first_report(line):
        if line == "progress=continue":
            os.kill(children(os.getpid())["ffmpeg"], how)

    with pytest.raises(OSError, match="stopped before"):
        ffmpeg.run(HALF_A_MINUTE, time_limit_s=30, on_line=kill_at_first_report)


@on_linux
def test_a_full_disk_is_not_blamed_on_the_file():
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        ffmpeg.run(["-f", "lavfi", "-i", "testsrc=d=1", "-f", "rawvideo", "/dev/full"], time_limit_s=30)


def test_a_failure_while_frames_are_fed_in_is_explained_by_the_log():
    with pytest.raises(ffmpeg.FfmpegError, match="no-such-option"):
        ffmpeg.run(["-no-such-option", "1"], time_limit_s=30, feed=iter([bytes(100_000)] * 10))
