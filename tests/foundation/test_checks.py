import secrets
import subprocess
import sys
from pathlib import Path

import pytest

from affectbench.s3_url import s3_options
from foundation.checks import setup_errors
from tests.installation import command, environment

SAFE = {
    "PUBLIC_URL": "https://faces.example.org",
    "DEBUG": False,
    "SECRET_KEY": secrets.token_hex(32),
    "SECRET_KEY_IS_GIVEN": True,
    "DATABASE_URL": "",
    "REDIS_URL": "",
    "S3_URL": "",
}
BUCKET = "key:secret@{}/faces"


def errors_with(settings, **changes):
    for name, value in (SAFE | changes).items():
        setattr(settings, name, value)
    settings.S3 = s3_options(settings.S3_URL)
    return setup_errors()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"PUBLIC_URL": "", "DEBUG": True, "SECRET_KEY": "short"},
        {"PUBLIC_URL": "http://localhost:8000"},
        {"SECRET_KEY_IS_GIVEN": False},
        {"S3_URL": "https://" + BUCKET.format("s3.example.org")},
        {"S3_URL": "http://" + BUCKET.format("store:9000")},
    ],
)
def test_safe_setups(settings, changes):
    assert errors_with(settings, **changes) == []


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"DEBUG": True}, "Unset AFFECTBENCH_DEBUG"),
        ({"PUBLIC_URL": "http://faces.example.org"}, "https://"),
        ({"PUBLIC_URL": "faces.example.org"}, "a scheme and a host"),
        ({"PUBLIC_URL": "https://example.org/faces"}, "no path"),
        ({"SECRET_KEY": "change-me"}, "AFFECTBENCH_SECRET_KEY"),
        ({"SECRET_KEY": "a" * 64}, "AFFECTBENCH_SECRET_KEY"),
        ({"REDIS_URL": "redis://localhost", "SECRET_KEY_IS_GIVEN": False}, "the same for every process"),
        ({"REDIS_URL": "redis://localhost"}, "Set DATABASE_URL"),
        ({"REDIS_URL": "localhost:6379"}, "redis://"),
        ({"S3_URL": "s3://faces"}, "KEY:SECRET@HOST/BUCKET"),
        ({"S3_URL": "http://" + BUCKET.format("s3.example.org")}, "AFFECTBENCH_S3_URL with https://"),
    ],
)
def test_an_unsafe_setup_says_what_to_set(settings, changes, advice):
    assert any(advice in error.hint for error in errors_with(settings, **changes))


@pytest.mark.parametrize("start", [command("serve"), command("worker"), [sys.executable, "-m", "affectbench.wsgi"]])
def test_nothing_starts_on_an_unsafe_setup(tmp_path, start):
    env = environment(tmp_path) | {"AFFECTBENCH_URL": "https://localhost", "AFFECTBENCH_DEBUG": "1"}
    done = subprocess.run(start, env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode
    assert "Unset AFFECTBENCH_DEBUG" in done.stderr


def test_djangos_deployment_checks_pass_in_production(tmp_path):
    check = [sys.executable, Path(__file__).parents[2] / "manage.py", "check", "--deploy", "--fail-level", "DEBUG"]
    env = environment(tmp_path) | {"AFFECTBENCH_URL": SAFE["PUBLIC_URL"]}
    assert "no issues" in subprocess.check_output(check, env=env, text=True)
