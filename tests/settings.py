import atexit
import os
import shutil
import tempfile

# Tests never touch the user's own data folder.
os.environ["AFFECTBENCH_HOME"] = tempfile.mkdtemp(prefix="affectbench-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright's event loop shares the test's thread
atexit.register(shutil.rmtree, os.environ["AFFECTBENCH_HOME"], ignore_errors=True)

from affectbench.settings import *  # noqa: E402, F403
from affectbench.settings import DATABASES, HOME  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory: concurrent tests need SQLite's real locking.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DOWNLOAD_WAIT_SECONDS = 0
