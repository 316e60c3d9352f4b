"""Videos whose frames carry their own numbers, read back apart from the code under test."""

import subprocess

import imageio_ffmpeg
import numpy as np

BITS, STRIPE, HEIGHT = 10, 8, 32
WIDTH = BITS * STRIPE
SAMPLE_RATE = 48000
# Each frame's start as ffmpeg computes it, the clock's rate, and the same start in seconds.
RATES = {
    "25": ("N", "25", lambda n: n / 25),
    "29.97": ("N", "30000/1001", lambda n: n * 1001 / 30000),
    "variable": ("N+2*floor(N/3)", "50", lambda n: (n + 2 * (n // 3)) / 50),
}


def ffmpeg(*arguments, feed=None):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)]
    done = subprocess.run(command, input=feed, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def numbered_video(path, options="", *, rate="25", frames=150, beep_at_s=None):
    """Stripes spell each frame's number in binary. Returns the frames' start times."""
    expression, clock, start_s = RATES[rate]
    bits = (np.arange(frames)[:, None] >> np.arange(BITS)) & 1
    pictures = np.repeat(np.repeat(bits * 255, STRIPE, axis=1)[:, None], HEIGHT, axis=1).astype("uint8")
    source = f"-f rawvideo -pix_fmt gray -s {WIDTH}x{HEIGHT} -r {clock} -i pipe:0".split()
    if beep_at_s is not None:
        beep = f"sin(6000*t)*between(t,{beep_at_s},{beep_at_s + 0.1})"
        source += ["-f", "lavfi", "-i", f"aevalsrc='{beep}':s={SAMPLE_RATE}:d={start_s(frames)}"]
    timing = f"-vf setpts={expression} -fps_mode passthrough -pix_fmt yuv420p -g 12 {options}"
    ffmpeg(*source, *timing.split(), path, feed=pictures.tobytes())
    return start_s(np.arange(frames))


def numbers_in(pixels):
    """The number in each grey picture."""
    width = pixels.shape[2]
    middles = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    return ((pixels[:, pixels.shape[1] // 2, middles] > 128) @ (1 << np.arange(BITS))).tolist()


def frame_numbers(path):
    raw = ffmpeg("-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "gray", "pipe:1")
    return numbers_in(np.frombuffer(raw, "uint8").reshape(-1, HEIGHT, WIDTH))


def beep_start_s(path):
    raw = ffmpeg("-i", path, "-ac", 1, "-ar", SAMPLE_RATE, "-f", "f32le", "pipe:1")
    return np.flatnonzero(np.abs(np.frombuffer(raw, "<f4")) > 0.3)[0] / SAMPLE_RATE
