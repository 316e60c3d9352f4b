"""A report in storage: a zip of small parts, so that a page reads the same few however large the study is."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import IO

import numpy as np
import pandas as pd
from django.core.files.storage import default_storage

from evaluation import stats
from evaluation.reports import clip_lists
from evaluation.reports.column_store import Columns, PagedTable, write_columns
from evaluation.stats.arrays import Flags
from evaluation.stats.clip_results import ANSWERS, REFERENCES, VOTES
from foundation.errors import InputError
from foundation.storage import store

LAYOUT_VERSION = 3
PER_CLIP = ("labels", ANSWERS, REFERENCES, VOTES)


def report_store(folder: str, report: stats.Report) -> str:
    with tempfile.TemporaryFile() as file:
        _write(file, report)
        return store(folder, file, ".zip")


def stored_in_memory(report: stats.Report) -> "StoredReport":
    """In memory, for those who have no storage."""
    file = io.BytesIO()
    _write(file, report)
    return StoredReport(zipfile.ZipFile(file))


def _write(file: IO[bytes], report: stats.Report) -> None:
    empty = replace(report, figures=pd.DataFrame(), tables={}, conditions=[], notes=[], left_out={})
    tables = {**report.tables, "label_counts": _label_counts(report.tables["labels"], report.conditions)}
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("summary", replace(report, tables={}).to_bytes())
        for name, table in tables.items():
            if name in PER_CLIP:
                write_columns(archive, name, table)
            else:
                archive.writestr(f"tables/{name}", replace(empty, tables={"part": table}).to_bytes())


@contextmanager
def stored_report_open(name: str) -> Iterator["StoredReport"]:
    with default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
        yield StoredReport(archive)


class StoredReport:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._columns = cache(partial(Columns, archive))

    @cached_property
    def summary(self) -> stats.Report:
        """The report with its figures, but without its tables."""
        return stats.Report.from_bytes(self._archive.read("summary"))

    @property
    def table_names(self) -> list[str]:
        return [name.removeprefix("tables/") for name in self._archive.namelist() if name.startswith("tables/")]

    def table(self, name: str) -> pd.DataFrame:
        return stats.Report.from_bytes(self._archive.read(f"tables/{name}")).tables["part"]

    def labels(self, condition: str, show: str = "all") -> PagedTable:
        """Each clip's votes and consensus labels, by name. `show` is `all`, `ties` or `differing`."""
        labels, kept = self._columns("labels"), self._under(condition)
        return PagedTable(
            np.flatnonzero(kept if show == "all" else kept & clip_lists.labels_shown(labels, show)), labels
        )

    def clips(self, condition: str, chosen: clip_lists.ClipList) -> PagedTable:
        """A list of clips, each with its labels, its reference and every source's answer."""
        answers = self._columns(ANSWERS)
        if chosen.name == clip_lists.CELL:
            rows = clip_lists.in_cell(chosen, answers, self._columns(REFERENCES), self._columns(VOTES))
        else:
            rows = clip_lists.disputed(answers) if chosen.name == clip_lists.DISPUTED else clip_lists.missed(answers)
        return PagedTable(rows[self._under(condition)[rows]], answers, self._columns("labels"))

    def _under(self, condition: str) -> Flags:
        self.place_of(condition)
        return clip_lists.under(self._columns("labels")["condition"], condition)

    def place_of(self, condition: str) -> int:
        conditions = self.summary.conditions
        if condition not in conditions:
            raise InputError(f"This report has no condition “{condition}”. Choose one of: {', '.join(conditions)}.")
        return conditions.index(condition)


def _label_counts(labels: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """How many clips each rule gives each label. Tied clips have no label."""
    rows: list[tuple[object, ...]] = []
    for condition in conditions:
        clips = labels[clip_lists.under(labels["condition"], condition)]
        for rule in clip_lists.RULES:
            rows += [(condition, rule, label, False, n) for label, n in clips[rule].value_counts().items()]
            rows.append((condition, rule, None, True, clips[f"{rule}_tie"].sum()))
    return pd.DataFrame(rows, columns=["condition", "rule", "label", "tie", "clips"]).astype({"label": "str"})
