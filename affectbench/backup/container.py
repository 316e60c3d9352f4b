"""The backup file: a plain tar that starts with its format and ends with its checksums. Nothing here needs Django."""

import hashlib
import io
import json
import re
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from foundation.errors import InputError

VERSION = 1
FORMAT, MANIFEST, SECRET_KEY, DATABASE, CHECKSUMS = "FORMAT", "backup.json", "secret-key", "database", "SHA256SUMS"
FILES = "files/"
SINGLE_MEMBERS = {FORMAT, MANIFEST, SECRET_KEY, DATABASE}
FORMAT_LINE = re.compile(rb"affectbench-backup (\d{1,9})\n")
PLAIN_PART = re.compile(r"(?!\.{1,2}$)[^\\:\x00-\x1f]+")
CHUNK_BYTES = 1 << 20
NEWER = "A newer Affectbench made this backup. Upgrade, then restore it."
CUT_SHORT = "This backup is cut short or damaged. Copy it again, or take another."

Progress = Callable[[float, int], None]


@dataclass(frozen=True)
class Manifest:
    affectbench: str
    taken_at: str  # of the snapshot
    installed_at: str  # tells one installation's database from another's
    database: str  # sqlite or postgresql
    migrations: list[str]
    files: int
    superseded: list[str]  # copied, but deleted before the snapshot
    missing: list[str]  # named by the snapshot, but not in storage


class Writer:
    def __init__(self, file: IO[bytes], tar: tarfile.TarFile, checksums: IO[bytes]) -> None:
        self._file, self._tar, self._checksums = file, tar, checksums

    def add(self, name: str, content: IO[bytes]) -> None:
        if not _is_expected(name):
            raise InputError(f"The database names a stored file that Affectbench cannot have written: {name!r}.")
        header = tarfile.TarInfo(name)
        header.size, header.mode, header.mtime = content.seek(0, io.SEEK_END), 0o600, int(time.time())
        content.seek(0)
        hashing = _Hashing(content)
        start = self._tar.offset
        try:
            self._tar.addfile(header, hashing)
        except FileNotFoundError:  # a bucket's file can go while it is being read
            self._tar.offset = self._file.seek(start)
            self._file.truncate()
            raise
        _forget_members(self._tar)
        if name != CHECKSUMS:
            self._checksums.write(hashing.line(name))

    def finish(self, manifest: Manifest, secret_key: str) -> None:
        self.add(SECRET_KEY, io.BytesIO(secret_key.encode()))
        self.add(MANIFEST, io.BytesIO(json.dumps(asdict(manifest), indent=1).encode()))
        self.add(CHECKSUMS, self._checksums)


@contextmanager
def writing(file: IO[bytes]) -> Iterator[Writer]:
    with (
        tarfile.TarFile(fileobj=file, mode="w", encoding="utf-8", copybufsize=CHUNK_BYTES) as tar,
        tempfile.TemporaryFile() as checksums,
    ):
        writer = Writer(file, tar, checksums)
        writer.add(FORMAT, io.BytesIO(f"affectbench-backup {VERSION}\n".encode()))
        yield writer


@dataclass(frozen=True)
class Backup:
    """One that has been verified."""

    file: IO[bytes]
    manifest: Manifest
    secret_key: str
    digest: str

    def members(self) -> Iterator[tuple[str, IO[bytes]]]:
        return _members(self.file)


@contextmanager
def verified(path: Path, progress: Progress) -> Iterator[Backup]:
    """Reads every byte. The file stays open, so what is restored is what was checked."""
    with path.open("rb") as file:
        try:
            _check_format(file)
            backup = _verify(file, progress)
        except InputError as error:
            raise InputError(str(error), file=path.name) from error
        except (tarfile.TarError, ValueError, TypeError) as error:
            raise InputError(CUT_SHORT, file=path.name) from error
        yield backup


def _check_format(file: IO[bytes]) -> None:
    first_name = file.read(len(FORMAT) + 1)
    file.seek(tarfile.BLOCKSIZE)
    line = FORMAT_LINE.match(file.read(tarfile.BLOCKSIZE))
    if first_name != f"{FORMAT}\0".encode() or not line:
        raise InputError(
            "This is not a file that `affectbench backup` wrote. If you compressed or encrypted it, undo that first. "
            "A study's archive is imported, not restored."
        )
    if int(line[1]) > VERSION:
        raise InputError(NEWER)


def _verify(file: IO[bytes], progress: Progress) -> Backup:
    size, unseen, digest = file.seek(0, io.SEEK_END), set(SINGLE_MEMBERS), ""
    kept: dict[str, bytes] = {}
    with tempfile.TemporaryFile() as found:
        for name, content in _members(file):
            if digest:
                raise InputError(f"“{name}” was added to this backup after it was taken.")
            if name == CHECKSUMS:
                digest = _compare(found, content)
                continue
            hashing = _Hashing(content)
            while chunk := hashing.read(CHUNK_BYTES):
                progress(file.tell() / size, 1)
                if name in (MANIFEST, SECRET_KEY):
                    kept[name] = kept.get(name, b"") + chunk
            found.write(hashing.line(name))
            unseen.discard(name)
    if unseen or not digest or len(kept) < 2:
        raise InputError(CUT_SHORT)
    progress(1, 1)
    return Backup(file, Manifest(**json.loads(kept[MANIFEST])), kept[SECRET_KEY].decode(), digest)


def _compare(found: IO[bytes], stated: IO[bytes]) -> str:
    found.seek(0)
    whole = hashlib.sha256()
    for line in found:
        if stated.read(len(line)) != line:
            name = line.decode().split(maxsplit=1)[1].strip()
            raise InputError(f"This backup is damaged: “{name}” does not match its checksum. Take another.")
        whole.update(line)
    if stated.read(1):
        raise InputError(CUT_SHORT)
    return whole.hexdigest()


def _members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    file.seek(0)
    with tarfile.TarFile(fileobj=file, encoding="utf-8") as tar:
        while member := tar.next():
            content = tar.extractfile(member) if member.type == tarfile.REGTYPE and not member.issparse() else None
            if content is None or not _is_expected(member.name):
                raise InputError(f"This backup holds {member.name!r}, which Affectbench did not put there.")
            yield member.name, content
            _forget_members(tar)


def _is_expected(name: str) -> bool:
    if name.startswith(FILES):
        return all(PLAIN_PART.fullmatch(part) for part in name.split("/"))
    return name in SINGLE_MEMBERS or name == CHECKSUMS


def _forget_members(tar: tarfile.TarFile) -> None:
    """tarfile keeps every header, even of a stream."""
    tar.members.clear()  # type: ignore[attr-defined]


class _Hashing:
    def __init__(self, content: IO[bytes]) -> None:
        self._content, self._digest = content, hashlib.sha256()

    def read(self, size: int = -1) -> bytes:
        chunk = self._content.read(size)
        self._digest.update(chunk)
        return chunk

    def line(self, name: str) -> bytes:
        return f"{self._digest.hexdigest()}  {name}\n".encode()
