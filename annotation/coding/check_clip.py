"""The clip of the playback check: squares to count and beeps to count, in the codecs of a study's clips."""

import tempfile
from functools import cache
from pathlib import Path

from annotation.video import ffmpeg

COUNTS = range(1, 5)
SECONDS = 2
WIDTH, HEIGHT, SIDE, PITCH = 480, 200, 60, 100


@cache
def check_clip(squares: int, beeps: int) -> bytes:
    """With no beeps it has no audio track. The squares come after the first frame, so a still picture fails."""
    left, top = (WIDTH - SIDE - (squares - 1) * PITCH) // 2, (HEIGHT - SIDE) // 2
    boxes = [
        f"drawbox=x={left + index * PITCH}:y={top}:w={SIDE}:h={SIDE}:c=white:t=fill:enable='between(t,0.2,1.8)'"
        for index in range(squares)
    ]
    picture = ",".join([f"color=c=0x6e6e6e:s={WIDTH}x{HEIGHT}:r=25:d={SECONDS}", *boxes])
    tone = f"aevalsrc='0.3*sin(2*PI*660*t)*gt(mod(t,0.48),0.3)*lt(t,{beeps * 0.48})':d={SECONDS}"
    sound = ["-f", "lavfi", "-i", tone, "-c:a", "aac"] if beeps else []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "check.mp4"
        encoding = ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-movflags", "+faststart", ffmpeg.address(path)]
        ffmpeg.run(["-f", "lavfi", "-i", picture, *sound, *encoding], time_limit_s=20)
        return path.read_bytes()
