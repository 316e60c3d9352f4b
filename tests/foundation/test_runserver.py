import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from benchmarks.processes import free_port, wait_until
from tests.installation import environment

MANAGE = [sys.executable, Path(__file__).parents[2] / "manage.py"]
QUEUE_AN_IMPORT = """
import io
from django.core.management import call_command
from annotation.services.studies import study_create
from annotation.services.uploads import upload_create
from foundation.accounts.services import user_first
call_command("migrate", verbosity=0)
upload_create(study_create(user_first(), name="Pilot"), "clips", "clips.csv", io.BytesIO(b"clip\\na\\n"))
"""


def test_the_development_server_runs_jobs(tmp_path):
    subprocess.run([*MANAGE, "shell", "-c", QUEUE_AN_IMPORT], env=environment(tmp_path), check=True)
    arguments = [*MANAGE, "runserver", "--noreload", str(free_port())]
    with (
        subprocess.Popen(arguments, env=environment(tmp_path)) as server,
        closing(sqlite3.connect(tmp_path / "affectbench.sqlite3")) as database,
    ):
        try:
            done = "SELECT outcome FROM foundation_job WHERE outcome != ''"
            wait_until(lambda: database.execute(done).fetchall(), "the import")
            assert database.execute(done).fetchone()[0].startswith("clips.csv: added 1 clip.")
        finally:
            server.terminate()
