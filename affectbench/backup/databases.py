"""Copying each kind of database out of a snapshot, and into an empty installation."""

import os
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection
from psycopg2.extensions import make_dsn

from foundation.errors import InputError

NOT_FOR_A_COMMAND_LINE = ("password", "sslpassword", "cursor_factory")
FOR_ANY_OWNER = ("--no-owner", "--no-privileges")


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see one moment, and hold up no writer. `atomic` would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if _is_sqlite() else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            cursor.execute("SELECT COUNT(*) FROM django_migrations")  # the first read fixes the moment
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(target: Path) -> None:
    """Call inside `snapshot`."""
    if _is_sqlite():
        with closing(sqlite3.connect(target)) as copy:
            copy.execute("PRAGMA synchronous=OFF")
            connection.connection.backup(copy)
            # The rebuild drops the stray copies of erased rows that SQLite can keep between its pages.
            copy.executescript("PRAGMA journal_mode=OFF; VACUUM")
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_export_snapshot()")
        (moment,) = cursor.fetchone()
    _run("pg_dump", "--format=custom", "--compress=1", "--no-sync", f"--snapshot={moment}", f"--file={target}")


def load(dumped: Path) -> None:
    """All of it or none. The file must be in the data folder."""
    if _is_sqlite():
        connection.close()
        dumped.replace(connection.settings_dict["NAME"])
        return
    _run("pg_restore", "--single-transaction", *FOR_ANY_OWNER, str(dumped))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def table_names() -> list[str]:
    """Without creating SQLite's file."""
    if _is_sqlite() and not Path(connection.settings_dict["NAME"]).exists():
        return []
    return connection.introspection.table_names()


def check_programs() -> None:
    if not _is_sqlite():
        _program("pg_dump")
        _program("pg_restore")


def _is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def _program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise InputError(f"{name} is not installed. Install PostgreSQL's client programs, as new as the server or newer.")


def _run(name: str, *arguments: str) -> None:
    given = connection.get_connection_params()
    address = make_dsn(**{key: value for key, value in given.items() if key not in NOT_FOR_A_COMMAND_LINE})
    password = {"PGPASSWORD": given["password"]} if given.get("password") else {}
    command = [_program(name), "--no-password", f"--dbname={address}", *arguments]
    ended = subprocess.run(command, env=os.environ | password, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        raise InputError(f"{name} failed: {ended.stderr.strip()}")
