"""An uploaded video, made upright, square-pixelled and playable everywhere."""

import re
from collections.abc import Callable
from pathlib import Path

from annotation.video import checks, encoding, ffmpeg
from annotation.video.encoding import Converted
from annotation.video.probe import Probe
from annotation.video.timeline import first_frame

LONG_SIDE, SHORT_SIDE = 1920, 1080
DEINTERLACE = "bwdif=mode=send_frame:deint=interlaced"
# Phones record HDR by default, and faces look washed out unless it is mapped to the ordinary range.
TONE_MAP = "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,zscale=t=bt709,format=gbrp"
# Gaps are filled with silence, so that sound stays in step with the picture.
SOUND_FILTER = "aresample=async=1:first_pts=0,aformat=channel_layouts=mono|stereo:sample_rates=44100|48000"


def convert(source: Path, folder: Path, *, name: str, progress: Callable[[float], None] | None = None) -> Converted:
    """Write video.mp4, poster.jpg and, where there is sound, silent.mp4 into `folder`, which is for this video alone.

    Every frame is kept, at its own time from the first. `progress` is called about twice a second with the share done.
    A file that cannot be used raises InputError under `name`; a full disk raises OSError. Neither leaves a file behind.
    """
    with checks.refusing(name):
        found = checks.usable(source, name)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            _transcode(source, found, folder / encoding.VIDEO, progress)
            converted = encoding.finish(folder)
        except BaseException:
            for output in (encoding.VIDEO, encoding.SILENT, encoding.POSTER):
                (folder / output).unlink(missing_ok=True)
            raise
    if progress:
        progress(1.0)
    return converted


def _transcode(source: Path, found: Probe, target: Path, progress: Callable[[float], None] | None) -> None:
    assert found.picture
    frames = found.picture.packets

    def report(line: str) -> None:
        if progress and line.startswith("frame="):
            progress(min(int(line.removeprefix("frame=")) / frames, 0.99))

    # The first frame goes to zero, so that a player's clock is the one that segments are given in.
    origin_s = first_frame(source).start_s
    picture = [
        "-map",
        "0:V:0",
        "-vf",
        f"setpts=PTS-round({origin_s:.9f}/TB),{picture_filter(found)}",
        *encoding.PICTURE,
    ]
    sound = ["-map", "0:a:0", "-af", sound_filter(found, origin_s), *encoding.SOUND] if found.sound else []
    watched = ["-progress", "pipe:1", "-max_error_rate", "0.1"]
    ffmpeg.run(
        [*watched, *ffmpeg.reading(source), *picture, *sound, *encoding.MP4, ffmpeg.address(target)],
        time_limit_s=encoding.time_limit_s(found.picture.end_s),
        on_line=report,
    )


def sound_filter(found: Probe, origin_s: float, after_s: float = 0) -> str:
    """The sound from `after_s` past the first frame, which ffmpeg decodes at `origin_s`."""
    if found.container == "avi" and found.picture:
        # AVI has no times for showing, and ffmpeg's are late by as many frames as the decoder holds back.
        origin_s = float(found.picture.first_keyframe_stored_at * found.picture.tick_s)
    return f"asetpts=PTS-round({origin_s + after_s:.9f}/TB),{SOUND_FILTER}"


def picture_filter(found: Probe) -> str:
    """ffmpeg has already turned the picture upright when these filters see it."""
    shrink = f"min(1,min({LONG_SIDE}/max(iw*sar,ih),{SHORT_SIDE}/min(iw*sar,ih)))"
    width, height = (f"'2*max(1,round({side}*{shrink}/2))'" for side in ("iw*sar", "ih"))
    if re.search("smpte2084|arib-std-b67", found.picture_format):
        colours = f",{TONE_MAP},{encoding.TO_BT709}"
    elif re.search(r", (a?rgb|a?bgr|gbr|pal8)", found.picture_format):
        colours = f",format=gbrp,{encoding.TO_BT709}"
    else:
        colours = ":out_range=tv"
    # Only where it may be needed: it loses the frame it holds when a browser's recording changes size midway.
    deinterlace = "" if re.search(r"progressive|^(vp8|vp9|av1)", found.picture_format) else f"{DEINTERLACE},"
    return f"{deinterlace}scale={width}:{height}{colours},setsar=1,sidedata=delete"
