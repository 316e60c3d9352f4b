"""Whole tables between pandas and the database, without a model instance for each row."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeAlias

import pandas as pd
from django.db import connection, transaction
from django.db.models import Field, Model, QuerySet
from psycopg2.extras import execute_batch, execute_values

BATCH_ROWS = 20_000
STATEMENT_ROWS = 4_000
INSERT_CACHE_KB = 64_000

Rows = list[tuple[Any, ...]]
Defaults: TypeAlias = "dict[Field[Any, Any], Any]"

_others_turn_until = 0.0


def insert_frame(model: type[Model], frame: pd.DataFrame, **constants: Any) -> None:
    """Insert a row for each of the frame's, whose columns are named as the fields' attributes (`clip_id`).

    JSON columns hold JSON text. A missing value, or a field with no column, takes the constant or the field's default.
    """
    defaults = _defaults(model, frame.columns, constants)
    given = [field for field in defaults if field.attname in frame]
    with _roomy_cache():
        for start in range(0, len(frame), BATCH_ROWS):
            batch = frame.iloc[start : start + BATCH_ROWS]
            columns = [_values(batch[field.attname], defaults[field]) for field in given]
            _insert(model, given, list(zip(*columns, strict=True)), defaults)


def insert_rows(model: type[Model], rows: Sequence[Mapping[str, Any]], **constants: Any) -> None:
    """As `insert_frame`, for rows that all have the same fields' names as keys, and values that the driver takes."""
    if rows:
        defaults = _defaults(model, rows[0], constants)
        given = [field for field in defaults if field.name in rows[0]]
        names = [field.name for field in given]
        _insert(model, given, [tuple(map(row.__getitem__, names)) for row in rows], defaults)


@contextmanager
def brief_transaction() -> Iterator[None]:
    """One of a long series. SQLite's other writers poll for its one lock, so they are left it half of the time."""
    global _others_turn_until
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(max(_others_turn_until - time.monotonic(), 0))
    with transaction.atomic():
        began = time.monotonic()
        yield
    _others_turn_until = 2 * time.monotonic() - began


def update_frame(model: type[Model], frame: pd.DataFrame) -> None:
    """Set the frame's columns on the rows that its `id` column names. A missing value stores empty text."""
    quote = connection.ops.quote_name
    columns = [column for column in frame.columns if column != "id"]
    statement = (
        f"UPDATE {quote(model._meta.db_table)} SET {', '.join(f'{quote(c)} = %s' for c in columns)} WHERE id = %s"
    )
    rows = list(zip(*(_values(frame[column], "") for column in [*columns, "id"]), strict=True))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            execute_batch(cursor.cursor, statement, rows, page_size=1_000)
        else:
            cursor.executemany(statement, rows)


def row_batches(queryset: QuerySet[Any, Any]) -> Iterator[Sequence[tuple[Any, ...]]]:
    """A `values_list` query's rows as the driver gives them, a batch at a time."""
    sql, parameters = queryset.query.sql_with_params()
    with connection.chunked_cursor() as cursor:
        cursor.execute(sql, parameters)
        while rows := cursor.fetchmany(BATCH_ROWS):
            yield rows


def read_frame(queryset: QuerySet[Any, Any], columns: list[str]) -> pd.DataFrame:
    """A `values_list` query of plain text and numbers as a table."""
    parts = [pd.DataFrame.from_records(list(rows), columns=columns) for rows in row_batches(queryset)]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)


def _defaults(model: type[Model], columns: Iterable[str], constants: dict[str, Any]) -> Defaults:
    """The fields to insert, each with its value for a row that gives none."""
    blank, given = model(**constants), {*columns, *constants}
    return {
        field: field.get_db_prep_save(field.pre_save(blank, add=True), connection)
        for field in model._meta.concrete_fields
        if not field.primary_key and (field.attname in given or not field.has_db_default())
    }


def _insert(model: type[Model], given: "list[Field[Any, Any]]", rows: Rows, defaults: Defaults) -> None:
    """What all rows share is handed over once: the drivers take longer over a value than the databases do."""
    quote = connection.ops.quote_name
    absent = [field for field in defaults if field not in given]
    columns = ", ".join(quote(str(field.column)) for field in [*given, *absent])
    head, shared = f"INSERT INTO {quote(model._meta.db_table)} ({columns})", [defaults[field] for field in absent]
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            _insert_on_postgresql(cursor.cursor, head, rows, shared, [str(one.db_type(connection)) for one in given])
        else:
            _insert_on_sqlite(cursor.cursor, head, rows, shared)


def _insert_on_postgresql(cursor: Any, head: str, rows: Rows, shared: list[Any], types: list[str]) -> None:
    # A cast to varchar would cut text that is too long, where storing it refuses.
    casts = (f"column{number}::{'text' if 'varchar' in kind else kind}" for number, kind in enumerate(types, 1))
    select = cursor.mogrify(f"SELECT {', '.join(casts)}{', %s' * len(shared)}", shared).decode().replace("%", "%%")
    execute_values(cursor, f"{head} {select} FROM (VALUES %s) given", rows, page_size=STATEMENT_ROWS)


def _insert_on_sqlite(cursor: Any, head: str, rows: Rows, shared: list[Any]) -> None:
    database, width = cursor.connection, len(rows[0])
    step = min(STATEMENT_ROWS, (database.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) - len(shared)) // width)
    for start in range(0, len(rows), step):
        part = rows[start : start + step]
        values = ", ".join([f"({', '.join('?' * width)})"] * len(part))
        database.execute(f"{head} SELECT *{', ?' * len(shared)} FROM (VALUES {values})", [*shared, *chain(*part)])


@contextmanager
def _roomy_cache() -> Iterator[None]:
    """In SQLite's usual 2 MB, a large table's indexes are written out and read back for nearly every row."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    run = connection.connection.execute  # Django's own cursor refuses once a transaction has failed
    (usual,) = run("PRAGMA cache_size").fetchone()
    run(f"PRAGMA cache_size = -{INSERT_CACHE_KB}")
    try:
        yield
    finally:
        run(f"PRAGMA cache_size = {usual}")


def _values(column: pd.Series, default: Any) -> list[Any]:
    values = column.to_numpy(dtype=object, copy=True)
    values[column.isna().to_numpy()] = default
    return values.tolist()
