import atexit
import os
import shutil
import tempfile

# Tests never touch the user's own data folder.
os.environ["AFFECTBENCH_HOME"] = tempfile.mkdtemp(prefix="affectbench-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright's event loop shares the test's thread
atexit.register(shutil.rmtree, os.environ["AFFECTBENCH_HOME"], ignore_errors=True)

# Nor their Redis or bucket. `python -m tests.scaled` has its own, and each test process gets a part of them.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["REDIS_URL"] = os.environ["AFFECTBENCH_S3_URL"] = ""
if "SCALED_TESTS_REDIS" in os.environ:
    number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["REDIS_URL"] = f"{os.environ['SCALED_TESTS_REDIS']}/{number}"
    os.environ["AFFECTBENCH_S3_URL"] = f"{os.environ['SCALED_TESTS_S3']}/{number}"

from affectbench.settings import *  # noqa: E402, F403
from affectbench.settings import DATABASES, HOME  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory: concurrent tests need SQLite's real locking.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DOWNLOAD_WAIT_SECONDS = 0
