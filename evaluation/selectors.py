"""A study's runs, and their scores as the table that the statistics take."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson
import pandas as pd
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation.models import Study
from evaluation.models import Run, Score
from evaluation.vendors.summary import with_lacking_labels
from foundation.bulk import row_batches

OUTPUT_TYPES = {"classifier": "int64", "clip": "int64", "label": "str", "confidence": "float64", "pooling": "str"}


def runs_of(study: Study) -> QuerySet[Any]:
    """Each with `counts`, its classifier and its upload, but for the upload's long list of files."""
    runs = Run.objects.with_counts().filter(classifier__study=study)
    return runs.select_related("classifier", "upload").defer("upload__files", "upload__understood", "upload__table")


def output_table(study: Study) -> pd.DataFrame:
    """The answers of the runs that count, under every pooling, with the labels that each classifier `lacks`."""
    runs = list(runs_of(study).filter(counts=True).values_list("id", "classifier__name", "summary"))
    table = answer_table(study, {run: name for run, name, _ in runs})
    return with_lacking_labels(table, [summary | {"name": name} for _, name, summary in runs])


def answer_table(study: Study, names: Mapping[int, str], pooling: str | None = None) -> pd.DataFrame:
    """The answers of the runs in {id: the classifier's name}, with a `share:<label>` column for each label."""
    scores = Score.objects.filter(run__in=[0, *names])  # no SQL is made for an empty list
    if pooling:
        scores = scores.filter(pooling__in=["", pooling])
    rows = scores.values_list("run", *list(OUTPUT_TYPES)[1:], Cast("shares", TextField()))
    parts = [_output_part(batch) for batch in row_batches(rows)]
    table = pd.concat(parts or [_output_part([])], ignore_index=True)
    table["classifier"] = table["classifier"].map(names).astype("str")
    table["clip"] = table["clip"].map(dict(study.clips.values_list("id", "name"))).astype("str")
    return table.assign(pooling=table["pooling"].replace("", None))


def _output_part(rows: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
    part = pd.DataFrame.from_records(list(rows), columns=[*OUTPUT_TYPES, "shares"])
    # One document for the whole batch parses several times as fast as one for each row.
    shares = pd.DataFrame(orjson.loads(f"[{','.join(part.pop('shares').tolist())}]"), dtype="float64")
    for column in ("label", "pooling"):  # equal texts share one object
        part[column] = part[column].astype("category")
    return part.astype(OUTPUT_TYPES).join(shares.add_prefix("share:"))


def colour_slots(study: Study) -> dict[str, int]:
    return dict(study.classifiers.values_list("name", "colour_slot"))
