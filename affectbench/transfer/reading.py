"""An archive's rows and files into a new study, in short transactions. Nobody can see it until it has a member."""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC
from typing import Any

import msgspec
import pandas as pd
from django.db import IntegrityError, connection
from django.db.models import DateTimeField, JSONField

from affectbench.transfer.admitting import Admission, Row, admit_study
from affectbench.transfer.container import Reader
from affectbench.transfer.files import Kind, rename_files
from affectbench.transfer.row_types import row_type
from affectbench.transfer.tables import STUDY, TABLES, Table
from annotation.models import Coder, Invitation, Study
from evaluation.services.reading import Basis
from foundation.bulk import brief_transaction, insert_rows, update_frame
from foundation.errors import InputError
from foundation.jobs import Progress
from foundation.secrets import digest
from foundation.storage import store

MAX_ROWS = 100_000_000
MAX_REFERENCED_ROWS = 2_000_000  # their ids are held in memory
UPDATE_ROWS = 2_000
NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")  # PostgreSQL stores none


def study_fields(reader: Reader) -> Row:
    """The study's own row, checked."""
    found: list[Row] = []
    for _, rows in _row_batches(reader, STUDY, admit_study):
        found += rows
        if len(found) > 1:
            break
    if len(found) != 1:
        raise InputError("An archive holds exactly one study.", file=STUDY.path)
    return {name: value for name, value in found[0].items() if name != "id"}


class Filling:
    """Gives an empty study everything in the archive. An id or a path there means nothing outside it."""

    def __init__(self, reader: Reader, study: Study, progress: Progress) -> None:
        self._reader, self._study, self._progress = reader, study, progress
        self._ids: dict[Table, dict[int, int]] = {}
        self._files: dict[str, tuple[str, Kind]] = {}
        self._admission = Admission(study, self._new_id)
        self._bytes_done = 0

    def fill(self) -> None:
        for table in TABLES[1:]:
            self._fill(table)
        # An invitation's secret is also its coder's token, so the new link resumes their work.
        used = Invitation.objects.filter(round__study=self._study).exclude(coder=None).values_list("coder", "secret")
        _update(Coder, "token_digest", [(coder, digest(secret)) for coder, secret in used])
        current = self._study.output_uploads.filter(revision=self._study.revision)
        if current.exists():
            current.update(basis=Basis.of(self._study).digest)  # it depends on ids
        if connection.vendor == "postgresql":  # a planner that takes the study for empty makes coding slow
            connection.cursor().execute("ANALYZE annotation_coverage, annotation_trial, annotation_judgement")

    def _fill(self, table: Table) -> None:
        given_ids: list[int] = []
        own_parents: list[tuple[int, int]] = []  # a clip's parent may come after it
        constants = {"study_id": self._study.pk} if table.study_path == "study" else {}
        for size, rows in _row_batches(self._reader, table, self._preparation(table, own_parents)):
            if table.is_referenced:
                given_ids += [row["id"] for row in rows]
            try:
                with brief_transaction():
                    insert_rows(table.model, rows, **constants)
            except IntegrityError as error:
                message = "Two rows stand for the same thing, or a row's values contradict each other."
                raise InputError(message, file=table.path) from error
            self._advance(size)
        if table.is_referenced:
            # Both databases hand out ascending ids, and nothing else adds rows to this study.
            stored_ids = table.rows_of(self._study.pk).values_list("pk", flat=True)
            self._ids[table] = dict(zip(given_ids, stored_ids, strict=True))
            if len(self._ids[table]) < len(given_ids):
                raise InputError("Two rows have the same id.", file=table.path)
        with _refusals_at(table):
            pairs = [(self._new_id(table, part), self._new_id(table, parent)) for part, parent in own_parents]
        _update(table.model, "parent_id", pairs)

    def _preparation(self, table: Table, own_parents: list[tuple[int, int]]) -> Callable[[Row], None]:
        references = [(name, target) for name, target in table.references.items() if target is not table]
        has_parents, admit = table in table.references.values(), self._admission.of(table)
        documents, moments = table.fields_of(JSONField), table.fields_of(DateTimeField)
        adapted = connection.ops.adapt_datetimefield_value

        def prepare(row: Row) -> None:
            if has_parents and (parent := row.pop("parent")) is not None:
                own_parents.append((row["id"], parent))
            for name, target in references:
                if row[name] is not None:
                    row[name] = self._new_id(target, row[name])
            if table.files:
                rename_files(row, table.files, self._stored)
            if admit:
                admit(row)
            for name in documents:  # spelled as Django does, since SQLite finds a key by its spelling
                row[name] = None if row[name] is None else json.dumps(row[name])
            for name in moments:
                row[name] = row[name] and adapted(row[name].astimezone(UTC))

        return prepare

    def _new_id(self, table: Table, given: int) -> int:
        try:
            return self._ids[table][given]
        except KeyError:
            raise InputError(f"It refers to id {given} of {table.path}, which is not there.") from None

    def _stored(self, path: str, kind: Kind) -> str:
        if path not in self._files:
            with tempfile.TemporaryFile() as file:
                for chunk in self._reader.chunks(path):
                    file.write(chunk)
                    self._advance(len(chunk))
                file.seek(0)
                if not kind.fits(file):
                    raise InputError(f"{path} is not {kind.title}.")
                file.seek(0)
                self._files[path] = store(f"{self._study.scope}/{kind.folder}", file, kind.suffix), kind
        name, stored_as = self._files[path]
        if stored_as is not kind:
            raise InputError(f"{path} is also used as {stored_as.title} elsewhere.")
        return name

    def _advance(self, size: int) -> None:
        self._bytes_done += size
        self._progress(self._bytes_done / self._reader.total_bytes)


def _row_batches(reader: Reader, table: Table, prepare: Callable[[Row], None]) -> Iterator[tuple[int, list[Row]]]:
    """Checked and prepared rows, each batch with its size in the archive."""
    decode, number = msgspec.json.Decoder(row_type(table)).decode, 0
    most = MAX_REFERENCED_ROWS if table.is_referenced else MAX_ROWS
    for batch in reader.line_batches(table.path):
        rows = []
        with _refusals_at(table, lambda: number):
            for line in batch.splitlines():
                if (number := number + 1) > most:
                    raise InputError(f"This table may have at most {most:,} rows.")
                if b"\\u0000" in line and NUL.search(line):
                    raise InputError("Text cannot hold the character U+0000.")
                if line:
                    rows.append(msgspec.structs.asdict(decode(line)))
                    prepare(rows[-1])
        yield len(batch), rows


@contextmanager
def _refusals_at(table: Table, row: Callable[[], int | None] = lambda: None) -> Iterator[None]:
    try:
        yield
    except (InputError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(str(error), file=table.path, row=row()) from error


def _update(model: Any, column: str, pairs: list[tuple[int, Any]]) -> None:
    for start in range(0, len(pairs), UPDATE_ROWS):
        with brief_transaction():
            update_frame(model, pd.DataFrame(pairs[start : start + UPDATE_ROWS], columns=["id", column]))
