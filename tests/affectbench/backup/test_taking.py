"""These run on PostgreSQL and S3 too."""

import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.apps import apps
from django.db import connection

from affectbench.backup import contents, databases
from affectbench.backup.container import verified
from affectbench.backup.restoring import backup_restore
from affectbench.backup.taking import backup_take
from annotation.models import Clip
from foundation.errors import InputError
from foundation.storage import discard, store
from tests.installation import command, environment

pytestmark = pytest.mark.django_db(transaction=True)

SHOW_CLIPS = """
import json
from affectbench.startup import open_installation
open_installation()
from django.core.files.storage import default_storage
from annotation.models import Clip
clips = {clip.name: default_storage.open(clip.video).read().decode() for clip in Clip.objects.all()}
print(json.dumps([clips, len(default_storage.listdir(Clip.objects.first().study.scope)[1])]))
"""


def quiet(*_):
    pass


def add_clip(study, name):
    return study.clips.create(name=name, video=store(study.scope, io.BytesIO(name.encode())))


def delete(clip):
    clip.delete()
    discard(clip.video)


def elsewhere(work):
    """On a connection of its own, as the server would."""

    def run():
        work()
        connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(run).result(30)


@pytest.fixture
def target(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "backup.tar"


@pytest.fixture
def new_installation(tmp_path, settings):
    """The variables of an empty one, of the kind that the tests run on."""
    variables = environment(tmp_path / "new")
    if settings.S3_URL:
        variables["AFFECTBENCH_S3_URL"] = f"{settings.S3_URL}-restored"
    if connection.vendor == "postgresql":
        name = f"restored_{connection.settings_dict['NAME']}"
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}")
        variables["DATABASE_URL"] = f"{settings.DATABASE_URL.rpartition('/')[0]}/{name}"
    return variables


def test_it_restores_to_one_moment_whatever_changes_meanwhile(study, target, new_installation, monkeypatch):
    clips = sorted((add_clip(study, name) for name in "abc"), key=lambda clip: clip.video)
    copied_then_deleted, deleted_before_copying, kept = clips

    def while_copying(done, total):
        if done == 1:
            elsewhere(lambda: [delete(copied_then_deleted), delete(deleted_before_copying), add_clip(study, "new")])

    def dump_after_more_changes(path, dump=databases.dump):
        elsewhere(lambda: [delete(kept), add_clip(study, "too late")])
        dump(path)

    monkeypatch.setattr(databases, "dump", dump_after_more_changes)
    manifest = backup_take(target, while_copying)

    assert (manifest.files, manifest.superseded, manifest.missing) == (2, [copied_then_deleted.video], [])
    assert list(target.parent.iterdir()) == [target]
    assert target.stat().st_mode & 0o777 == 0o600
    subprocess.run(command("restore", target), env=new_installation, check=True)
    shown = subprocess.check_output([sys.executable, "-c", SHOW_CLIPS], env=new_installation)
    assert json.loads(shown) == [{kept.name: kept.name, "new": "new"}, 2]


def test_a_file_deleted_just_after_the_snapshot_leads_to_a_later_snapshot(study, target, monkeypatch):
    calls = []

    def named_files(real=contents.named_files):
        calls.append(real())
        if len(calls) == 1:
            elsewhere(lambda: add_clip(study, "brief"))
        if len(calls) == 2:
            elsewhere(lambda: delete(Clip.objects.get()))
        return calls[-1]

    monkeypatch.setattr(contents, "named_files", named_files)
    assert backup_take(target, quiet).missing == []
    assert [len(names) for names in calls] == [0, 1, 0]


def test_a_lost_file_fails_the_backup_unless_that_is_allowed(study, target):
    discard(lost := add_clip(study, "a").video)
    with pytest.raises(InputError, match=f"{lost}: The database names this file"):
        backup_take(target, quiet)
    assert not list(target.parent.iterdir())
    assert backup_take(target, quiet, allow_missing=True).missing == [lost]
    with pytest.raises(InputError, match="exists already"):
        backup_take(target, quiet)


def test_restore_refuses_what_does_not_fit_and_changes_nothing(study, target, settings):
    backup_take(target, quiet)
    other_kind = "sqlite" if connection.vendor == "postgresql" else "postgresql"
    with verified(target, quiet) as backup:
        for change, message in [
            ({}, "holds data or is running"),
            ({"migrations": ["annotation.9999_later"]}, "newer Affectbench"),
            ({"database": other_kind}, "its own kind"),
        ]:
            with pytest.raises(InputError, match=message):
                backup_restore(replace(backup, manifest=replace(backup.manifest, **change)), quiet)
        settings.SECRET_KEY_IS_GIVEN = True
        with pytest.raises(InputError, match="not the backup's key"):
            backup_restore(replace(backup, secret_key="another"), quiet)
    assert not list(settings.HOME.glob("restoring*"))


def test_no_password_is_on_a_command_line(monkeypatch):
    seen = {}
    monkeypatch.setattr(connection, "get_connection_params", lambda: {"dbname": "lab", "password": "made-up"})
    monkeypatch.setattr(databases, "_program", str)
    monkeypatch.setattr(
        subprocess, "run", lambda line, env, **_: seen.update(env, line=line) or subprocess.CompletedProcess(line, 0)
    )
    databases._run("pg_dump")
    assert seen["PGPASSWORD"] == "made-up"
    assert "made-up" not in " ".join(seen["line"])


def test_every_column_that_looks_like_a_stored_file_is_backed_up():
    columns = {field.column for model in apps.get_models() for field in model._meta.concrete_fields}
    suspects = {column for column in columns if column.endswith(("file", "files", "video", "poster", "archive"))}
    assert suspects <= contents.FILE_COLUMNS.keys()
