"""Restoring a verified backup into an empty installation.

The database comes last and all at once. Until then a marker in the data folder keeps the server from starting, and
lets the same restore be run again.
"""

import io
import shutil
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import F

from affectbench.backup import contents, databases
from affectbench.backup.container import CHUNK_BYTES, DATABASE, FILES, NEWER, Backup, Progress
from affectbench.home import KEY_FILE, RESTORE_MARKER
from affectbench.startup import one_process_at_a_time
from annotation.models import Coder
from foundation.disk import flush
from foundation.errors import InputError

DATABASE_TITLES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
TRIAL_NUMBERS_SKIPPED = 1_000_000


def backup_restore(backup: Backup, progress: Progress) -> None:
    _check_fits(backup)
    marker = settings.HOME / RESTORE_MARKER
    with one_process_at_a_time():
        begun = marker.read_text() if marker.exists() else ""
        if not begun:
            _check_empty()
            _write_private(marker, io.BytesIO(backup.digest.encode()))
        elif begun != backup.digest:
            raise InputError(
                f"The restore of another backup into {settings.HOME} has not finished. "
                "Run that again, or start over with an empty data folder, database and bucket."
            )
        if not databases.table_names():
            _unpack(backup, progress, again=bool(begun))
        elif contents.installed_at() != backup.manifest.installed_at:
            raise _in_use()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        # A page that stayed open may still show a trial that was dealt after the snapshot. If its number went to
        # another clip, so would the answer.
        Coder.objects.exclude(round=None).update(dealt=F("dealt") + TRIAL_NUMBERS_SKIPPED)
        marker.unlink()
        flush(settings.HOME)


def _check_fits(backup: Backup) -> None:
    manifest, loader = backup.manifest, MigrationLoader(None)
    replaced = (key for migration in loader.disk_migrations.values() for key in migration.replaces)
    if set(manifest.migrations) - {f"{app}.{name}" for app, name in (*loader.disk_migrations, *replaced)}:
        raise InputError(f"{NEWER} It is from version {manifest.affectbench}.")
    if manifest.database != connection.vendor:
        raise InputError(
            f"This is a backup of {DATABASE_TITLES[manifest.database]}, and DATABASE_URL selects "
            f"{DATABASE_TITLES[connection.vendor]} here. Restore it to its own kind. Archives then move its studies."
        )
    if settings.SECRET_KEY_IS_GIVEN and backup.secret_key != settings.SECRET_KEY:
        raise InputError(
            "AFFECTBENCH_SECRET_KEY is not the backup's key. Set it to what `tar -xOf FILE secret-key` prints."
        )
    databases.check_programs()


def _check_empty() -> None:
    """A running installation is never empty: starting it made its tables."""
    if databases.table_names():
        raise _in_use()
    with suppress(FileNotFoundError):
        if any(default_storage.listdir("")):
            raise InputError("This installation's storage holds files. Restore to an empty data folder or bucket.")


def _in_use() -> InputError:
    return InputError(
        "This installation holds data or is running, and a restore overwrites nothing. Set AFFECTBENCH_HOME to a new "
        "folder (and DATABASE_URL to a new database, if you use it), and restore before starting the server there."
    )


def _unpack(backup: Backup, progress: Progress, *, again: bool) -> None:
    dumped, superseded, done = settings.HOME / f"{RESTORE_MARKER}.database", set(backup.manifest.superseded), 0
    try:
        for member, content in backup.members():
            if member == DATABASE:
                _write_private(dumped, content)
            elif member.startswith(FILES) and (name := member.removeprefix(FILES)) not in superseded:
                if again:
                    default_storage.delete(name)  # it may be half written
                if default_storage.save(name, File(content, name)) != name:
                    raise InputError("Something else is writing to this installation's storage.", file=name)
                done += 1
                progress(done, backup.manifest.files)
        if not settings.SECRET_KEY_IS_GIVEN:
            _write_private(settings.HOME / KEY_FILE, io.BytesIO(backup.secret_key.encode()))
        databases.load(dumped)
    finally:
        dumped.unlink(missing_ok=True)


def _write_private(path: Path, content: IO[bytes]) -> None:
    path.touch(0o600)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file, CHUNK_BYTES)
    flush(path)
    flush(path.parent)
