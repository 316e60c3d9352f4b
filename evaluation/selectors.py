"""A study's runs, and their scores as the table that the statistics take."""

from typing import Any

import pandas as pd
from django.db.models import QuerySet

from annotation.models import Study
from evaluation.models import Run, Score
from foundation.bulk import read_frame


def runs_of(study: Study) -> QuerySet[Any]:
    """Each with `counts`, its classifier and its upload, but for the upload's long list of files."""
    runs = Run.objects.with_counts().filter(classifier__study=study)
    return runs.select_related("classifier", "upload").defer("upload__files")


def output_table(study: Study, pooling: str) -> pd.DataFrame:
    """The answers of each classifier's latest run, under one pooling."""
    names = dict(runs_of(study).filter(counts=True).values_list("id", "classifier__name"))
    columns = ["clip", "label", "confidence", "pooling"]
    scores = Score.objects.filter(run__in=[0, *names], pooling__in=["", pooling])  # no SQL is made for an empty list
    table = read_frame(scores.values_list("run", *columns), ["classifier", *columns])
    table["classifier"] = table["classifier"].map(names)
    table["clip"] = table["clip"].map(dict(study.clips.values_list("id", "name")))
    table = table.astype(dict.fromkeys(table, "str") | {"confidence": "float64"})
    return table.assign(pooling=table["pooling"].replace("", None))
