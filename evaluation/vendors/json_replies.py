"""Replies about single images, as people save them: alone, in a list, one a line, or each in a record of their own."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from annotation.names import clip_stem, names_video
from annotation.tables.roles import CLIP
from evaluation.vendors.base import Frames, Upload
from evaluation.vendors.generic_columns import ROLES
from evaluation.vendors.json_faces import Box, Faces, box_of, number
from foundation.tables import column_key, column_names

_CLIP_KEYS = [column_key(name) for name in " ".join(["clip", *CLIP, "img_path image_path video_path src"]).split()]
_FRAME_KEYS, _SECONDS_KEYS, _TIME_KEYS = (
    column_names({role: ROLES[role] for role in roles}) for roles in (["frame"], ["time_s"], ["time_ms", "time"])
)
_FRAME_NAME = re.compile(r"(frame|instance)[ _]?\d+", re.IGNORECASE)


@dataclass(frozen=True)
class _Place:
    clip: str | None = None
    moment: str | None = None
    time: float = math.nan

    def within(self, record: dict[str, Any]) -> "_Place":
        """With what the record says of its clip and frame."""
        told = {column_key(key): value for key, value in record.items() if isinstance(value, str | int | float)}
        videos = [value for value in told.values() if isinstance(value, str) and names_video(value)]
        clips = videos or [str(told[key]) for key in _CLIP_KEYS if key in told]
        moments = [told[key] for keys in (_FRAME_KEYS, _SECONDS_KEYS, _TIME_KEYS) for key in told if key in keys]
        return _Place(
            clips[0] if clips else self.clip,
            str(moments[0]) if moments else self.moment,
            next((number(value) for key, value in told.items() if key in _SECONDS_KEYS), self.time),
        )


@dataclass(frozen=True)
class Replies:
    """How one vendor writes a face."""

    engine: str
    scale: str
    is_face: Callable[[dict[str, Any]], bool]
    scores: Callable[[Any], Any]
    box: Callable[[Any], Any]
    is_found: Callable[[Any], bool] = lambda face: True
    left_out: float = math.nan
    lists_faces: bool = True  # else it follows one face, and a list holds frames

    def holds_face(self, node: Any) -> bool:
        if isinstance(node, dict):
            return self.is_face(node) or any(map(self.holds_face, node.values()))
        return isinstance(node, list) and any(map(self.holds_face, node))

    def recognises(self, upload: Upload) -> bool:
        return self.holds_face(upload.documents)

    def read(self, upload: Upload) -> Iterator[Frames]:
        faces = Faces(upload, self.engine, self.scale, self.left_out)
        numbers: dict[str | int, int] = {}
        replies = (reply for document in upload.documents or () for reply in self._replies(document, _Place(), faces))
        for position, (place, reply) in enumerate(replies):
            frame = numbers.setdefault(place.moment or position, len(numbers))
            found = [face for face in reply if self.is_found(face)]
            for face in found:
                faces.add(self.scores(face), clip=place.clip, frame=frame, time=place.time, box=self.box(face))
            if not found:
                faces.add_faceless(clip=place.clip, frame=frame, time=place.time)
        yield faces.frames()

    def _replies(self, node: Any, place: _Place, faces: Faces) -> Iterator[tuple[_Place, list[Any]]]:
        """Each image's faces."""
        if isinstance(node, list) and node:
            if self.lists_faces and self._is_one_image(node, faces):
                yield place, node
                return
            for child in node:
                yield from self._replies(child, place, faces)
        elif not isinstance(node, dict):
            yield place, []
        elif self.is_face(node):
            yield place.within(node), [node]
        else:
            for child, inner in self._children(node, place, faces):
                yield from self._replies(child, inner, faces)

    def _children(self, record: dict[str, Any], place: _Place, faces: Faces) -> list[tuple[Any, _Place]]:
        """A record wraps one reply, or its keys name the frames or clips of several."""
        holders = [key for key, value in record.items() if self.holds_face(value)]
        if not holders:
            if isinstance(record.get("error"), dict):
                faces.warnings[:] = ["Some replies are errors. Each was counted as a frame without a face."]
            return [(None, place.within(record))]
        key = holders[0]
        if _FRAME_NAME.fullmatch(key):
            return [(child, place) for child in record.values()]
        if len(holders) > 1 or clip_stem(key) != key or key in faces.upload.known_clips:
            return [(child, replace(place, clip=name)) for name, child in record.items()]
        return [(record[key], place.within(record))]

    def _is_one_image(self, items: list[Any], faces: Faces) -> bool:
        """A list of each frame's first face looks the same, but two faces of one image never lie on each other."""
        if not all(isinstance(item, dict) and self.is_face(item) for item in items):
            return False
        if any((place := _Place().within(item)).clip or place.moment for item in items):
            return False
        if all(_lie_apart(one, other) for one, other in pairwise(box_of(self.box(item)) for item in items)):
            return True
        faces.warnings[:] = ["The faces in one list do not lie side by side, so each was taken as a frame."]
        return False


def _lie_apart(one: Box, other: Box) -> bool:
    """By at least a quarter of the smaller face."""
    return any(
        abs(one[axis] + one[axis + 2] / 2 - other[axis] - other[axis + 2] / 2) > min(one[axis + 2], other[axis + 2]) / 4
        for axis in (0, 1)
    )
