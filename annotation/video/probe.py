"""What a video file really holds. Headers lie or say nothing, so every packet is read, though none is decoded."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from annotation.video import ffmpeg

TIME_LIMIT_S = 120
SLOWEST_DISK_BYTES_PER_S = 2_000_000
NO_TIME = -(2**63)
CORRUPT, DISCARDED = 0x2, 0x4  # packet flags


@dataclass
class Track:
    """One stream. Packets that an edit list trims away are not counted."""

    tick_s: float = 0.0
    width: int = 0
    height: int = 0
    packets: int = 0
    start_s: float = float("inf")
    end_s: float = 0.0
    ends_mid_packet: bool = False


@dataclass(frozen=True)
class Probe:
    container: str
    picture: Track | None
    sound: Track | None
    picture_format: str  # ffmpeg's description: codec, pixel format, colours
    log: str = field(repr=False)


def probe(path: Path) -> Probe:
    """Describe the first picture track (cover art is none) and the first sound track. Raises as `ffmpeg.run` does."""
    listing = _Listing()
    log = ffmpeg.run(
        [*ffmpeg.reading(path), "-map", "0:V:0?", "-map", "0:a:0?", "-c", "copy", "-f", "framecrc", "pipe:1"],
        time_limit_s=TIME_LIMIT_S + path.stat().st_size / SLOWEST_DISK_BYTES_PER_S,
        on_line=listing.read,
    )
    return Probe(
        container=_first(r"^Input #0, (\w+)", log),
        picture=listing.track("video"),
        sound=listing.track("audio"),
        picture_format=_first(r"^ +Stream #0:\S+ Video: (.*)", log),
        log=log,
    )


def _first(pattern: str, log: str) -> str:
    match = re.search(pattern, log, re.MULTILINE)
    return match[1] if match else ""


class _Listing:
    """Reads ffmpeg's `framecrc` output: `#key stream: value` headers, then a line for each packet."""

    def __init__(self) -> None:
        self.by_stream: dict[str, Track] = {}
        self.by_kind: dict[str, Track] = {}

    def track(self, kind: str) -> Track | None:
        track = self.by_kind.get(kind)
        return track if track and track.packets else None

    def read(self, line: str) -> None:
        if not line.startswith("#"):
            self._read_packet(line)
        elif header := re.fullmatch(r"#(\w+) (\d+): (.*)", line):
            key, stream, value = header.groups()
            track = self.by_stream.setdefault(stream, Track())
            if key == "tb":
                track.tick_s = float(Fraction(value))
            elif key == "media_type":
                self.by_kind[value] = track
            elif key == "dimensions":
                track.width, track.height = map(int, value.split("x"))

    def _read_packet(self, line: str) -> None:
        stream, decoded_at, shown_at, duration, _size, _checksum, *extras = line.split(",")
        flags = int(extras[0].removeprefix(" F="), 16) if extras and extras[0].startswith(" F=") else 0
        if flags & DISCARDED:
            return
        track = self.by_stream[stream]
        track.packets += 1
        track.ends_mid_packet = bool(flags & CORRUPT)
        start = int(decoded_at if int(shown_at) == NO_TIME else shown_at)
        if start != NO_TIME:
            track.start_s = min(track.start_s, start * track.tick_s)
            track.end_s = max(track.end_s, (start + int(duration)) * track.tick_s)
