"""Which of a study's clips a round is over: those that have a video, and one of the given values in each column."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from django.db.models import QuerySet

from annotation.models import Clip, Study
from annotation.selectors import CLIP_COLUMNS
from foundation.errors import InputError

FIELDS = {"clip": "name"} | {column: column for column in CLIP_COLUMNS}  # the other columns are in `Clip.columns`


class Criterion(TypedDict):
    column: str
    values: list[str]


def playable_clips(study: Study) -> QuerySet[Clip]:
    return study.clips.exclude(video="")


def columns_of(study: Study) -> list[str]:
    others = {column for columns in study.clips.values_list("columns", flat=True).distinct() for column in columns}
    filled = [column for column in CLIP_COLUMNS if study.clips.exclude(**{column: ""}).exists()]
    return [*filled, *sorted(others - FIELDS.keys()), "clip"]


def value_counts(clips: QuerySet[Clip], column: str) -> Counter[str]:
    return Counter(filter(None, _cells(clips, column).values()))


def selected_ids(clips: QuerySet[Clip], selection: Sequence[Criterion]) -> set[int]:
    ids = set(clips.values_list("id", flat=True))
    for criterion in selection:
        wanted = set(criterion["values"])
        ids &= {pk for pk, cell in _cells(clips, criterion["column"]).items() if cell in wanted}
    return ids


def checked_selection(study: Study, selection: Sequence[Criterion]) -> list[Criterion]:
    for criterion in selection:
        column = criterion["column"]
        if not criterion["values"]:
            raise InputError(f"Choose at least one value of “{column}”, or take every clip.")
        if unknown := set(criterion["values"]) - value_counts(study.clips.all(), column).keys():
            raise InputError(f"No clip has the {column} “{min(unknown)}”. Spell it as the clip table does.")
    return [{"column": criterion["column"], "values": sorted(set(criterion["values"]))} for criterion in selection]


def _cells(clips: QuerySet[Clip], column: str) -> dict[int, str]:
    if column in FIELDS:
        return dict(clips.values_list("id", FIELDS[column]))
    # Not in SQL, where a column called “2020” would be taken for a position in a list.
    return {pk: columns.get(column, "") for pk, columns in clips.values_list("id", "columns")}
