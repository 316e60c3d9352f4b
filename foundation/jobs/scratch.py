"""Each worker process has a temporary folder of its own. A killed one leaves copies of videos in it."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

PREFIX = "affectbench-worker-"
LOCK = "lock"

_kept: list[FileLock] = []  # a lock that is collected lets go


def own_scratch_folder() -> Path:
    """Remove the folders of workers that have died, and send this process's temporary files to a new one."""
    for lock in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{LOCK}"):
        with suppress(OSError), FileLock(lock, blocking=False):
            shutil.rmtree(lock.parent, ignore_errors=True)
    # It gets the name that others look for only once it is locked.
    draft = Path(tempfile.mkdtemp(prefix=PREFIX))
    _kept.append(FileLock(draft / f"{LOCK}.new"))
    _kept[-1].acquire()
    with suppress(PermissionError):  # Windows renames no open file, and so keeps its leftovers
        (draft / f"{LOCK}.new").rename(draft / LOCK)
    tempfile.tempdir = str(draft)
    return draft
