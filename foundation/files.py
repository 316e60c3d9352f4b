"""Users' files, wherever they lie: on disk, in memory, in storage, or inside folders and zips."""

import io
import lzma
import os
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Self

from foundation.errors import InputError

GB = 1024**3
SMALL_ENTRY_BYTES = 256 * 1024
LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class Source:
    """A named file. Each call of `open()` gives a new seekable binary stream, which the caller closes.

    `name` is for matching and for messages. It may hold folders, joined by `/`; never write to it as a path.
    """

    name: str
    open: Callable[[], IO[bytes]]

    @classmethod
    def from_path(cls, path: str | os.PathLike[str], name: str | None = None) -> Self:
        return cls(name or Path(path).name, partial(_open_path, path))

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, partial(io.BytesIO, data))


@dataclass(frozen=True)
class Limits:
    """What one call of `expand` accepts."""

    file_bytes: int = 20 * GB  # one file inside a zip
    unpacked_bytes: int = 100 * GB  # all files inside zips
    inflation: int = 300  # unpacked size over packed size, for zips that unpack to more than `inflation_floor`
    inflation_floor: int = GB // 4
    files: int = 100_000
    nesting: int = 3  # zips within zips


def expand(items: Iterable[Source | str | os.PathLike[str]], limits: Limits | None = None) -> Iterator[Source]:
    """Every file in the given files, folders and `.zip` archives, without hidden files and system litter.

    A file in a folder or zip is named by its path from there on: `videos.zip/posed/s01.mp4`. Entries are streamed,
    never extracted by name, and stay readable after the iteration. Raises InputError past `limits`; a damaged or
    encrypted entry raises InputError only when it is read, so the other entries remain usable.
    """
    walk = _Walk(limits or Limits())
    for item in items:
        for source in [item] if isinstance(item, Source) else _on_disk(Path(item)):
            yield from walk.visit(source, depth=0)


def _open_path(path: str | os.PathLike[str]) -> IO[bytes]:
    try:
        return open(path, "rb")  # noqa: PTH123 (making a Path takes as long as opening the file)
    except OSError as error:
        raise InputError(f"This cannot be opened: {error.strerror}.", file=str(path)) from error


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in LITTER


def _on_disk(path: Path) -> Iterator[Source]:
    if not path.is_dir():
        yield Source.from_path(path)
        return
    top = path.resolve().name
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
        prefix = Path(top, Path(folder).relative_to(path)).as_posix()
        for name in sorted(names):
            if not _is_litter(name):
                yield Source.from_path(f"{folder}/{name}", f"{prefix}/{name}")


@dataclass
class _Walk:
    limits: Limits
    files: int = 0
    unpacked: int = 0
    packed: int = 0

    def visit(self, source: Source, depth: int) -> Iterator[Source]:
        self.files += 1
        self._check_count(source, self.files)
        if not source.name.lower().endswith(".zip"):
            yield source
            return
        if depth >= self.limits.nesting:
            raise InputError(f"Zips are nested more than {depth} deep. Unpack the inner ones.", file=source.name)
        archive = self._open_archive(source, depth)
        entries = dict(_entries(archive))
        self._check_count(source, self.files + len(entries))
        self._check_sizes(source, [entry.file_size for entry in entries])
        for entry, path in sorted(entries.items(), key=lambda item: item[1]):
            name = f"{source.name}/{path}"
            yield from self.visit(Source(name, partial(_open_entry, archive, entry, name)), depth + 1)

    def _open_archive(self, source: Source, depth: int) -> zipfile.ZipFile:
        stream = _spooled(source) if depth else source.open()
        if not depth:
            self.packed += stream.seek(0, os.SEEK_END)
        try:
            with _zip_faults(source.name):
                archive = zipfile.ZipFile(stream)
        except InputError:
            stream.close()
            raise
        # Entries share the archive, since reading its directory for each of them would take quadratic time.
        weakref.finalize(archive, stream.close)
        return archive

    def _check_count(self, source: Source, count: int) -> None:
        if count > self.limits.files:
            raise InputError(f"There are more than {self.limits.files:,} files. Send them in parts.", file=source.name)

    def _check_sizes(self, source: Source, sizes: list[int]) -> None:
        """Declared sizes can be trusted: zipfile never returns more than an entry declares."""
        limits = self.limits
        self.unpacked += sum(sizes)
        if max(sizes, default=0) > limits.file_bytes:
            message = f"A file in this zip is larger than {limits.file_bytes / GB:g} GB. Split it or leave it out."
        elif self.unpacked > limits.unpacked_bytes:
            message = f"This unpacks to more than {limits.unpacked_bytes / GB:g} GB. Send it in parts."
        elif self.unpacked > max(limits.inflation_floor, limits.inflation * self.packed):
            message = f"This unpacks to more than {limits.inflation} times its size. Send the files unzipped."
        else:
            return
        raise InputError(message, file=source.name)


def _entries(archive: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, str]]:
    for entry in archive.infolist():
        parts = entry.filename.replace("\\", "/").split("/")
        kept = [part for part in parts if part not in ("", ".", "..")]
        if parts[-1] and kept and not any(map(_is_litter, kept)):
            yield entry, "/".join(kept)


def _spooled(source: Source) -> IO[bytes]:
    """A zip inside a zip is copied out once: each backward seek in a compressed entry would unpack it again."""
    with source.open() as stream:
        copy = tempfile.TemporaryFile()  # noqa: SIM115 (closed with its archive)
        shutil.copyfileobj(stream, copy)
    return copy


@contextmanager
def _zip_faults(name: str) -> Iterator[None]:
    try:
        yield
    except ZIP_FAULTS as error:
        message = "The zip is damaged, incomplete or packed in an unusual way. Zip the files again."
        raise InputError(message, file=name) from error


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise InputError("The zip has a password. Zip the files again without one.", file=name)
    with _zip_faults(name):
        if entry.file_size <= SMALL_ENTRY_BYTES:  # a corpus has thousands, and a stream costs more than their reading
            with archive.open(entry) as stream:
                return io.BytesIO(stream.read(SMALL_ENTRY_BYTES + 1))
        return io.BufferedReader(_Entry(archive.open(entry), archive, name))


class _Entry(io.RawIOBase):
    """A zip entry that keeps its archive open and reports damage as an InputError."""

    def __init__(self, stream: IO[bytes], archive: zipfile.ZipFile, name: str) -> None:
        self.stream, self.archive, self.name = stream, archive, name

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _zip_faults(self.name):
            data = self.stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with _zip_faults(self.name):
            return self.stream.seek(offset, whence)

    def close(self) -> None:
        self.stream.close()
        super().close()
