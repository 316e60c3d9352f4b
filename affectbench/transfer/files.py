"""The kinds of stored file that travel. Folder and suffix come from the kind, never from an archive."""

import os
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO, Any

import msgspec

from affectbench.transfer.shapes import Count
from evaluation.frames import row_type

LONGEST_FRAMES_LINE = 1 << 20
PIECE_LINE = msgspec.json.Decoder(tuple[Count, list[str], Count | None])


@dataclass(frozen=True)
class Kind:
    folder: str
    suffix: str
    title: str
    fits: Callable[[IO[bytes]], bool] = lambda file: True

    @property
    def is_compressed(self) -> bool:
        return self.suffix in (".mp4", ".jpg")


def _is_mp4(file: IO[bytes]) -> bool:
    return file.read(8)[4:] == b"ftyp"


def _is_jpeg(file: IO[bytes]) -> bool:
    return file.read(3) == b"\xff\xd8\xff"


CLIP = Kind("clips", ".mp4", "an MP4 video", _is_mp4)
CLIP_PICTURE = Kind("clips", ".jpg", "a JPEG picture", _is_jpeg)
RECORDING = Kind("recordings", ".mp4", "an MP4 video", _is_mp4)
RECORDING_PICTURE = Kind("recordings", ".jpg", "a JPEG picture", _is_jpeg)
FRAME_TIMES = Kind("recordings", "", "a list of frame times", lambda file: file.seek(0, os.SEEK_END) % 8 == 0)
OUTPUT = Kind("outputs", "", "a classifier's output")  # never served, and read with an upload's distrust
# In the folder that erasure empties. It is served only under a policy that allows no script, form or request.
FROZEN_REPORT = Kind("reports", ".html", "a frozen report")
FRAMES = Kind("frames", "", "a file of frame scores", lambda file: bool(piece_starts(file)))


def piece_starts(file: IO[bytes]) -> Sequence[int]:
    """Where a frames file's pieces begin. Empty unless each is whole and follows an earlier one: no chain may loop."""
    starts, end, position = array("q"), file.seek(0, os.SEEK_END), 0
    while position < end:
        file.seek(position)
        try:
            frames, names, earlier = PIECE_LINE.decode(file.readline(LONGEST_FRAMES_LINE))
        except ValueError:
            return ()
        if earlier is not None and not is_among(starts, earlier):
            return ()
        starts.append(position)
        position = file.tell() + frames * row_type(len(names)).itemsize
    return starts if position == end else ()


def is_among(ascending: Sequence[int], number: int) -> bool:
    place = bisect_left(ascending, number)
    return place < len(ascending) and ascending[place] == number


def rename_files(row: dict[str, Any], kinds: dict[str, Kind], rename: Callable[[str, Kind], str]) -> None:
    """Replace every file name in the row. An empty one stands for no file."""
    for path, kind in kinds.items():
        _renamed(row, path.split("."), kind, rename)


def _renamed(value: Any, path: list[str], kind: Kind, rename: Callable[[str, Kind], str]) -> Any:
    if not path:
        return rename(value, kind) if value else ""
    step, *rest = path
    if step == "*":
        return [_renamed(item, rest, kind, rename) for item in value]
    if step in value:
        value[step] = _renamed(value[step], rest, kind, rename)
    return value
