"""What a database holds, read without the models: a backup is also taken of a database that is yet to be migrated."""

import json
from collections.abc import Callable, Iterable

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

# In any table, a column of one of these names holds names in storage.
FILE_COLUMNS: dict[str, Callable[[str], Iterable[str]]] = {
    **dict.fromkeys(
        ("file", "frames_file", "frame_times", "poster", "screen_video", "silent_video", "video"), lambda name: [name]
    ),
    "files": lambda text: [entry["file"] for entry in json.loads(text)],
    "thumbnails": lambda text: json.loads(text).get("sheets", []),
}


def named_files() -> set[str]:
    names: set[str] = set()
    quoted = connection.ops.quote_name
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {quoted(table)} LIMIT 0")
            for column in FILE_COLUMNS.keys() & {described[0] for described in cursor.description}:
                cursor.execute(f"SELECT {quoted(column)} FROM {quoted(table)} WHERE {quoted(column)} IS NOT NULL")
                names.update(name for (value,) in cursor for name in FILE_COLUMNS[column](value))
    return names - {""}


def applied_migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


def installed_at() -> str:
    applied = MigrationRecorder(connection).applied_migrations().values()
    return min((row.applied.isoformat() for row in applied), default="")
