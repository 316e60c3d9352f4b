"""From a row for each face to a row for each frame."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evaluation.vendors.base import Frames
from evaluation.vendors.repeats import always_advances, group_codes
from evaluation.vendors.scales import to_probabilities
from foundation.tables import Problems, Text

NO_SIZES = "Of several faces without sizes the first was used. Keep the faces' boxes to use the largest."


def face_frames(
    *,
    classifier: str,
    file: str,
    rows: np.ndarray,
    clips: Text | str,
    names: list[str],
    scores: np.ndarray,
    scale: str | None,
    columns: list[str] | None = None,
    frame: np.ndarray | None = None,
    size: np.ndarray | None = None,
    time: np.ndarray | None = None,
    warnings: Sequence[str] = (),
) -> Frames:
    """Check a vendor's scores against its `scale`, and keep the largest face of each frame.

    `scores` is shaped (row, name), is all NaN where there is no face, and is converted in place. With no `scale`,
    each row holds a 1 for the label that it names. `columns` says where the scores stand, if not under `names`.
    Rows of one clip with equal `frame` are faces of one frame; without `frame`, every row is a frame.
    Of faces with equal or unknown `size` the first is kept. `time` is in seconds.
    """
    columns = columns or names
    if isinstance(clips, str):
        clips = Text.constant(clips, len(rows))
    empty = np.isnan(scores)
    face = ~empty.all(axis=1)
    if empty[face].any():
        problems = Problems(file)
        for name, column, missing in zip(names, columns, empty.T, strict=True):
            problems.add(rows, missing & face, column, f"The score for {name} is missing. Export the file again.")
        problems.raise_any()
    probabilities = to_probabilities(scores, scale or "probability", rows, columns, file, fixed=True)
    keep, several = largest_faces(clips, frame, face, size)
    if several.any() and (size is None or np.isnan(size[several & face]).any()):
        warnings = [*warnings, NO_SIZES]
    return Frames(
        classifier=classifier,
        file=file,
        rows=rows[keep],
        clips=Text(clips.codes[keep], clips.values),
        scale=scale,
        warnings=list(warnings),
        names=names,
        probabilities=probabilities[keep],
        face=face[keep],
        several_faces=several[keep],
        time=None if time is None else time[keep],
        labels_only=scale is None,
        moments=None if frame is None else frame[keep],
    )


def largest_faces(
    clips: Text, frame: np.ndarray | None, face: np.ndarray, size: np.ndarray | None
) -> tuple[np.ndarray | slice, np.ndarray]:
    """The rows to keep, and the rows whose frame has several faces. A row whose `frame` is NaN stands alone."""
    if frame is None or always_advances(clips.codes, frame):
        return slice(None), np.zeros(len(face), bool)
    frames = group_codes([clips, frame, np.where(np.isnan(frame), np.arange(len(frame)), -1)])
    order = np.lexsort((np.zeros(len(face)) if size is None else -np.nan_to_num(size), ~face))
    return np.sort(order[~pd.Index(frames[order]).duplicated()]), np.bincount(frames, face)[frames] > 1
