"""How every video that we serve is written: H.264 and AAC in MP4, without metadata, with a poster."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotation.video import ffmpeg
from annotation.video.probe import probe

VIDEO, SILENT, POSTER = "video.mp4", "silent.mp4", "poster.jpg"
POSTER_WIDTH = 480

OWN_TIMES = ["-fps_mode", "passthrough", "-enc_time_base:v", "filter"]
# Each frame keeps its own time. Without B-frames it is also stored in that order, which keeps variable rates exact.
PICTURE = [
    *("-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-pix_fmt", "yuv420p", "-bf", "0", "-g", "60"),
    *OWN_TIMES,
    *("-a53cc", "0"),  # captions hidden inside the picture stream
]
SOUND = ["-c:a", "aac", "-b:a", "128k"]
MP4 = [
    *("-map_metadata", "-1", "-map_chapters", "-1", "-fflags", "+bitexact", "-flags", "+bitexact"),
    *("-empty_hdlr_name", "1", "-movflags", "+faststart", "-f", "mp4"),
]
JPEG = ["-c:v", "mjpeg", "-q:v", "4", "-flags", "+bitexact", "-f", "image2"]
JPEG_COLOURS = "out_color_matrix=bt601:out_range=pc"
# Left unsaid, the encoder and the browser guess differently, and skin changes colour.
TO_BT709 = (
    "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
)


@dataclass(frozen=True)
class Converted:
    """A finished video. `silent` is the same picture without a sound track, or None where `video` has none."""

    video: Path
    silent: Path | None
    poster: Path
    duration_s: float
    width: int
    height: int
    frame_rate: float  # the average, where it varies


def time_limit_s(duration_s: float) -> float:
    """Enough for 4K HEVC on one busy core."""
    return 300 + 30 * duration_s


def encode_frames(
    frames: Iterable[bytes], folder: Path, *, size: tuple[int, int], frame_rate: int, duration_s: float
) -> Converted:
    """Write drawn frames (packed RGB, of an even size) into `folder`, as `convert` would."""
    folder.mkdir(parents=True, exist_ok=True)
    raw = ["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", "{}x{}".format(*size)]
    source = ["-protocol_whitelist", "pipe", *raw, "-framerate", str(frame_rate), "-i", "pipe:0"]
    ffmpeg.run(
        [*source, "-vf", f"{TO_BT709},setsar=1", *PICTURE, *MP4, ffmpeg.address(folder / VIDEO)],
        time_limit_s=time_limit_s(duration_s),
        feed=iter(frames),
    )
    return finish(folder)


def finish(folder: Path) -> Converted:
    """Measure the video just written into `folder`, and add its poster and its silent copy."""
    video, silent, poster = folder / VIDEO, folder / SILENT, folder / POSTER
    found = probe(video)
    if not (picture := found.picture):
        raise ffmpeg.FfmpegError(found.log)

    def derive(arguments: Sequence[str], target: Path) -> None:
        command = [*ffmpeg.reading(video), "-map", "0:v", *arguments, ffmpeg.address(target)]
        ffmpeg.run(command, time_limit_s=time_limit_s(picture.span_s))

    # The first frame, because a later one would show the expression before the clip is played.
    scale = f"scale='min(iw,{POSTER_WIDTH})':-2:{JPEG_COLOURS},setsar=1"
    derive(["-frames:v", "1", "-vf", scale, *JPEG, "-update", "1"], poster)
    if found.sound:
        derive(["-c", "copy", *MP4], silent)
    return Converted(
        video=video,
        silent=silent if found.sound else None,
        poster=poster,
        duration_s=round(picture.end_s, 3),
        width=picture.width,
        height=picture.height,
        frame_rate=round(picture.packets / picture.span_s, 3),
    )
