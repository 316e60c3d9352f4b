"""Run the database tests on a throwaway PostgreSQL: `python -m tests.on_postgresql [pytest's arguments]`."""

import os
import subprocess
import sys

from benchmarks.servers import postgres

if __name__ == "__main__":
    with postgres() as server:
        command = [sys.executable, "-m", "pytest", "-m", "database and not browser", *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=os.environ | {"DATABASE_URL": server.url}))
