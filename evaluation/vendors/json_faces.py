"""What the readers of JSON share: looking values up, and gathering faces into frames."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evaluation.vendors.base import Frames, Upload
from evaluation.vendors.faces import face_frames
from evaluation.vendors.labels import MAX_LABELS
from foundation.errors import InputError
from foundation.tables import Text, column_key, quoted

Box = tuple[float, ...]  # left, top, width, height
_SIDES = (("left", "x"), ("top", "y"), ("width", "w"), ("height", "h"))


def get(node: Any, *path: str) -> Any:
    """The value at `path`, or None. Each SDK spells the keys in its own case: `faceRectangle`, `face_rectangle`."""
    for key in path:
        if not isinstance(node, dict):
            return None
        if key in node:
            node = node[key]
        else:
            wanted = column_key(key)
            node = next((value for name, value in node.items() if column_key(name) == wanted), None)
    return node


def spread(node: Any) -> list[Any]:
    """The items of a list, and of the lists in it. Anything else is one item, and null is none."""
    if isinstance(node, list):
        return [item for child in node for item in spread(child)]
    return [] if node is None else [node]


def number(value: Any) -> float:
    """NaN for all that is no finite number. NumPy's floats are often saved as text."""
    try:
        found = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
    return found if math.isfinite(found) else math.nan


def box_of(node: Any) -> Box:
    sides = {name.lower(): value for name, value in node.items()} if isinstance(node, dict) else {}
    return tuple(number(sides.get(long, sides.get(short))) for long, short in _SIDES)


@dataclass
class Faces:
    """A file's faces in order. In messages, a face's place in that order stands for its row."""

    upload: Upload
    engine: str  # names the classifier, unless the user does
    scale: str
    left_out: float = math.nan  # the score of an emotion that a face does not list
    warnings: list[str] = field(default_factory=list)
    _names: dict[str, int] = field(default_factory=dict)
    _scores: list[dict[str, float]] = field(default_factory=list)
    _clips: list[str | None] = field(default_factory=list)
    _places: list[tuple[float, float, float]] = field(default_factory=list)
    _seen: set[tuple[Any, ...]] = field(default_factory=set)

    def add(
        self, scores: Any, *, clip: Any = None, frame: float = math.nan, time: float = math.nan, box: Any = None
    ) -> None:
        """`scores` is {name: score}. Faces of one `clip` with equal `frame` were seen together."""
        if not isinstance(scores, Mapping) or not scores:
            raise self.refusal("This face has no emotion scores. Run the analysis again, asking for emotions.")
        numbers = {name: number(value) for name, value in scores.items()}
        for name, value in numbers.items():
            if math.isnan(value):
                raise self.refusal(f"The score for {quoted(name)} is not a number. Export the file again.")
            if self._names.setdefault(name, len(self._names)) == MAX_LABELS:
                raise self.refusal(f"There are more than {MAX_LABELS} different emotions. Export the file again.")
        sides = box_of(box)
        self.add_faceless(clip=clip, frame=frame, time=time)
        self._scores[-1], self._places[-1] = numbers, (frame, time, sides[2] * sides[3])
        if not math.isnan(frame + sum(sides)):
            if (face := (self._clips[-1], frame, sides)) in self._seen:
                message = "This face is given twice in one frame. Remove the repeat."
                raise InputError(message, file=self.file, row=len(self._scores))
            self._seen.add(face)

    def add_faceless(self, *, clip: Any = None, frame: float = math.nan, time: float = math.nan) -> None:
        self._scores.append({})
        self._clips.append(None if clip is None else str(clip).strip() or None)
        self._places.append((frame, time, math.nan))

    @property
    def file(self) -> str:
        return str(self.upload.source.name)

    def refusal(self, message: str) -> InputError:
        """About the face that is to be added next."""
        return InputError(message, file=self.file, row=len(self._scores) + 1)

    def frames(self) -> Frames:
        if not self._scores:
            self.add_faceless()
        names = list(self._names)
        nothing = [math.nan] * len(names)
        scores = [[face.get(name, self.left_out) for name in names] if face else nothing for face in self._scores]
        frame, time, size = np.array(self._places).T
        return face_frames(
            classifier=self.upload.options.classifier or self.engine,
            file=self.file,
            rows=np.arange(1, len(scores) + 1),
            clips=Text.of([clip or self.upload.clip_name for clip in self._clips]),
            names=names,
            scores=np.array(scores),
            scale=self.scale,
            frame=frame,
            size=size,
            time=None if np.isnan(time).all() else time,
            warnings=self.warnings,
        )
