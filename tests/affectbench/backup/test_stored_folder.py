"""Every later version must open the stored data folder and the stored backup."""

import gzip
import json
import resource
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

from tests.installation import command, environment
from tests.stored_folder import BACKUP, EXPECTED, FOLDER, STORED


def run(home, line, **options):
    variables = environment(home) | {"AFFECTBENCH_SECRET_KEY": ""}
    return subprocess.run(line, env=variables, cwd=STORED.parents[1], capture_output=True, text=True, **options)


def assert_whole(home):
    opened = run(home, [sys.executable, "-m", "tests.stored_folder"])
    assert opened.returncode == 0, opened.stderr
    found, expected = json.loads(opened.stdout), json.loads(EXPECTED.read_text())
    assert found.pop("rows").items() >= expected.pop("rows").items()  # a later version may have more tables
    assert found == expected


def query(home, script):
    with closing(sqlite3.connect(home / "affectbench.sqlite3", isolation_level=None)) as database:
        return database.execute(script).fetchall()


@pytest.fixture
def old_home(tmp_path):
    with tarfile.open(FOLDER) as folder:
        folder.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old"


def test_the_data_folder_opens(old_home):
    assert_whole(old_home)


def test_backup_migrates_nothing_and_restore_does(old_home, tmp_path):
    query(old_home, "DROP TABLE django_session")
    query(old_home, "DELETE FROM django_migrations WHERE app = 'sessions'")
    new_home, sessions = tmp_path / "new", "SELECT name FROM sqlite_master WHERE name = 'django_session'"

    assert "files and the secret key" in run(old_home, command("backup", tmp_path / "backup.tar")).stdout
    assert "Restored" in run(new_home, command("restore", tmp_path / "backup.tar")).stdout

    assert not query(old_home, sessions)
    assert query(new_home, sessions)
    # No trial that was dealt after the snapshot shares its number with a new one.
    assert query(new_home, "SELECT MIN(dealt) FROM annotation_coder WHERE token_digest IS NOT NULL")[0][0] >= 10**6


def test_the_backup_restores_after_an_interruption(tmp_path):
    home, backup = tmp_path / "new", tmp_path / "backup.tar"
    backup.write_bytes(gzip.decompress(BACKUP.read_bytes()))

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    failed = run(home, command("restore", backup), preexec_fn=little_room)
    assert "Run it again" in failed.stderr
    assert "has not finished" in run(home, command("link")).stderr
    assert not (home / "affectbench.sqlite3").exists()

    assert run(home, command("restore", backup)).returncode == 0
    assert_whole(home)
    assert not [
        path for path in home.rglob("*") if path.stat().st_mode & 0o077 and path.suffix != ".lock" and path.is_file()
    ]


def test_neither_command_makes_an_installation_when_it_refuses(tmp_path):
    home, backup = tmp_path / "new", tmp_path / "backup.tar"
    assert "no installation" in run(home, command("backup", backup)).stderr
    backup.write_bytes(gzip.decompress(BACKUP.read_bytes())[:50_000])
    assert "cut short" in run(home, command("restore", backup)).stderr
    assert not home.exists()
