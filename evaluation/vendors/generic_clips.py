"""Keeps the rows of several clips from being pooled as the frames of one, which gives a convincing, wrong answer."""

import re

import numpy as np

from annotation.names import clip_key, names_video
from evaluation.vendors.base import Upload
from evaluation.vendors.generic_columns import MOMENTS, Layout
from evaluation.vendors.repeats import group_codes
from foundation.tables import MISSING, Cells, Table, Text, column_key, listed, quoted
from foundation.tables.joined import NotAlikeError

_NUMBER_OR_CLOCK = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?|[\d.,/ +TZ-]*:[\d.,:+Z-]*")
_WHOLE_NUMBER = re.compile(r"\d+(\.0)?")
_ROW_NUMBER_KEYS = {"", "unnamed0", "index", "row", "x"}  # as pandas and R write them
_ID_KEY = re.compile(r".*(id|no|nr|num|number|code)|(trial|film|take|stim|clip|vid|item|scene|segment|sample).*")


def suspect_columns(upload: Upload, table: Table, layout: Layout) -> list[str]:
    """Unread columns that may name the clips, or tell apart the clips that share a name."""
    found, chosen = layout.found, upload.options.mapping or {}
    if "clip" in found:
        if "clip_suffix" in chosen or "clock" not in found or layout.found.keys() & {"frame", "face", "label"}:
            return []
    elif "clip" in chosen:
        return []
    return [
        column
        for column in unread_columns(table, layout)
        if any(_is_name(upload, cell) for cell in table.sample_of(column))
        or (
            "clip" not in found
            and _may_hold_ids(upload, table, layout, column)
            and all(map(_WHOLE_NUMBER.fullmatch, table.sample_of(column)))
        )
    ]


def unread_columns(table: Table, layout: Layout) -> list[str]:
    read = {*layout.found.values(), *layout.scores}
    return [column for column in table.columns if column not in read]


def require_no_suspects(upload: Upload, table: Table, layout: Layout, cells: Cells) -> None:
    """Of files that are read as one, only the first gave a sample."""
    for column in unread_columns(table, layout):
        if column in cells.text and any(_is_name(upload, cell) for cell in cells.text[column].values):
            raise NotAlikeError
        if any(_may_hold_ids(member, table, layout, column) for member in upload.members):
            raise NotAlikeError


def refuse_hidden_clips(upload: Upload, table: Table, layout: Layout, column: str, cells: Cells) -> None:
    text = cells.text[column]
    if "clip" in layout.found:
        clips = cells.text[layout.found["clip"]]
        if _are_versions(clips, text):
            message = (
                f"Clips such as {quoted(clips[0])} have several rows, told apart by {quoted(column)}. Choose that "
                "column as “clip_suffix” if each row is a clip of its own, or as “frame” if the rows are frames."
            )
            raise layout.question(table, message, clip_suffix=column)
    elif len(names := _clip_names(upload, layout, text)) > 1:
        message = (
            f"There is no clip column, but {quoted(column)} seems to name clips: {listed(names, 3)}. "
            "Name it “clip” in the header or, if the whole file is one clip, delete it."
        )
        raise layout.question(table, message, clip=column)


def _clip_names(upload: Upload, layout: Layout, cells: Text) -> list[str]:
    has_moment = bool(layout.found.keys() & MOMENTS)
    if all(map(_WHOLE_NUMBER.fullmatch, filter(None, cells.values))):
        counts = np.bincount(cells.codes)
        in_runs = np.count_nonzero(np.diff(cells.codes)) == len(counts) - 1
        counts_frames = has_moment and counts.max() == 1
        return cells.values if (in_runs or counts.min() == counts.max()) and not counts_frames else []
    names = [name for name in cells.values if _is_name(upload, name)]
    if len(names) == len(cells.codes) and not has_moment and upload.clip_name not in upload.known_clips:
        return names  # another name in every row, and nothing says that the rows are frames
    return list({clip_key(name): name for name in names if names_video(name) or name in upload.known_clips}.values())


def _may_hold_ids(upload: Upload, table: Table, layout: Layout, column: str) -> bool:
    """Beside a time, whole numbers are mostly measurements, so only the first column and those named like ids count."""
    key = column_key(table.keys[position := table.columns.index(column)])
    if key in _ROW_NUMBER_KEYS or (position and layout.found.keys() & MOMENTS and not _ID_KEY.fullmatch(key)):
        return False
    return upload.clip_name not in upload.known_clips


def _are_versions(clips: Text, cells: Text) -> bool:
    """The same few words come back for each clip, and never twice for one."""
    rows = len(clips.codes)
    repeats = rows > len(clips.values) > 1 and 2 * len(cells.values) <= rows
    return repeats and group_codes([clips, cells]).max() == rows - 1


def _is_name(upload: Upload, cell: str) -> bool:
    return not (_NUMBER_OR_CLOCK.fullmatch(cell) or cell in MISSING or upload.label_map.is_emotion(cell))
