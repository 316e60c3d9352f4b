"""Reads, matches and pools classifiers' outputs, a file or a batch of small ones at a time."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from annotation.names import ClipIndex, clip_key, clip_stem
from annotation.scheme import SIX_EMOTIONS
from evaluation.vendors import json_empty
from evaluation.vendors.base import Answers, Format, Frames, Options, Upload, count_shared_folders
from evaluation.vendors.batches import Batch, batches
from evaluation.vendors.labels import LabelMap
from evaluation.vendors.outputs import Outputs
from evaluation.vendors.parts import read_in_parts
from evaluation.vendors.recordings import ByTime, Whole
from evaluation.vendors.registry import HEADER_NAMES, recognise
from evaluation.vendors.scales import SCALES
from evaluation.vendors.summary import Understanding
from foundation.errors import PROBLEMS_SHOWN, InputError, Problem
from foundation.files import Source, expand
from foundation.tables import Text, column_names, listed, quoted

MAX_CLASSIFIERS = 500


@dataclass(frozen=True)
class Scored:
    """`outputs` has `classifier`, `clip`, `label`, `confidence`, `pooling`, `frames`, `frames_with_face`,
    `several_faces` and `share:<label>`: four rows for a clip read from frames, one (pooling NA) for a per-clip answer.

    `summary` is JSON: {"files": n, "warnings": [...], "classifiers": [...]}. Each classifier has `name`, `files`,
    `formats`, `scales`, `label_map` ({its name: label or None}), `lacking_labels`, the counts `clips_matched`,
    `clips_unmatched`, `clips_missing`, `frames`, `frames_with_face` and `several_faces`, the first 200 `unmatched`
    and `missing` names, and its own `warnings`.
    """

    outputs: pd.DataFrame
    summary: dict[str, Any]


def score_outputs(
    sources: Iterable[Source | str | os.PathLike[str] | pd.DataFrame],
    labels: Sequence[str] = SIX_EMOTIONS,
    clips: Iterable[str] | None = None,
    options: Options | None = None,
    *,
    escape: str | None = None,
    progress: Callable[[float, int], None] | None = None,
    sink: Callable[[Frames], None] | None = None,
    recordings: Sequence[Whole] = (),
    recording_sink: Callable[[Frames], None] | None = None,
) -> Scored:
    """Score files, folders, zips or DataFrames against the scored `labels`.

    Names are matched to `clips`; those that match none are left out and listed. With None, every clip is taken.
    `progress(done, total)` counts files, and parts of a long one. `sink(frames)` gets one reading's frames for
    one classifier: matched clips only, in their known spelling. A later file may be refused, so keep them only on
    success. A name among `recordings` stands for the clips cut from it, and `recording_sink` gets all its frames.
    Raises InputError: `UnclearScaleError` asks for `options.scale`, `UnclearColumnsError` for `options.mapping`.
    """
    given = list(sources)
    files: list[Source | pd.DataFrame] = [item for item in given if isinstance(item, pd.DataFrame)]
    files += expand(item for item in given if not isinstance(item, pd.DataFrame))
    if not files:
        raise InputError("There are no files to read. Check that the folder or zip is not empty.")
    shared_folders = count_shared_folders(file for file in files if isinstance(file, Source))
    run = _Run(labels, escape, clips, options or Options(), sink, shared_folders, ByTime(recordings, recording_sink))
    errors: list[InputError] = []

    def report(done: int, share: float) -> None:
        if progress:
            progress(done + share, len(files))

    done = 0
    for batch in batches(map(run.upload, files)):
        steps = run.steps(batch)
        for step in steps:
            if sum(error.total for error in errors) >= PROBLEMS_SHOWN:
                raise _together(errors)
            try:
                step(partial(report, done))
            except InputError as error:
                if type(error) is not InputError and not errors:
                    raise  # a question, whose answer may settle the other files too
                errors.append(error)
            report(done := done + len(batch.uploads) // len(steps), 0)
    if errors:
        raise _together(errors)
    return run.finish(len(files))


def _together(errors: list[InputError]) -> InputError:
    return InputError.of([p for error in errors for p in error.problems], sum(error.total for error in errors))


class _Run:
    def __init__(
        self,
        labels: Sequence[str],
        escape: str | None,
        clips: Iterable[str] | None,
        options: Options,
        sink: Callable[[Frames], None] | None,
        shared_folders: dict[str, int],
        by_time: ByTime,
    ) -> None:
        if options.scale not in (None, *SCALES):
            raise InputError(f"The scale must be one of {listed(list(SCALES))}.")
        self.options, self.sink = options, sink
        self.label_map = LabelMap(labels, escape, options.label_map)
        self.header_names = HEADER_NAMES | self.label_map.keys | column_names({}, options.mapping)
        self.known = None if clips is None else list(clips)
        self.index = ClipIndex(self.known or ())
        self.by_time = by_time
        self.named = ClipIndex([*(self.known or ()), *by_time.recordings]) if by_time.recordings else self.index
        self.spellings: dict[str, str] = {}
        self.named_after_file: dict[str, str] = {}  # classifier: its first file whose name is no known clip
        self.shared_folders = shared_folders
        self.empty_replies: list[Upload] = []
        self.outputs = Outputs(self.label_map)
        self.classifiers: dict[str, Understanding] = {}

    def upload(self, file: Source | pd.DataFrame) -> Upload:
        return Upload(file, self.options, self.label_map, self.header_names, self.named, self.shared_folders)

    def steps(self, batch: Batch) -> list[Callable[[Callable[[float], None]], None]]:
        """One for all of the files, or one for each. A recording is cut file by file."""
        if joined := batch.read():
            form, readings = joined
            if not any(name in self.by_time.index for frames in readings for name in frames.clips.values):
                return [lambda progress: self._add(form, batch.uploads, readings)]
        return [partial(self._read, upload) for upload in batch.uploads]

    def _read(self, upload: Upload, progress: Callable[[float], None]) -> None:
        if (form := recognise(upload)) is json_empty.FORMAT:
            self.empty_replies.append(upload)  # the other files will show whose it is
        else:
            self._add(form, [upload], read_in_parts(form, upload, progress))

    def _add(self, form: Format, uploads: list[Upload], readings: Iterable[Frames | Answers]) -> None:
        begun: dict[tuple[str, str], str | None] = {}  # the clips of a long table's earlier parts
        self.by_time.parts.clear()  # of a file that was refused
        for found in readings:
            understood = self._classifier(found)
            reading = found if found.classifier == understood.name else replace(found, classifier=understood.name)
            understood.note(reading, form.name)
            if reading.scale and self.options.scale not in (None, reading.scale):
                understood.warnings[f"The format fixes the scale as {reading.scale}, so yours was not used."] = None
            if rest := self.by_time.set_aside(reading, self.index, understood):
                clips = self._score(rest, understood, begun if isinstance(rest, Frames) and rest.continued else {})
                if clips[:1] == [None] and rest.clips.values[0] == uploads[0].clip_name:
                    self.named_after_file.setdefault(understood.name, rest.file)
        for frames, understood in self.by_time.cut():
            self._score(frames, understood, {})

    def _score(
        self, reading: Frames | Answers, understood: Understanding, begun: dict[tuple[str, str], str | None]
    ) -> list[str | None]:
        clips = self._match(reading, understood, begun)
        if isinstance(reading, Answers):
            self.outputs.add_answers(reading, clips)
        else:
            self.outputs.add_frames(reading, clips)
            if self.sink and any(clips):
                self.sink(_matched_frames(reading, clips))
        return clips

    def finish(self, files: int) -> Scored:
        if self.empty_replies:
            owners = json_empty.Owners(self.classifiers.values())
            for upload in self.empty_replies:
                self._add(json_empty.FORMAT, [upload], json_empty.FORMAT.read(owners.assigned(upload)))
        for understood in self.classifiers.values():
            if not (understood.matched or understood.recordings):
                given, known = listed(list(understood.unmatched), 3), listed(self.known or [], 3) or "not yet added"
                if self.by_time.recordings:
                    known += f", and the recordings are {listed(list(self.by_time.recordings), 3)}"
                if file := self.named_after_file.get(understood.name):
                    raise InputError(
                        "No column was recognised as naming the clips, and the file's name is no known clip; the "
                        f"clips are {known}. Name that column “clip” in the header, or name each file after its clip.",
                        file=file,
                    )
                raise InputError(
                    f"None of the clips of {quoted(understood.name)} is known: it has {given}; the clips are {known}. "
                    "Correct the names, or add the clips first."
                )
        summaries = [understood.summary(self.known) for understood in self.classifiers.values()]
        warnings = [warning for summary in summaries for warning in summary["warnings"]]
        return Scored(self.outputs.table(), {"files": files, "classifiers": summaries, "warnings": warnings})

    def _classifier(self, reading: Frames | Answers) -> Understanding:
        key = reading.classifier.casefold()
        if key not in self.classifiers:
            if len(self.classifiers) == MAX_CLASSIFIERS:
                message = (
                    f"There are more than {MAX_CLASSIFIERS} classifiers. Check the classifier column, or name one."
                )
                raise InputError(message, file=reading.file)
            self.classifiers[key] = Understanding(reading.classifier, self.label_map)
        return self.classifiers[key]

    def _match(
        self, reading: Frames | Answers, understood: Understanding, begun: dict[tuple[str, str], str | None]
    ) -> list[str | None]:
        """The known spelling of each clip in the reading."""
        clips: list[str | None] = []
        problems: list[Problem] = []
        for code, name in enumerate(reading.clips.values):
            if (understood.name, name) in begun:
                clips.append(begun[understood.name, name])
                continue
            file = reading.file_of(code)
            try:
                clip = begun[understood.name, name] = self._spelling(name)
                if clip is None:
                    understood.unmatched[name] = None
                elif clip in understood.matched:
                    raise InputError(
                        f"{quoted(understood.name)} gives the clip {quoted(clip)} twice: here as {quoted(name)}, "
                        f"and in {understood.matched[clip]}. {_remedy(file, understood.matched[clip])}"
                    )
                else:
                    understood.matched[clip] = file
                clips.append(clip)
            except InputError as error:
                row = int(reading.rows[(reading.clips.codes == code).argmax()])
                problems.append(Problem(str(error), file, row))
                if len(problems) == PROBLEMS_SHOWN:
                    break
        if problems:
            raise InputError.of(problems)
        return clips

    def _spelling(self, name: str) -> str | None:
        if self.known is None:
            return self.spellings.setdefault(clip_key(name), clip_stem(name))
        return self.index.match(name)


def _remedy(file: str, other: str) -> str:
    if file.rpartition("/")[0] == other.rpartition("/")[0]:
        return "Remove one, or name their classifiers differently."
    return "Remove one or, if each folder is a classifier of its own, give each folder by itself, with a name."


def _matched_frames(frames: Frames, clips: list[str | None]) -> Frames:
    named = replace(frames, clips=Text(frames.clips.codes, [clip or "" for clip in clips]))
    return named if all(clips) else named.take(named.clips.each(bool))
