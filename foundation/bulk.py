"""Whole tables between pandas and the database, without a model instance for each row."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import pandas as pd
from django.db import connection, transaction
from django.db.models import Field, Model, QuerySet
from psycopg2.extras import execute_batch, execute_values

BATCH_ROWS = 20_000

_others_turn_until = 0.0


def insert_frame(model: type[Model], frame: pd.DataFrame, **constants: Any) -> None:
    """Insert a row for each of the frame's, whose columns are named as the fields' attributes (`clip_id`).

    JSON columns hold JSON text. A missing value, or a field with no column, takes the constant or the field's default.
    """
    defaults = _defaults(model, frame.columns, constants)
    for start in range(0, len(frame), BATCH_ROWS):
        batch = frame.iloc[start : start + BATCH_ROWS]
        columns = [
            _values(batch[field.attname], default) if field.attname in batch else repeat(default, len(batch))
            for field, default in defaults.items()
        ]
        _insert(model, defaults, list(zip(*columns, strict=True)))


def insert_rows(model: type[Model], rows: Sequence[Mapping[str, Any]], **constants: Any) -> None:
    """As `insert_frame`, for rows that all have the same fields' names as keys, and values that the driver takes."""
    if rows:
        defaults = _defaults(model, rows[0], constants)
        absent = {field: default for field, default in defaults.items() if field.name not in rows[0]}
        given = [field for field in defaults if field not in absent]
        names, rest = [field.name for field in given], list(absent.values())
        _insert(model, [*given, *absent], [(*map(row.__getitem__, names), *rest) for row in rows])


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


def _defaults(model: type[Model], columns: Iterable[str], constants: dict[str, Any]) -> "dict[Field[Any, Any], Any]":
    """The fields to insert, each with its value for a row that gives none."""
    blank, given = model(**constants), {*columns, *constants}
    return {
        field: field.get_db_prep_save(field.pre_save(blank, add=True), connection)
        for field in model._meta.concrete_fields
        if not field.primary_key and (field.attname in given or not field.has_db_default())
    }


def _insert(model: type[Model], fields: "Iterable[Field[Any, Any]]", rows: list[tuple[Any, ...]]) -> None:
    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in fields]
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) VALUES "
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            execute_values(cursor.cursor, statement + "%s", rows, page_size=2_000)
        else:
            cursor.executemany(f"{statement}({', '.join(['%s'] * len(columns))})", rows)


def _values(column: pd.Series, default: Any) -> list[Any]:
    values = column.to_numpy(dtype=object, copy=True)
    values[column.isna().to_numpy()] = default
    return values.tolist()
