"""What the JSON fields of an archive's rows may hold."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta

from annotation.presets import PRESETS
from annotation.video.checks import MAX_HOURS

MOST_SECONDS = 2 * MAX_HOURS * 3600
DEEPEST = 5

Count = Annotated[int, Meta(ge=0, le=2**53)]
Size = Annotated[int, Meta(ge=1, le=100_000)]
Duration = Annotated[float, Meta(ge=0, le=MOST_SECONDS)]
Offset = Annotated[float, Meta(ge=-MOST_SECONDS, le=MOST_SECONDS)]
Texts = dict[str, str]
Numbers = dict[str, int | float | None]
Choices = dict[str, str | None]
PresetName: Any = Literal[tuple(PRESETS)]


def _nested(depth: int) -> Any:
    plain = str | int | float | bool | None
    return plain | list[inner := _nested(depth - 1)] | dict[str, inner] if depth else plain  # type: ignore[valid-type,misc]


AnyObject: Any = dict[str, _nested(DEEPEST - 1)]  # type: ignore[misc]


class Thumbnails(TypedDict, total=False):
    sheets: list[str]
    every_s: Size
    width: Size
    height: Size
    columns: Size
    rows: Size


class KeptFile(TypedDict):
    name: str
    file: str
    digest: str


class RunSummary(TypedDict):
    """The part that is computed with. The rest is only shown."""

    name: str
    formats: list[str]
    scales: list[str]
    label_map: Choices
    lacking_labels: list[str]
    warnings: list[str]
    clips_matched: Count
    recording_frames: NotRequired[dict[int, Count]]


class FirstRows(TypedDict):
    columns: list[str]


class OutputChoices(TypedDict):
    columns: Choices
    label_map: Choices
    preset: str


class WordCategory(TypedDict):
    name: str
    label: str
    words: list[str]
