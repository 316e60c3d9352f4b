"""The data folder: database, files and secret key, readable by their owner alone."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from foundation.errors import InputError

KEY_FILE = "secret-key"
RESTORE_MARKER = "restoring"


def data_folder_path() -> Path:
    folder = Path(os.environ.get("AFFECTBENCH_HOME") or platformdirs.user_data_dir("affectbench", appauthor=False))
    return folder.expanduser().resolve()


def data_folder() -> Path:
    folder = data_folder_path()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / KEY_FILE
    if not path.exists():
        # Linking is atomic, so processes that start together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def check_not_restoring(folder: Path) -> None:
    if (folder / RESTORE_MARKER).exists():
        raise InputError(f"A restore into {folder} has not finished. Wait for it, or run `affectbench restore` again.")
