"""What a video file really holds. Headers lie or say nothing, so every packet is read, though none is decoded."""

import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from annotation.video import ffmpeg

TIME_LIMIT_S = 120
SLOWEST_DISK_BYTES_PER_S = 2_000_000
NO_TIME = -(2**63)
KEY, CORRUPT, DISCARDED = 0x1, 0x2, 0x4  # packet flags


@dataclass
class Track:
    """One stream. Packets that an edit list trims away are not counted."""

    tick_s: Fraction = Fraction(0)
    width: int = 0
    height: int = 0
    packets: int = 0
    ends_mid_packet: bool = False
    # In ticks, and in the order stored.
    starts: "array[int]" = field(default_factory=lambda: array("q"), repr=False)
    keyframes: "array[int]" = field(default_factory=lambda: array("q"), repr=False)
    end: int = 0
    first_keyframe_stored_at: int = 0

    @cached_property
    def start_s(self) -> float:
        return float(min(self.starts, default=0) * self.tick_s)

    @property
    def end_s(self) -> float:
        return float(self.end * self.tick_s)

    @property
    def span_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class Probe:
    container: str
    picture: Track | None
    sound: Track | None
    picture_format: str  # ffmpeg's description: codec, pixel format, colours
    log: str = field(repr=False)


def probe(path: Path) -> Probe:
    """Describe the first picture track (cover art is none) and the first sound track. Raises as `ffmpeg.run` does."""
    tracks, log = list_packets(
        [*ffmpeg.reading(path), "-map", "0:V:0?", "-map", "0:a:0?", "-c", "copy"],
        time_limit_s=TIME_LIMIT_S + path.stat().st_size / SLOWEST_DISK_BYTES_PER_S,
    )
    return Probe(
        container=_first(r"^Input #0, (\w+)", log),
        picture=tracks.get("video"),
        sound=tracks.get("audio"),
        picture_format=_first(r"^ +Stream #0:\S+ Video: (.*)", log),
        log=log,
    )


def list_packets(
    arguments: Sequence[str], *, time_limit_s: float, on_packet: Callable[[int], None] | None = None
) -> tuple[dict[str, Track], str]:
    """The tracks that ffmpeg would write, by kind, and its log. `on_packet` gets the count so far."""
    listing = _Listing(on_packet)
    log = ffmpeg.run([*arguments, "-f", "framecrc", "pipe:1"], time_limit_s=time_limit_s, on_line=listing.read)
    return {kind: track for kind, track in listing.by_kind.items() if track.packets}, log


def _first(pattern: str, log: str) -> str:
    match = re.search(pattern, log, re.MULTILINE)
    return match[1] if match else ""


class _Listing:
    """Reads ffmpeg's `framecrc` output: `#key stream: value` headers, then a line for each packet."""

    def __init__(self, on_packet: Callable[[int], None] | None) -> None:
        self.on_packet = on_packet
        self.by_stream: dict[str, Track] = {}
        self.by_kind: dict[str, Track] = {}

    def read(self, line: str) -> None:
        if not line.startswith("#"):
            self._read_packet(line)
        elif header := re.fullmatch(r"#(\w+) (\d+): (.*)", line):
            key, stream, value = header.groups()
            track = self.by_stream.setdefault(stream, Track())
            if key == "tb":
                track.tick_s = Fraction(value)
            elif key == "media_type":
                self.by_kind[value] = track
            elif key == "dimensions":
                track.width, track.height = map(int, value.split("x"))

    def _read_packet(self, line: str) -> None:
        stream, decoded_at, shown_at, duration, _size, _checksum, *extras = line.split(",")
        flags = int(extras[0].removeprefix(" F="), 16) if extras and extras[0].startswith(" F=") else KEY
        if flags & DISCARDED:
            return
        track = self.by_stream[stream]
        track.packets += 1
        track.ends_mid_packet = bool(flags & CORRUPT)
        start = int(decoded_at if int(shown_at) == NO_TIME else shown_at)
        if start != NO_TIME:
            track.starts.append(start)
            track.end = max(track.end, start + int(duration))
            if flags & KEY:
                if not track.keyframes:
                    track.first_keyframe_stored_at = int(decoded_at)
                track.keyframes.append(start)
        if self.on_packet:
            self.on_packet(track.packets)
