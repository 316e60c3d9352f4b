"""A study's stored data as the tables that the statistics and the downloads take."""

from typing import Any

import orjson
import pandas as pd
from django.db.models import Count, FloatField, Q, QuerySet, Sum, TextField, Value
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, NullIf

from annotation.models import Judgement, Study
from annotation.remembering import until_changed
from foundation.bulk import read_frame

CLIP_COLUMNS = ("emotion", "condition", "subject")
VIDEO_COLUMNS = ("duration_s", "width", "height", "frame_rate")
ANSWER_COLUMNS = ("label", "secondary_label", "other_text", "mixed")


def inputs_version(study: Study) -> str:
    """Changes whenever anything that a report depends on does. Read it before the tables, never after."""
    revision, answered = (
        Study.objects.filter(pk=study.pk)
        .annotate(Sum("coders__answered"))
        .values_list("revision", "coders__answered__sum")
        .get()
    )
    return f"{revision}.{answered or 0}"


@until_changed()
def clip_counts(study: Study) -> dict[str, int]:
    return study.clips.aggregate(
        clips=Count("*"), videos=Count("id", filter=~Q(video="")), intended=Count("id", filter=~Q(emotion=""))
    )


def rating_columns(study: Study) -> list[Cast]:
    texts = (KeyTextTransform(scale["name"], "ratings") for scale in study.scales)
    # SQLite spells JSON's null as text, which it would cast to 0.
    return [Cast(NullIf(text, Value("null"), output_field=TextField()), FloatField()) for text in texts]


def clip_table(study: Study) -> pd.DataFrame:
    fixed, order = ["clip", *CLIP_COLUMNS, *VIDEO_COLUMNS], study.column_order.get("clips", [])
    table = _with_json_columns(study.clips.order_by("name"), fixed, "columns", order)
    return table.astype(dict.fromkeys(VIDEO_COLUMNS, float))


def coder_table(study: Study, *, with_excluded: bool = False) -> pd.DataFrame:
    coders = study.coders.all() if with_excluded else study.coders.filter(excluded_at=None)
    return _with_json_columns(coders.order_by("name"), ["coder"], "attributes", study.column_order.get("coders", []))


def judgement_table(study: Study) -> pd.DataFrame:
    """The judgements that count: neither surplus nor an excluded coder's."""
    fields = ["clip", "coder", "round", *ANSWER_COLUMNS, "decision_ms", "clip_end_ms", "timing_flags"]
    scales = [scale["name"] for scale in study.scales]
    rows = Judgement.objects.usable().filter(round__study=study).values_list(*fields, Cast("ratings", TextField()))
    table = read_frame(rows, [*fields, "ratings"])
    # Ratings repeat, so parsing each distinct one here beats taking every row's apart in the database.
    codes, distinct = pd.factorize(table.pop("ratings"))
    ratings = pd.DataFrame(orjson.loads(f"[{','.join(distinct)}]"), columns=scales, dtype=float)
    table[scales] = ratings.to_numpy()[codes]
    # Looking names up here is several times as fast as joining them onto every row.
    for column, named in (("clip", study.clips), ("coder", study.coders), ("round", study.rounds)):
        table[column] = table[column].map(dict(named.values_list("id", "name"))).astype("str")
    for column in ("label", "secondary_label", "other_text", "timing_flags"):
        table[column] = table[column].astype("str").replace("", None)
    table["mixed"] = table["mixed"].astype(float).astype("boolean")
    return table.astype(dict.fromkeys(["decision_ms", "clip_end_ms"], float))


def _with_json_columns(queryset: QuerySet[Any], columns: list[str], json_field: str, order: list[str]) -> pd.DataFrame:
    """The first column is the row's name, and each key of the JSON field becomes one more."""
    rows = list(queryset.values_list("name", *columns[1:], json_field))
    table = pd.DataFrame([row[:-1] for row in rows], columns=columns).replace("", None)
    extra = pd.DataFrame([row[-1] for row in rows], index=table.index, dtype="str")
    ordered = dict.fromkeys([*order, *sorted(extra.columns)])
    return table.join(extra[[column for column in ordered if column in extra and column not in columns]])
