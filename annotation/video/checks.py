"""Which uploads are refused, and what their owner is told."""

import mimetypes
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotation.video.ffmpeg import MAX_PIXELS, FfmpegError
from annotation.video.probe import Probe, probe
from foundation.errors import InputError

MAX_HOURS = 12

EMPTY = "The file is empty. Copy it from the original again, then upload it."
NOT_VIDEO = "This is not a video file that can be read. Upload the video itself, as MP4, MOV, WebM, MKV, AVI or WMV."
STILL = "This is a still picture, not a video. Upload the video that it came from."
NO_PICTURE = "This file has sound but no picture. Upload the video that it came from."
CUT_SHORT = "The video is incomplete: the file stops before its end. Copy or export it again, then upload it."
DAMAGED = "The video is damaged or uses an unknown codec. Export it again as H.264 MP4, then upload it."
TOO_LONG = f"The video is longer than {MAX_HOURS} hours. Split it, then upload the parts."
TOO_LARGE = "The picture is larger than 8K. Export the video at a lower resolution, then upload it."
TOO_SLOW = "Converting the video took too long. Export it as H.264 MP4 at 1080p or less, then upload it."

ENDS_EARLY = "partial file|File ended prematurely"
TOO_MANY_PIXELS = "exceeds specified max pixel count"
# What ffmpeg's log says when it gives up, most telling first.
CAUSES = {
    r"Format not on whitelist|detected only with low score|Error opening input: Invalid argument": NOT_VIDEO,
    TOO_MANY_PIXELS: TOO_LARGE,
    f"moov atom not found|{ENDS_EARLY}|Error opening input: End of file": CUT_SHORT,
    r"Error opening input|does not contain any stream": NOT_VIDEO,
}
# Broadcast and camcorder streams state no length and may stop anywhere: what is there is all there is.
OPEN_ENDED = {"mpeg", "mpegts", "mpegvideo"}
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Turn ffmpeg's failures into advice about the user's file."""
    try:
        yield
    except TimeoutError as error:
        raise InputError(TOO_SLOW, file=name) from error
    except FfmpegError as error:
        cause = next((message for sign, message in CAUSES.items() if re.search(sign, error.log)), DAMAGED)
        if cause == NOT_VIDEO:  # ffmpeg does not say what the file is instead, but its name may
            kind = (mimetypes.guess_type(name)[0] or "").partition("/")[0]
            cause = {"image": STILL, "audio": NO_PICTURE}.get(kind, cause)
        raise InputError(cause, file=name) from error


def usable(source: Path, name: str) -> Probe:
    """What the file holds, unless it is refused. For use inside `refusing`."""
    if source.stat().st_size == 0:
        raise InputError(EMPTY, file=name)
    found = probe(source)
    if fault := _fault(source, found):
        raise InputError(fault, file=name)
    return found


def _fault(source: Path, found: Probe) -> str | None:
    """Why this file cannot be used, if it cannot."""
    picture = found.picture
    if not picture:
        lost_picture = found.picture_format and "(attached pic)" not in found.picture_format
        return NO_PICTURE if found.sound and not lost_picture else CUT_SHORT
    # Phones' photos (HEIC, AVIF) are in the same container as their videos.
    if re.search(r"major_brand *: (hei.|mif1|avif)", found.log) or (found.container == "gif" and picture.packets == 1):
        return STILL
    if picture.width * picture.height > MAX_PIXELS or TOO_MANY_PIXELS in found.log:
        return TOO_LARGE
    if picture.end_s > MAX_HOURS * 3600:
        return TOO_LONG
    return CUT_SHORT if _is_cut_short(source, found) else None


def _is_cut_short(source: Path, found: Probe) -> bool:
    if found.container in OPEN_ENDED:
        return False
    return (
        any(track.ends_mid_packet for track in (found.picture, found.sound) if track)
        or re.search(ENDS_EARLY, found.log) is not None
        or _declared_bytes(source, found.container) > source.stat().st_size
    )


def _declared_bytes(source: Path, container: str) -> int:
    """The least size that the file claims, for the containers in which ffmpeg passes over a shortfall in silence."""
    with source.open("rb") as file:
        header = file.read(65536)
        file.seek(-4, os.SEEK_END)
        trailer = file.read()
    if container == "avi" and header[4:8] != b"\xff" * 4:  # all ones: written to a pipe, size unknown
        return int.from_bytes(header[4:8], "little")
    if container == "asf" and (start := header.find(ASF_FILE_PROPERTIES)) >= 0:
        return int.from_bytes(header[start + 40 : start + 48], "little")
    if container == "flv":  # ends with its last packet's size; bytes from mid-packet read as an impossible one
        return int.from_bytes(trailer, "big")
    return 0
