"""Finding clips by a part of their name. No index serves that, and a list in memory is read far faster than a table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.models import Study
from annotation.names import clip_key
from annotation.remembering import until_changed
from annotation.rounds.selection import playable_clips
from annotation.selectors import CLIP_COLUMNS


@dataclass(frozen=True)
class _Catalogue:
    ids: list[int]
    names: list[str]
    places_by_value: dict[str, list[int]]


def clips_found(study: Study, query: str) -> list[int]:
    """The ids, by name, of clips that have the query in their name or as a column's value, in any letter case."""
    catalogue, query = _catalogue(study), query.casefold()
    if not query:
        return catalogue.ids
    places = [place for place, name in enumerate(catalogue.names) if query in name]
    if by_value := catalogue.places_by_value.get(query):
        places = sorted({*places, *by_value})
    return [catalogue.ids[place] for place in places]


def playable_named(study: Study, query: str) -> Iterator[tuple[str, str]]:
    """The name and intended label of each clip with a video whose key holds the query's."""
    wanted = clip_key(query)
    return ((name, emotion) for key, name, emotion in _playable(study) if wanted in key)


@until_changed(kept=4)
def _playable(study: Study) -> list[tuple[str, str, str]]:
    return list(playable_clips(study).order_by("key").values_list("key", "name", "emotion"))


@until_changed(kept=4)
def _catalogue(study: Study) -> _Catalogue:
    rows = list(study.clips.order_by("name").values_list("id", "name", *CLIP_COLUMNS))
    places_by_value = defaultdict(list)
    for place, (_, _, *values) in enumerate(rows):
        for value in values:
            places_by_value[value.casefold()].append(place)
    return _Catalogue([row[0] for row in rows], [row[1].casefold() for row in rows], dict(places_by_value))
