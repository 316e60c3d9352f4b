"""A report in storage: a zip of small parts, so that a page reads the same few however large the study is."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import IO

import pandas as pd
from django.core.files.storage import default_storage

from evaluation import stats
from evaluation.stats.report import ALL
from foundation.errors import InputError
from foundation.storage import store

LAYOUT_VERSION = 2
BLOCK_ROWS = 1_000
RULES = ("majority", "weighted")


def archive_store(folder: str, report: stats.Report) -> str:
    with tempfile.TemporaryFile() as file:
        _write(file, report)
        return store(folder, file, ".zip")


def archive_of(report: stats.Report) -> "Archive":
    """In memory, for those who have no storage."""
    file = io.BytesIO()
    _write(file, report)
    return Archive(zipfile.ZipFile(file))


def _write(file: IO[bytes], report: stats.Report) -> None:
    empty = replace(report, figures=pd.DataFrame(), tables={}, conditions=[], notes=[], left_out={})
    tables = dict(report.tables)
    labels = tables.pop("labels")
    tables["label_counts"] = _label_counts(labels, report.conditions)
    sizes = {}
    with zipfile.ZipFile(file, "w") as archive:

        def write(name: str, table: pd.DataFrame) -> None:
            archive.writestr(name, replace(empty, tables={"part": table}).to_bytes())

        archive.writestr("summary", replace(report, tables={}).to_bytes())
        for name, table in tables.items():
            write(f"tables/{name}", table)
        for place, condition in enumerate(report.conditions):
            for show, rows in _subsets(_under(labels, condition)).items():
                sizes[f"labels/{place}/{show}"] = len(rows)
                for block, start in enumerate(range(0, max(len(rows), 1), BLOCK_ROWS)):
                    write(f"labels/{place}/{show}/{block}", rows.iloc[start : start + BLOCK_ROWS])
        archive.writestr("sizes", json.dumps(sizes))


@contextmanager
def archive_open(name: str) -> Iterator["Archive"]:
    with default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
        yield Archive(archive)


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    @cached_property
    def summary(self) -> stats.Report:
        """The report with its figures, but without its tables."""
        return stats.Report.from_bytes(self._archive.read("summary"))

    @property
    def table_names(self) -> list[str]:
        return [name.removeprefix("tables/") for name in self._archive.namelist() if name.startswith("tables/")]

    def table(self, name: str) -> pd.DataFrame:
        return self.part(f"tables/{name}")

    def labels(self, condition: str, show: str = "all") -> "PagedTable":
        name = f"labels/{self.place_of(condition)}/{show}"
        return PagedTable(self, name, json.loads(self._archive.read("sizes"))[name])

    def place_of(self, condition: str) -> int:
        conditions = self.summary.conditions
        if condition not in conditions:
            raise InputError(f"This report has no condition “{condition}”. Choose one of: {', '.join(conditions)}.")
        return conditions.index(condition)

    def part(self, name: str) -> pd.DataFrame:
        return stats.Report.from_bytes(self._archive.read(name)).tables["part"]


class PagedTable:
    """A table with a row for each clip, read a block at a time. Django's `Paginator` can slice it."""

    def __init__(self, archive: Archive, name: str, size: int) -> None:
        self._archive, self._name, self._size = archive, name, size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, rows: slice) -> pd.DataFrame:
        start, stop, _ = rows.indices(self._size)
        skipped = start - start % BLOCK_ROWS
        return pd.concat(self.blocks(skipped, stop)).iloc[start - skipped : stop - skipped]

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[pd.DataFrame]:
        """At least one, so that an empty table still has its columns."""
        for row in range(start, max(self._size if stop is None else stop, 1), BLOCK_ROWS):
            yield self._archive.part(f"{self._name}/{row // BLOCK_ROWS}")


def _under(labels: pd.DataFrame, condition: str) -> pd.DataFrame:
    if condition == ALL:
        return labels
    return labels[labels["condition"].replace(ALL, f"{ALL} (condition)") == condition]  # as the report names it


def _subsets(labels: pd.DataFrame) -> dict[str, pd.DataFrame]:
    both = labels["majority"].notna() & labels["weighted"].notna()
    return {
        "all": labels,
        "ties": labels[labels["majority_tie"] | labels["weighted_tie"]],
        "differing": labels[both & (labels["majority"] != labels["weighted"])],
    }


def _label_counts(labels: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """How many clips each rule gives each label. Tied clips have no label."""
    rows: list[tuple[object, ...]] = []
    for condition in conditions:
        clips = _under(labels, condition)
        for rule in RULES:
            rows += [(condition, rule, label, False, n) for label, n in clips[rule].value_counts().items()]
            rows.append((condition, rule, None, True, clips[f"{rule}_tie"].sum()))
    return pd.DataFrame(rows, columns=["condition", "rule", "label", "tie", "clips"]).astype({"label": "str"})
