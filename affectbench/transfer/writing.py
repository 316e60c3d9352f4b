"""A study into an archive. Rows and files are numbered from 1, so nothing of this installation's ids shows."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from importlib.metadata import version
from typing import IO, Any

import msgspec
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import DateTimeField, JSONField, TextField
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from affectbench.transfer.container import CHUNK_BYTES, FORMAT, MANIFEST, Manifest, Writer
from affectbench.transfer.files import Kind, rename_files
from affectbench.transfer.row_types import json_schema
from affectbench.transfer.tables import READ, RECORDINGS, TABLES, VERSION, Table
from annotation.models import Study
from evaluation.models import OutputUpload
from foundation.bulk import row_batches
from foundation.errors import InputError
from foundation.jobs import Progress

ROWS_SHARE = 0.5  # of the progress; the rest goes to files
COLUMNS = {"actor": Coalesce("user__username", "actor")}  # accounts stay behind, but not who did what
OPEN_RECRUITMENT = ("service", "id_parameter")  # codes and redirect addresses earn payment or credit


class FileGoneError(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


def archive_write(study_id: int, target: IO[bytes], progress: Progress) -> Manifest:
    """Stored files never change, but one may be deleted after the rows were read. Then it all starts again."""
    gone = set()
    while True:
        target.seek(0)
        target.truncate()
        try:
            with zipfile.ZipFile(target, "w") as archive:
                return Export(study_id, Writer(archive), progress).write()
        except FileGoneError as error:
            if error.name in gone:
                raise InputError(
                    f"The stored file {error.name} is missing. Restore it from a backup, or delete the clip, "
                    "recording, run or shared link that it belongs to."
                ) from error
            gone.add(error.name)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the same moment, and no writer waits."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:  # `atomic` would take SQLite's write lock
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()


class Export:
    def __init__(self, study_id: int, writer: Writer, progress: Progress) -> None:
        self._study_id, self._writer, self._progress = study_id, writer, progress
        self._numbers: dict[Table, dict[int | None, int | None]] = {}
        self._files: dict[tuple[str, Kind], str] = {}
        self._rows_done = self._rows_total = 0

    def write(self) -> Manifest:
        with snapshot():
            study, made_at = Study.objects.get(pk=self._study_id), timezone.now()
            members = {one.user.username: one.get_role_display().lower() for one in study.memberships.select_related()}
            outputs = study.output_uploads.exclude(state__in=[READ, OutputUpload.State.UNCHANGED])
            unfinished = study.uploads.count() + study.recording_uploads.count() + outputs.count()
            self._rows_total = sum(table.rows_of(study.pk).count() for table in TABLES)
            for table in TABLES:
                self._writer.add(table.path, self._lines(table))
        for done, ((name, kind), path) in enumerate(self._files.items(), 1):
            self._writer.add(path, _stored_chunks(name), compress=not kind.is_compressed)
            self._progress(ROWS_SHARE + (1 - ROWS_SHARE) * done / len(self._files))
        self._writer.add_json("schema.json", json_schema())
        made_with, contents = f"Affectbench {version('affectbench')}", dict(self._writer.contents)
        manifest = Manifest(FORMAT, VERSION, made_with, made_at, members, unfinished, contents)
        self._writer.add_json(MANIFEST, manifest)
        return manifest

    def _lines(self, table: Table) -> Iterator[bytes]:
        queryset = table.rows_of(self._study_id)
        if table.is_referenced:
            ids = queryset.values_list("pk", flat=True)
            self._numbers[table] = {None: None} | {pk: number for number, pk in enumerate(ids, 1)}
        documents, moments = table.fields_of(JSONField), table.fields_of(DateTimeField)
        references = [(name, self._numbers[target]) for name, target in table.references.items()]
        names = [field.name for field in table.fields]
        columns = [Cast(name, TextField()) if name in documents else COLUMNS.get(name, name) for name in names]
        adjust = {"rounds": self._round, "runs": self._run, "output_uploads": self._upload}.get(table.name)
        number, encoder = 0, msgspec.json.Encoder()
        for batch in row_batches(queryset.values_list(*columns)):
            lines = bytearray()
            for values in batch:
                row: dict[str, Any] = {"id": (number := number + 1)}
                row.update(zip(names, values, strict=True))
                for name, numbers in references:
                    row[name] = numbers[row[name]]
                for name in documents:
                    row[name] = row[name] and msgspec.json.decode(row[name])
                for name in moments:
                    row[name] = row[name] and row[name].replace(tzinfo=UTC)
                if table.files:
                    rename_files(row, table.files, self._path_of)
                if adjust:
                    adjust(row)
                encoder.encode_into(row, lines, -1)
                lines += b"\n"
            yield bytes(lines)
            self._rows_done += len(batch)
            self._progress(ROWS_SHARE * self._rows_done / self._rows_total)

    def _path_of(self, name: str, kind: Kind) -> str:
        return self._files.setdefault((name, kind), f"files/{kind.folder}/{len(self._files) + 1}{kind.suffix}")

    def _round(self, row: dict[str, Any]) -> None:
        row["recruitment"] = {name: value for name, value in row["recruitment"].items() if name in OPEN_RECRUITMENT}

    def _upload(self, row: dict[str, Any]) -> None:
        for summary in row["understood"]:
            summary.pop("recording_frames", None)  # its runs have the offsets that hold now

    def _run(self, row: dict[str, Any]) -> None:
        numbers, summary = self._numbers[RECORDINGS], row["summary"]
        if offsets := summary.get("recording_frames"):
            summary["recording_frames"] = {numbers[int(pk)]: at for pk, at in offsets.items() if int(pk) in numbers}


def _stored_chunks(name: str) -> Iterator[bytes]:
    try:
        with default_storage.open(name) as file:
            yield from file.chunks(CHUNK_BYTES)
    except FileNotFoundError as error:
        raise FileGoneError(name) from error
