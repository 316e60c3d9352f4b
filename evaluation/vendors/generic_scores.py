"""The numbers of an unknown table: which rows have a face, and on which scale they are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evaluation.vendors.scales import SLACK, UnclearScaleError, adding_up, to_probabilities
from foundation.tables import Problems
from foundation.tables.joined import NotAlikeError


class Scores(NamedTuple):
    names: list[str]
    probabilities: np.ndarray
    face: np.ndarray
    scale: str | None
    warnings: list[str]


def read_scores(
    stated: str | None, file: str, rows: np.ndarray, scores: np.ndarray, names: list[str], columns: list[str]
) -> Scores:
    """`scores` is shaped (row, name) and is converted in place. `columns` says where each name's scores stand."""
    scale = stated
    warnings: list[str] = []
    empty = np.isnan(scores)
    face = ~empty.all(axis=1)
    if not face.any():
        return Scores(names, scores, face, scale, warnings)
    if empty[face].any():
        used = np.flatnonzero(~empty.all(axis=0)).tolist()  # an empty column is a label that the classifier lacks
        problems = Problems(file)
        for at in used:
            message = f"The score for {names[at]} is missing. Fill it in or, if there was no face, empty all scores."
            problems.add(rows, empty[:, at] & face, columns[at], message)
        problems.raise_any()
        if len(used) < len(names):
            scores, names, columns = scores[:, used], [names[at] for at in used], [columns[at] for at in used]

    proof = adding_up(scores, face)
    if scale is None and proof is None:
        raise UnclearScaleError.about(scores, "The scores add up to neither 1 nor 100.", file=file)
    scale = scale or (proof[0] if proof else "")
    if proof and not proof[1].all() and not stated:
        to_probabilities(scores.copy(), scale, rows, columns, file)  # a value outside the scale is the clearer fault
        message = "The scores in this row do not add up as those in the others do. Correct them, if they are wrong."
        raise UnclearScaleError.about(scores, message, file=file, row=int(rows[face][proof[1].argmin()]))
    probabilities = to_probabilities(scores, scale, rows, columns, file)
    proof = proof if proof and proof[1].all() else None
    if proof and proof[0] != scale:
        warnings.append(f"Scores that add up as on the {proof[0]} scale were read as {scale}, as you chose.")
    elif proof:
        face &= probabilities.any(axis=1)  # scores that must add up are all zero only where there is no face
    return Scores(names, probabilities, face, scale, warnings)


def read_joined_scores(
    read: Callable[[np.ndarray, np.ndarray], Scores], rows: np.ndarray, scores: np.ndarray, files: np.ndarray
) -> Scores:
    """Each file must prove its own scale. Where every row adds up to the same whole, each does."""
    face = ~np.isnan(scores).all(axis=1)
    if face.any() and (proof := adding_up(scores, face)) and proof[1].all() and scores.any(axis=1).all():
        return read(rows, scores)
    ends = np.flatnonzero(np.diff(files)) + 1
    each = list(map(read, np.split(rows, ends), np.split(scores, ends)))
    if len({tuple(own.names) for own in each}) > 1 or len(scales := {own.scale for own in each} - {None}) != 1:
        raise NotAlikeError
    probabilities, face = (
        np.concatenate([own.probabilities for own in each]),
        np.concatenate([own.face for own in each]),
    )
    return Scores(each[0].names, probabilities, face, scales.pop(), [note for own in each for note in own.warnings])


def confidences(
    scale: str | None, file: str, rows: np.ndarray, values: np.ndarray, column: str
) -> tuple[np.ndarray, str]:
    """One confidence a clip. Between 0 and 1 it is taken as it is."""
    outside = (values < -SLACK) | (values > 1 + SLACK)
    if scale is None and 2 * outside.sum() > np.count_nonzero(~np.isnan(values)):
        raise UnclearScaleError.about(values, "The confidences are not between 0 and 1.", file=file, column=column)
    scale = scale or "probability"
    return to_probabilities(values[:, None].copy(), scale, rows, [column], file)[:, 0], scale
