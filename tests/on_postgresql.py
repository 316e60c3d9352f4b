"""Run the database tests on a throwaway PostgreSQL: `python -m tests.on_postgresql [pytest's arguments]`."""

import os
import subprocess
import sys

from benchmarks.servers import postgres, postgres_programs

if __name__ == "__main__":
    programs = postgres_programs() or sys.exit("PostgreSQL is not installed.")
    with postgres(programs) as url:
        command = [sys.executable, "-m", "pytest", "-m", "database and not browser", *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=os.environ | {"DATABASE_URL": url}))
