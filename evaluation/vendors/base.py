"""What every reader of classifier outputs is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from annotation.names import ClipIndex, clip_stem
from evaluation.vendors.labels import LabelMap
from foundation.errors import InputError
from foundation.files import Source
from foundation.json_files import is_json, read_json
from foundation.tables import Table, Text, read_tables
from foundation.tables.joined import JoinedTable

UNNAMED_CLASSIFIER = "classifier"
FIXED_FILE_NAMES = {"data", "face"}  # some tools always write these, in a folder named after the clip


@dataclass(frozen=True)
class Options:
    """What the user says about an upload."""

    classifier: str | None = None  # for files that have no classifier column
    scale: str | None = None  # one of SCALES
    mapping: Mapping[str, str | None] | None = None  # {role: column}
    label_map: Mapping[str, str | None] | None = None  # {the classifier's name: label, or None to leave it unscored}
    preset: str | None = None  # one of presets.PRESETS


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One classifier's rows in one file."""

    classifier: str
    file: str
    rows: np.ndarray  # where each lies in the file
    clips: Text
    files: Sequence[str] = ()  # for each of `clips.values`, where several files were read as one
    scale: str | None  # as found in the file; the numbers here are always probabilities
    warnings: list[str] = field(default_factory=list)

    def file_of(self, code: int) -> str:
        return self.files[code] if self.files else self.file


@dataclass(frozen=True, kw_only=True)
class Frames(Reading):
    """A row for each frame. Row i belongs to the clip `clips.values[clips.codes[i]]`."""

    names: list[str]  # the classifier's own names for its labels
    probabilities: np.ndarray  # (frame, name); NaN in frames without a face
    face: np.ndarray  # a face was found
    several_faces: np.ndarray
    time: np.ndarray | None  # seconds
    labels_only: bool = False  # each frame names a label, held as probability 1
    moments: Text | np.ndarray | None = None  # what tells a clip's frames apart, where that is not `time`
    numbers: np.ndarray | None = None  # the file's frame numbers
    counts_from: int | None = None  # where `numbers` are known to count the video's frames, and beat `time`
    continued: bool = False  # one of several parts of a long table, so its clips may have begun in an earlier part

    def take(self, keep: np.ndarray) -> "Frames":
        """The frames where the mask `keep` holds, or at these positions."""
        columns = {name: own[keep] for name, own in vars(self).items() if isinstance(own, np.ndarray)}
        texts = {name: own.take(keep) for name, own in vars(self).items() if isinstance(own, Text)}
        return replace(self, **columns, **texts)  # type: ignore[arg-type]


@dataclass(frozen=True, kw_only=True)
class Answers(Reading):
    """A row for each clip, with a label, scores for `names`, or both."""

    labels: Text | None  # None: the highest score decides
    confidence: np.ndarray | None = None
    names: list[str] = field(default_factory=list)
    probabilities: np.ndarray | None = None
    counts: dict[str, np.ndarray] = field(default_factory=dict)  # frames, frames_with_face, several_faces


@dataclass
class Carried:
    """What a reader carries from one part of a long table to the next."""

    found: dict[Hashable, bool] = field(default_factory=dict)  # see `Export.anywhere`
    is_stale: bool = False  # an earlier part was read without something that has been found since
    notes: dict[Hashable, Any] = field(default_factory=dict)  # the reader's own


@dataclass
class Upload:
    """One file, with what readers need to know. It is parsed once, however many formats look at it."""

    source: Source | pd.DataFrame
    options: Options
    label_map: LabelMap
    header_names: Set[str]
    known_clips: ClipIndex
    shared_folders: Mapping[str, int] = field(default_factory=dict)  # from `count_shared_folders`
    carried: Carried | None = None  # where `tables` holds one part of a long table
    members: Sequence["Upload"] = ()  # where `tables` holds these files as one

    @cached_property
    def documents(self) -> list[Any] | None:
        """None unless the file is JSON."""
        return read_json(self.source) if isinstance(self.source, Source) and is_json(self.source) else None

    @cached_property
    def tables(self) -> list[Table]:
        return read_tables(self.source, self.header_names)

    @cached_property
    def _path(self) -> list[str]:
        """The folders, then the name of a file of one clip."""
        if isinstance(self.source, pd.DataFrame):
            return [UNNAMED_CLASSIFIER]
        if not (folders := _naming_folders(self.source)):
            *folders, name = _parts(self.source)
            return [*folders, clip_stem(name)]
        known = [end for end, folder in enumerate(folders, 1) if folder in self.known_clips]
        return folders[: known[-1] if known else len(folders) - self.shared_folders.get(clip_stem(self.source.name), 0)]

    @cached_property
    def clip_name(self) -> str:
        """For a file that does not name its clip. With its folders, where only they can tell two clips apart."""
        try:
            self.known_clips.match(self._path[-1])
        except InputError:
            return "/".join(self._path)
        return self._path[-1]

    def files_of(self, rows: np.ndarray) -> np.ndarray:
        """For each row, its file's position among the `members`."""
        return cast(JoinedTable, self.tables[0]).files_of(rows) if self.members else np.zeros(len(rows), np.int32)

    def clip_names(self, rows: np.ndarray, given: Sequence[str] = ()) -> Text:
        """Each row's clip: that `given` for its file, else the file's `clip_name`."""
        names = given or [upload.clip_name for upload in self.members or [self]]
        return Text(self.files_of(rows), list(names)).map(str)

    def classifier_name(self, *, names_clips: bool) -> str:
        """For a file that does not name its classifier: the file's name or, where that is the clip's, its folder's."""
        path = self._path if names_clips else self._path[:-1]
        return self.options.classifier or (path[-1] if path else UNNAMED_CLASSIFIER)


def count_shared_folders(sources: Iterable[Source]) -> dict[str, int]:
    """How many of the nearest folders tell no files apart: {"data": 1} for `a/out/data.csv` and `b/out/data.csv`."""
    nearest_first = defaultdict(list)
    for source in sources:
        if folders := _naming_folders(source):
            nearest_first[clip_stem(source.name)].append(folders[::-1])
    return {
        name: next((depth for depth, level in enumerate(zip(*paths, strict=False)) if len(set(level)) > 1), 0)
        for name, paths in nearest_first.items()
    }


def _naming_folders(source: Source) -> list[str]:
    """The folders of a file with a fixed name, and none for any other."""
    name = source.name.rpartition("/")[2]
    is_fixed = any(map(name.__contains__, FIXED_FILE_NAMES)) and clip_stem(name) in FIXED_FILE_NAMES
    return _parts(source)[:-1] if is_fixed else []


def _parts(source: Source) -> list[str]:
    return [part.removesuffix(".zip") for part in source.name.split("/")]


@dataclass(frozen=True)
class Format:
    name: str
    header_names: frozenset[str]  # `column_key`s that tell its header from the rows above
    recognises: Callable[[Upload], bool]  # by content, never by the file's name
    read: Callable[[Upload], Iterator[Frames | Answers]]
    reads_parts: bool = False  # what a row says depends only on its neighbours, so tables can be split or joined
    is_json: bool = False  # it is shown only JSON files, and other formats only tables
