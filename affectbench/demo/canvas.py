"""Smooth flat shapes on a picture that is drawn large and then shrunk, as Pillow does not soften edges."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageColor, ImageDraw
from scipy.interpolate import CubicSpline

SIZE = 400
OVERSAMPLING = 3
ORIGIN = (200, 192)  # the middle of the head; x runs right and y down
STEPS = 6  # straight pieces between two points of a curve

Points = NDArray[np.float64]
Colour = tuple[int, ...]

_AROUND = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_AROUND), np.sin(_AROUND)])


def rgb(code: str) -> Colour:
    return ImageColor.getrgb(code)


def mix(base: Colour, other: Colour, share: float) -> Colour:
    share = min(max(share, 0), 1)
    return tuple(round(a + (b - a) * share) for a, b in zip(base, other, strict=True))


def oval(x: float, y: float, half_width: float, half_height: float | None = None) -> Points:
    return _CIRCLE * (half_width, half_height or half_width) + (x, y)


def curve(*points: ArrayLike) -> Points:
    """A smooth line through the points."""
    return _spline_weights(len(points), "natural") @ np.array(points)


def symmetric(*right_half: ArrayLike) -> Points:
    """A smooth closed outline from the top, down the right to the bottom, and up its mirror image."""
    half = np.array(right_half, dtype=float)
    points = np.concatenate([half, mirrored(half[-2:0:-1])])
    return _spline_weights(len(points), "periodic") @ points


@cache
def _spline_weights(count: int, ends: str) -> Points:
    knots = np.eye(count)[[*range(count), 0]] if ends == "periodic" else np.eye(count)
    last = len(knots) - 1
    return CubicSpline(np.arange(last + 1), knots, bc_type=ends)(np.linspace(0, last, last * STEPS + 1))


def mirrored(points: Points) -> Points:
    return points * (-1, 1)


def between(upper: Points, lower: Points) -> Points:
    """The outline of the area between two lines that run the same way."""
    return np.concatenate([upper, lower[::-1]])


def confined(shape: Points, upper: Points, lower: Points) -> Points:
    """The part of a shape between two lines that run left to right: an iris between the lids."""
    x = shape[:, 0].clip(upper[0, 0], upper[-1, 0])
    return np.column_stack([x, shape[:, 1].clip(np.interp(x, *upper.T), np.interp(x, *lower.T))])


class Canvas:
    def __init__(self, background: Colour) -> None:
        self._image = Image.new("RGB", (SIZE * OVERSAMPLING,) * 2, background)
        self._draw = ImageDraw.Draw(self._image)
        self.place()

    def place(self, x: float = 0, y: float = 0, angle: float = 0) -> None:
        """Shift, and turn clockwise by radians, whatever is drawn next."""
        self._turn = OVERSAMPLING * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        self._shift = OVERSAMPLING * np.add(ORIGIN, (x, y))

    def fill(self, outline: Points, colour: Colour) -> None:
        self._draw.polygon((outline @ self._turn + self._shift).ravel().tolist(), fill=colour)

    def stroke(self, line: Points, width: float, colour: Colour) -> None:
        """A brush stroke, widest in the middle."""
        along = np.diff(line, axis=0, prepend=line[:1]) + np.diff(line, axis=0, append=line[-1:])
        across = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
        reach = across * _taper(len(line)) * width / 2
        self.fill(between(line + reach, line - reach), colour)

    def picture(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING)


@cache
def _taper(count: int) -> Points:
    return (0.25 + 0.75 * np.sqrt(1 - np.linspace(-1, 1, count) ** 2))[:, None]
