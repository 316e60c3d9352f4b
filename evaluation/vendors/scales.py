"""Turns scores into probabilities, on a scale that is stated or proved and never guessed."""

import numpy as np

from foundation.errors import InputError
from foundation.tables import Problems

SCALES = ("probability", "percent", "log10-odds")
TOPS = {"probability": 1, "percent": 100}
SLACK = 1e-6  # single-precision outputs overshoot their scale by this much
ROWS_SAMPLED = 10_000  # to tell how the scores were rounded
ASK = "State the scale: probability (0 to 1), percent (0 to 100) or log10-odds (`--scale` on the command line)."


class UnclearScaleError(InputError):
    """The scores do not show their scale. Answer with `scale`, one of SCALES.

    `proposal` is the scale that their range points to. Between 0 and 1 there is none: a resting face scores that low
    in percent too.
    """

    lowest: float
    highest: float
    proposal: str | None

    @classmethod
    def about(
        cls, scores: np.ndarray, message: str, *, file: str, row: int | None = None, column: str | None = None
    ) -> "UnclearScaleError":
        lowest, highest = float(np.nanmin(scores)), float(np.nanmax(scores))
        error = cls(f"{message} They run from {lowest:g} to {highest:g}. {ASK}", file=file, row=row, column=column)
        error.lowest, error.highest = lowest, highest
        error.proposal = "log10-odds" if lowest < -SLACK else "percent" if 1 + SLACK < highest <= 100 else None
        return error


@np.errstate(over="ignore", invalid="ignore")
def adding_up(scores: np.ndarray, face: np.ndarray) -> tuple[str, np.ndarray] | None:
    """The scale on which most rows with a `face` add up to the whole, and which of those rows do.

    Rows of zeros, a common mark for "no face", count neither way, except among whole numbers: there a resting
    face gives zeros too, and a lone 1 proves nothing.
    """
    sums = np.einsum("ij->i", scores)[face]
    sample = scores[face.nonzero()[0][:: 1 + len(sums) // ROWS_SAMPLED]]
    blank = sums == 0
    if blank.any() and (sample == sample.round()).all():
        blank[:] = False
    for scale, top in TOPS.items():
        error = np.abs(sums / top - 1) / scores.shape[1]
        fits = error <= 0.00051  # each score may be rounded to three digits
        if not fits.all() and np.abs((hundredths := sample * (100 / top)) - hundredths.round()).max() < SLACK:
            fits = error <= 0.0051  # or to two
        if 2 * np.count_nonzero(fits) > len(sums) - np.count_nonzero(blank):
            return scale, fits | blank
    return None


def to_probabilities(
    scores: np.ndarray, scale: str, rows: np.ndarray, columns: list[str], file: str, *, fixed: bool = False
) -> np.ndarray:
    """Convert `scores`, shaped (row, column), in place. Refuses values outside the scale; NaN stays."""
    if scale == "log10-odds":
        with np.errstate(over="ignore"):
            return np.reciprocal(1 + 10.0**-scores, out=scores)
    top = TOPS[scale]
    outside = (scores < -SLACK * top) | (scores > (1 + SLACK) * top)
    if outside.any():
        problems = Problems(file)
        remedy = "The format fixes it, so use the file as exported." if fixed else "Correct it, or state another scale."
        advice = f"is outside the {scale} scale, 0 to {top}. {remedy}"
        for values, wrong, column in zip(scores.T, outside.T, columns, strict=True):
            problems.add(rows, wrong, column, lambda at, values=values: f"{values[at]:g} {advice}")  # type: ignore[misc]
        problems.raise_any()
    scores /= top
    return scores.clip(0, 1, out=scores)
