import subprocess

import imageio_ffmpeg
import pytest


@pytest.fixture
def plain_ffmpeg(tmp_path):
    """Runs ffmpeg in the test's folder, apart from the code under test. Arguments are split at spaces."""

    def run(arguments, *more):
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-hide_banner", "-nostdin", "-y", *arguments.split(), *more]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr.decode()
        return done

    return run


@pytest.fixture
def make(plain_ffmpeg, tmp_path):
    """Writes a test card under a name that picks its container."""

    def write(name, options="", *, size="160x120", seconds=1, sound=False):
        tone = f"-f lavfi -i sine=d={seconds}" if sound else ""
        plain_ffmpeg(f"-f lavfi -i testsrc=s={size}:r=25:d={seconds} {tone} {options} {name}")
        return tmp_path / name

    return write
