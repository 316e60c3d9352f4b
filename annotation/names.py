"""Matches the many spellings of a clip's name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from foundation.errors import InputError

# Only these count as extensions, so that `s01.take2` keeps its ending.
_VIDEO = "3g2 3gp asf avi divx dv f4v flv m2ts m2v m4v mkv mod mov mp4 mpeg mpg mts mxf ogg ogv qt ts vob webm wmv"
_OTHER = "bmp gif jpeg jpg png tif tiff webp csv json tsv txt xls xlsx"
EXTENSIONS = frozenset(_VIDEO.split() + _OTHER.split())


@lru_cache(maxsize=64)  # a file's name is asked for several times in a row
def clip_stem(name: str) -> str:
    """The name without folders and extensions: `C:\\clips\\S01.mp4.csv` gives `S01`."""
    parts = _file_name(name).split(".")
    while len(parts) > 1 and parts[-2] and parts[-1].lower() in EXTENSIONS:
        parts.pop()
    return ".".join(parts).strip()


def clip_key(name: str) -> str:
    """What all spellings of one clip's name share: no folders, extension or letter case."""
    return clip_stem(name).casefold()


def names_video(name: str) -> bool:
    return "." in name and name.rpartition(".")[2].strip().lower() in _VIDEO.split()


def namesakes(names: Iterable[str]) -> list[str]:
    """The names that only their folders tell apart, such as `posed/s01` and `spontaneous/s01`."""
    by_key: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for name in names:
        if folders := _folders(name):
            by_key[clip_key(name)].setdefault(folders, name)
    return [name for group in by_key.values() if len(group) > 1 for name in group.values()]


def _folders(name: str) -> tuple[str, ...]:
    return tuple(name.casefold().replace("\\", "/").split("/")[:-1])


def _file_name(name: str) -> str:
    # macOS stores accents as separate characters in file names.
    whole = unicodedata.normalize("NFC", name).strip()
    return whole.replace("\\", "/").rpartition("/")[2].strip() or whole


class ClipIndex:
    """Finds the known clip that a name means."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._by_key: dict[str, list[str]] = defaultdict(list)
        for name in self._names:
            self._by_key[clip_key(name)].append(name)

    def __contains__(self, name: str) -> bool:
        return clip_key(name) in self._by_key

    def match(self, name: str) -> str | None:
        """The clip's own spelling, or None if unknown. Raises InputError where two clips fit equally well."""
        if name in self._names:
            return name
        candidates = self._by_key.get(clip_key(name), [])
        if len(candidates) < 2:
            return candidates[0] if candidates else None
        folders = _folders(name)
        below = [other for other in candidates if (own := _folders(other)) and folders[-len(own) :] == own]
        if len(below) == 1:
            return below[0]
        for spelling in (_file_name, clip_stem):
            closer = [candidate for candidate in candidates if spelling(candidate) == spelling(name)]
            if len(closer) == 1:
                return closer[0]
        raise InputError(f"“{name}” could be the clip “{candidates[0]}” or “{candidates[1]}”. Spell it as one of them.")
