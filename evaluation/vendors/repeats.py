"""Rows that stand for the same clip or frame: several faces, or the same data twice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from foundation.tables import Problems, Text, quoted

ALL = slice(None)


def group_codes(columns: Sequence[Text | np.ndarray]) -> np.ndarray:
    """Equal for rows that agree in every column, counting from 0 in order of appearance."""
    codes = np.zeros(1, np.int64)
    for column in columns:
        own = column.codes if isinstance(column, Text) else pd.factorize(column, use_na_sentinel=False)[0]
        codes = pd.factorize(codes * (int(own.max()) + 1) + own)[0]
    return codes


def refuse_repeats(
    codes: np.ndarray, rows: np.ndarray, file: str, describe: Callable[[int], str], among: np.ndarray | bool = True
) -> None:
    def message(at: int) -> str:
        first = rows[(codes == codes[at]).argmax()]
        return f"{describe(at)}, in rows {first} and {rows[at]}. Delete one, or add a column that tells them apart."

    problems = Problems(file)
    problems.add(rows, pd.Index(codes).duplicated() & among, None, message)
    problems.raise_any()


def one_face_a_frame(
    values: Mapping[str, Any], moment: str | None, face: np.ndarray, rows: np.ndarray, file: str, warnings: list[str]
) -> tuple[np.ndarray | slice, np.ndarray]:
    """The rows to keep, which is the largest face of each frame, and the rows whose frame has several faces.

    `values` holds the columns by role, and `moment` is the role that tells frames apart.
    """
    clips, several = values["clip"], np.zeros(len(rows), bool)
    if moment is None:
        return ALL, several
    when = values[moment]
    if isinstance(when, Text):
        when = np.where(when.is_empty(), np.nan, when.codes)
    if always_advances(clips.codes, when):
        return ALL, several
    known = ~np.isnan(when)
    frames = group_codes([clips, when, np.where(known, 0, rows)])

    def twice(at: int) -> str:
        return f"A frame of the clip {quoted(clips[at])} is given twice"

    if "face" in values or "face_size" in values:
        refuse_repeats(group_codes([frames, values.get("face", values.get("face_size"))]), rows, file, twice)
        order = np.lexsort((-np.nan_to_num(values.get("face_size", np.zeros(len(rows)))), ~face))
        several = np.bincount(frames, face)[frames] > 1
        if several.any() and "face_size" not in values:
            warnings.append("Of several faces in a frame the first was used. Add “face_size” to use the largest.")
        return np.sort(order[~pd.Index(frames[order]).duplicated()]), several

    # Rounded times repeat in neighbouring rows. A frame number never repeats, and a time never comes back.
    follows = np.concatenate(([False], frames[1:] == frames[:-1])) & (moment != "frame")
    refuse_repeats(frames, rows, file, twice, among=~follows)
    if follows.any():
        warnings.append("Some rows of a clip have the same time. Each was taken as a frame.")
    return ALL, several


def always_advances(clips: np.ndarray, when: np.ndarray) -> bool:
    """The usual order, in which nothing can repeat."""
    return bool(((clips[1:] > clips[:-1]) | ((clips[1:] == clips[:-1]) & (when[1:] > when[:-1]))).all())
