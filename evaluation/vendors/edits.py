"""Rows that an owner's edits left in a table of frames: averages, copies, and faces that have lost their frame."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluation.vendors.repeats import group_codes, refuse_repeats
from foundation.errors import InputError
from foundation.tables import Problems, Text, quoted

FEWEST_AVERAGED = 3
EXACT = 1e-6
COPIED_RUN = 16  # a still face flickers between a few sets of scores, but does not repeat so many in order
LAST_SECOND_OF_HOUR = 3599  # a spreadsheet drops the hours, so its times start again after this


def refuse_averages(scores: np.ndarray, face: np.ndarray, clips: Text, rows: np.ndarray, file: str) -> None:
    """A clip's last row must not be the exact mean of those above it."""
    if not scores.size:
        return
    first, starts = scores[:, 0], np.flatnonzero(np.diff(clips.codes, prepend=-1))
    lasts, counts = np.append(starts[1:], len(rows)) - 1, np.add.reduceat(face, starts, dtype=int)
    means = np.add.reduceat(np.where(face, first, 0), starts) / np.maximum(counts, 1)
    alike = (counts > FEWEST_AVERAGED) & ~(abs(first[lasts] - means) > EXACT) & face[lasts]
    for start, last in zip(starts[alike], lasts[alike], strict=True):
        above, row = scores[start:last][face[start:last]], scores[last]
        # Scores that hardly move, in steps of their rounding, can hit their mean by chance.
        is_telling = np.count_nonzero(above.std(axis=0) > 100 * _rounding_step(np.append(above, row))) > 2
        if is_telling and not (abs(row - above.mean(axis=0)) > EXACT).any():
            message = "This row holds the averages of the rows above, and is no frame. Delete it."
            raise InputError(message, file=file, row=int(rows[last]))


def _rounding_step(values: np.ndarray) -> float:
    exact = (digits for digits in range(6) if not (abs(values - values.round(digits)) > 1e-9).any())
    return 10.0 ** -next(exact, 6)


def refuse_unmarked(marks: np.ndarray, what: str, face: np.ndarray, clips: Text, rows: np.ndarray, file: str) -> None:
    """Scores without the frame number, time or box that most of their clip's rows have are a total, perhaps."""
    if (unmarked := np.isnan(marks) & face).any():
        is_rare = 2 * np.bincount(clips.codes, unmarked) <= np.bincount(clips.codes, face)
        message = f"This row has scores but, unlike the others, no {what}. Fill it in or, if it is a total, delete it."
        problems = Problems(file)
        problems.add(rows, unmarked & is_rare[clips.codes], None, message)
        problems.raise_any()


def refuse_replays(time: np.ndarray, scores: np.ndarray, clips: Text, rows: np.ndarray, file: str) -> None:
    """Where each row is a frame, neighbours may share a time. But no clip starts again, and no frame comes back."""
    steps = np.diff(clips.codes)
    if not ((steps < 0) | ((steps == 0) & (time[1:] < time[:-1]))).any():
        return
    order = clips.codes.argsort(kind="stable")
    order = order[~_strays_at_start(time[order], clips.codes[order])]
    time, codes, rows = time[order], clips.codes[order], rows[order]
    back = np.append(False, (time[1:] < time[:-1]) & (codes[1:] == codes[:-1]) & (time[:-1] < LAST_SECOND_OF_HOUR))
    if not back.any():
        return
    problems, starts = Problems(file), np.searchsorted(codes, codes)
    advice = "starts again here, so it is given twice. Delete one, or add a “clip” column that tells them apart."
    problems.add(rows, back & (time == time[starts]), None, lambda at: f"The clip {quoted(clips[order[at]])} {advice}")
    problems.raise_any()
    prints = _fingerprints(scores)[order]
    refuse_repeats(
        group_codes([codes, time, prints]),
        rows,
        file,
        lambda at: f"A frame of the clip {quoted(clips[order[at]])} is given twice",
        among=np.append(False, (time[1:] != time[:-1]) & (prints[1:] != prints[:-1])) & ~np.isnan(prints + time),
    )


def _strays_at_start(time: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Rows that fall back to their clip's first time, after which it ends or goes on where it was.

    iMotions gives the time 0 to a frame that it could not number.
    """
    firsts = np.flatnonzero(np.append(True, (time[1:] != time[:-1]) | (codes[1:] != codes[:-1])))
    moment, clip = time[firsts], codes[firsts]
    is_back = (moment == moment[np.searchsorted(clip, clip)]) & (np.diff(clip, prepend=-1) == 0)
    is_replayed = (np.diff(clip, append=-1) == 0) & (np.roll(moment, -1) < np.roll(moment, 1))
    return np.repeat(is_back & ~is_replayed, np.diff(firsts, append=len(time)))


def runs_of_scores(scores: np.ndarray, clips: Text, rows: np.ndarray, file: str) -> np.ndarray:
    """For rows without a time: a mark of the run of different scores that starts at each, or NaN. Refuses copies."""
    prints, marks = _fingerprints(scores), np.full(len(rows), np.nan)
    changes = np.flatnonzero(np.append(True, prints[1:] != prints[:-1]) | (np.diff(clips.codes, prepend=-1) != 0))
    if len(changes) >= COPIED_RUN:
        runs = sliding_window_view(prints[changes], COPIED_RUN)
        firsts, lasts = changes[: len(runs)], changes[COPIED_RUN - 1 :]
        # One emotion that slowly gives way to another passes through the same hundredths each time.
        is_telling = np.diff(np.sort(runs)).all(axis=1) & ((scores[firsts] != scores[lasts]).sum(axis=1) > 2)
        marks[firsts[is_telling]] = _fingerprints(runs[is_telling])
    if not np.diff(np.sort(marks)).all():
        refuse_repeats(
            group_codes([clips, marks]),
            rows,
            file,
            lambda at: f"The same run of frames of the clip {quoted(clips[at])} starts twice",
            among=~np.isnan(marks),
        )
    return marks


def refuse_scattered_boxes(
    box: Sequence[np.ndarray], face: np.ndarray, clips: Text, rows: np.ndarray, file: str
) -> None:
    """Without frame numbers each row must be a frame, so each face must lie on the one before it."""
    left, top, width, height = (side[face] for side in box)
    apart = np.zeros(len(left), bool)
    for start, size in ((left, width), (top, height)):
        apart[1:] |= ~(abs(np.diff(start + size / 2)) < np.minimum(size[1:], size[:-1]) / 2)
    apart[1:] &= np.diff(clips.codes[face]) == 0
    if apart.any():
        message = (
            "This face may be another person's than that in the row above, and no “frame” column says whether they "
            "share a frame. Use the file with that column, as exported."
        )
        raise InputError(message, file=file, row=int(rows[face][apart.argmax()]))


def _fingerprints(values: np.ndarray) -> np.ndarray:
    """Equal for equal rows, and all but never for others."""
    return sum(column * np.sin(at) for at, column in enumerate(values.T, 1)) + np.zeros(len(values))
