"""Storage in the data folder."""

import os
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DiskStorage(FileSystemStorage):
    """A file is on disk when `save` returns, so a row that names it never outlives it in a power cut."""

    def _save(self, name: str, content: File) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            self.delete(name)  # half a file would keep a full disk full
            raise
        path = Path(self.path(name))
        # Its folders too, up to the data folder: any of them may be new.
        for entry in [path, *path.parents[: len(Path(name).parts) + 1]]:
            flush(entry)
        return name


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
