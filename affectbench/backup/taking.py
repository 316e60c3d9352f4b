"""Taking a backup while the installation is in use.

Stored files never change, but they come and go. So the bulk of them is copied first, and then a snapshot is opened
and the few that are new are copied. If one of those has just been deleted, a later snapshot no longer names it.
"""

import tempfile
from collections.abc import Collection
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from affectbench.backup import contents, databases
from affectbench.backup.container import DATABASE, FILES, Manifest, Progress, Writer, writing
from foundation.disk import flush
from foundation.errors import InputError, Problem

SNAPSHOTS_TRIED = 5
NOT_STORED = "The database names this file, but it is not in storage."


def backup_take(target: Path, progress: Progress, *, allow_missing: bool = False) -> Manifest:
    if target.exists():
        raise InputError("This file exists already. Choose a new name.", file=str(target))
    if "foundation_job" not in databases.table_names():
        raise InputError("This database holds no installation to back up. Check AFFECTBENCH_HOME and DATABASE_URL.")
    databases.check_programs()
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", suffix=".partial", dir=target.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(0o600)
        with draft.open("wb") as file, writing(file) as writer:
            manifest = _write(writer, Path(folder) / DATABASE, progress, allow_missing)
        flush(draft)
        draft.replace(target)
    flush(target.parent)
    return manifest


def _write(writer: Writer, dumped: Path, progress: Progress, allow_missing: bool) -> Manifest:
    copied = _copy(writer, contents.named_files(), progress)
    for tries_left in reversed(range(SNAPSHOTS_TRIED)):
        with databases.snapshot():
            taken_at, named = timezone.now(), contents.named_files()
            copied |= _copy(writer, named - copied, lambda *_: None)
            missing = sorted(named - copied)
            if missing and tries_left:
                continue
            if missing and not allow_missing:
                raise _missing_error(missing)
            databases.dump(dumped)
            manifest = Manifest(
                affectbench=version("affectbench"),
                taken_at=taken_at.isoformat(),
                installed_at=contents.installed_at(),
                database=connection.vendor,
                migrations=contents.applied_migrations(),
                files=len(named) - len(missing),
                superseded=sorted(copied - named),
                missing=missing,
            )
            break
    with dumped.open("rb") as content:
        writer.add(DATABASE, content)
    writer.finish(manifest, settings.SECRET_KEY)
    return manifest


def _copy(writer: Writer, names: Collection[str], progress: Progress) -> set[str]:
    """Returns those that were still there."""
    copied = set()
    for done, name in enumerate(sorted(names), 1):
        with suppress(FileNotFoundError), default_storage.open(name) as content:
            writer.add(FILES + name, content)
            copied.add(name)
        progress(done, len(names))
    return copied


def _missing_error(missing: list[str]) -> InputError:
    advice = "No backup was written. Check where files are kept. If these are lost for good, add --allow-missing."
    return InputError.of([Problem(advice), *(Problem(NOT_STORED, name) for name in missing)])
