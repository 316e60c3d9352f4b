"""Which of a study's clips a round is over: those that have a video, and one of the given values in each column."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db.models import Case, Exists, F, Func, OuterRef, QuerySet, TextField, Value, When

from annotation.models import Clip, Study
from annotation.remembering import until_changed
from annotation.selectors import CLIP_COLUMNS
from foundation.errors import InputError

FIELDS = {"clip": "name"} | {column: column for column in CLIP_COLUMNS}  # the other columns are in `Clip.columns`
HAS_PARTS = "has_parts"  # “yes” or “no”: not stored, since it changes when a clip is split
MAX_VALUES = 30_000  # SQLite takes 32,766 parameters in a query


class OtherColumn(Func):
    """A value in `Clip.columns`. Django's own lookup would take a column called “2020” for a position in a list."""

    template, arg_joiner = "(%(expressions)s::text)", " ->> "
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "(SELECT value FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") WHERE key = ", **context)


class Criterion(TypedDict):
    column: str
    values: list[str]


FINEST: Criterion = {"column": HAS_PARTS, "values": ["no"]}


def has_split_clips(study: Study) -> bool:
    return Clip.objects.filter(parent__gt=0).alias(of=F("study") + 0).filter(of=study.pk).exists()  # by parent's index


def playable_clips(study: Study) -> QuerySet[Clip]:
    return study.clips.exclude(video="")


@until_changed()
def columns_of(study: Study) -> list[str]:
    others = {column for columns in study.clips.values_list("columns", flat=True).distinct() for column in columns}
    filled = [column for column in CLIP_COLUMNS if study.clips.exclude(**{column: ""}).exists()]
    return [*filled, *sorted(others - {*FIELDS, HAS_PARTS}), "clip"]


def value_counts(clips: QuerySet[Clip], column: str) -> Counter[str]:
    return Counter(filter(None, _with_cell(clips, column).values_list("cell", flat=True)))


@until_changed()
def commonest_values(study: Study, column: str, count: int) -> dict[str, int]:
    """Among the clips that have a video, each with its number of clips."""
    return dict(value_counts(playable_clips(study), column).most_common(count))


def selected(clips: QuerySet[Clip], selection: Sequence[Criterion]) -> QuerySet[Clip]:
    for criterion in selection:
        clips = _with_cell(clips, criterion["column"]).filter(cell__in=criterion["values"])
    return clips


def checked_selection(study: Study, selection: Sequence[Criterion]) -> list[Criterion]:
    if sum(len(criterion["values"]) for criterion in selection) > MAX_VALUES:
        raise InputError(f"Choose at most {MAX_VALUES:,} values. Mark the clips in a column of the clip table instead.")
    for criterion in selection:
        column = criterion["column"]
        if not criterion["values"]:
            raise InputError(f"Choose at least one value of “{column}”, or take every clip.")
        if unknown := set(criterion["values"]) - value_counts(study.clips.all(), column).keys():
            raise InputError(f"No clip has the {column} “{min(unknown)}”. Spell it as the clip table does.")
    return [{"column": criterion["column"], "values": sorted(set(criterion["values"]))} for criterion in selection]


def _with_cell(clips: QuerySet[Clip], column: str) -> QuerySet[Any]:
    if column == HAS_PARTS:
        is_split = Exists(Clip.objects.filter(parent=OuterRef("pk")))
        return clips.annotate(cell=Case(When(is_split, then=Value("yes")), default=Value("no")))
    cell = F(FIELDS[column]) if column in FIELDS else OtherColumn("columns", Value(column))
    return clips.annotate(cell=cell)
