"""The zip around the tables and files, with its manifest and checksums. Nothing is ever unpacked by its name."""

import hashlib
import io
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO, Any

import msgspec

from affectbench.transfer.tables import VERSION
from foundation.errors import InputError
from foundation.files import GB

FORMAT = "affectbench-study"
MANIFEST = "manifest.json"
CHUNK_BYTES = 1 << 19
MAX_MEMBERS = 1_000_000
MAX_MANIFEST_BYTES = 150 << 20
MAX_LINE_BYTES = 16 << 20
MAX_BYTES = 2_000 * GB
MAX_EXPANSION = 100  # times the archive's own size, beyond a first GB
DAMAGED = "This archive is damaged: {}. Copy or download it again."
FOREIGN = "This is not a study archive: {}. A study's owner makes one on its Archive page."
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError, NotImplementedError)


class Member(msgspec.Struct):
    bytes: int
    sha256: str


class Label(msgspec.Struct):
    """What every version's manifest has."""

    format: str
    version: int


class Manifest(Label):
    made_with: str
    made_at: datetime
    members: dict[str, str]  # each account's name, and its role
    unfinished_uploads: int
    contents: dict[str, Member]


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.contents: dict[str, Member] = {}

    def add(self, path: str, chunks: Iterable[bytes], *, compress: bool = True) -> None:
        info, digest = zipfile.ZipInfo(path, time.gmtime()[:6]), hashlib.sha256()
        info.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with self._archive.open(info, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.contents[path] = Member(info.file_size, digest.hexdigest())

    def add_json(self, path: str, value: Any) -> None:
        self.add(path, [msgspec.json.format(msgspec.json.encode(value))])


class Reader:
    """An archive from anywhere. It may have been unzipped, and zipped again inside a folder."""

    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self._archive = archive
        if len(archive.infolist()) > MAX_MEMBERS:
            raise InputError(f"This archive has more than {MAX_MEMBERS:,} files, which is the most that can be read.")
        self._members = _below_manifest(archive)
        self.manifest = self._manifest()
        for path, listed in self.manifest.contents.items():
            if path not in self._members:
                raise InputError(DAMAGED.format(f"{path} is missing"))
            if self._members[path].file_size != listed.bytes:
                raise InputError(DAMAGED.format(f"{path} has another size than the manifest says"))
        self.total_bytes = sum(listed.bytes for listed in self.manifest.contents.values())
        if self.total_bytes > (most := min(MAX_BYTES, GB + MAX_EXPANSION * size)):
            raise InputError(f"This archive unpacks to more than {most // GB:,} GB, which is too much for its size.")

    def chunks(self, path: str) -> Iterator[bytes]:
        """The checksum is compared after the last."""
        if path not in self.manifest.contents:
            raise InputError(DAMAGED.format(f"the manifest does not list {path}"))
        digest = hashlib.sha256()
        with self._open(path) as member:
            while chunk := member.read(CHUNK_BYTES):
                digest.update(chunk)
                yield chunk
        if digest.hexdigest() != self.manifest.contents[path].sha256:
            raise InputError(DAMAGED.format(f"{path} does not match its checksum"))

    def line_batches(self, path: str) -> Iterator[bytes]:
        """Whole lines, given out only once the checksum has been found right."""
        for _ in self.chunks(path):
            pass
        with self._open(path) as member:
            lines = io.BufferedReader(member)  # type: ignore[type-var]
            while batch := lines.read(CHUNK_BYTES):
                rest = lines.readline(MAX_LINE_BYTES)
                if len(rest) == MAX_LINE_BYTES:
                    raise InputError(f"A row is longer than {MAX_LINE_BYTES >> 20} MB.", file=path)
                yield batch + rest

    def _manifest(self) -> Manifest:
        if self._members[MANIFEST].file_size > MAX_MANIFEST_BYTES:
            raise InputError(f"This archive's manifest is larger than {MAX_MANIFEST_BYTES >> 20} MB.")
        with self._open(MANIFEST) as member:
            text = member.read(MAX_MANIFEST_BYTES)
        try:
            label = msgspec.json.decode(text, type=Label)
        except (ValueError, RecursionError):
            label = Label("", 0)
        if label.format != FORMAT:
            raise InputError(FOREIGN.format(f"its {MANIFEST} is another program's, or unreadable"))
        if label.version > VERSION:
            raise InputError(
                f"This archive has format version {label.version}, and this installation reads up to {VERSION}. "
                "Upgrade Affectbench here, then import it again."
            )
        try:
            return msgspec.json.decode(text, type=Manifest)
        except ValueError as error:
            raise InputError(DAMAGED.format(f"its manifest is not complete ({error})")) from error

    @contextmanager
    def _open(self, path: str) -> Iterator[IO[bytes]]:
        info = self._members[path]
        if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("This zip has a password or an unusual compression. Zip it again plainly, with Deflate.")
        if info.header_offset < 0:
            raise InputError(DAMAGED.format("its beginning is missing"))
        try:
            with self._archive.open(info) as member:
                yield member
        except ZIP_FAULTS as error:
            raise InputError(DAMAGED.format(f"{path} cannot be unpacked")) from error


@contextmanager
def archive_reader(path: Path) -> Iterator[Reader]:
    try:
        archive = zipfile.ZipFile(path)
    except ZIP_FAULTS as error:
        with path.open("rb") as file:
            begins_as_zip = file.read(2) == b"PK"
        message = DAMAGED.format("its end is missing") if begins_as_zip else FOREIGN.format("it is not a zip file")
        raise InputError(message) from error
    with archive:
        yield Reader(archive, path.stat().st_size)


def _below_manifest(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Members by their path from the manifest's folder. Older Windows tools write backslashes."""
    members = {info.filename.replace("\\", "/"): info for info in archive.infolist()}
    manifests = [name for name in members if PurePosixPath(name).name == MANIFEST and "__MACOSX/" not in name]
    if not manifests:
        raise InputError(FOREIGN.format(f"it has no {MANIFEST}"))
    if len(manifests) > 1:
        raise InputError(f"This zip holds {len(manifests)} files named {MANIFEST}. Import one study at a time.")
    folder = manifests[0].removesuffix(MANIFEST)
    return {name.removeprefix(folder): info for name, info in members.items() if name.startswith(folder)}
