import io
import subprocess
import tarfile
import tracemalloc

import pytest

from affectbench.backup import container
from foundation.errors import InputError

MANIFEST = container.Manifest("0.1", "2027-01-01T00:00:00+00:00", "then", "sqlite", [], 1, [], [])


def write(path, fill=lambda writer: None):
    with path.open("wb") as file, container.writing(file) as writer:
        writer.add("files/studies/1/clips/a.mp4", io.BytesIO(b"a face" * 500))
        fill(writer)
        writer.add(container.DATABASE, io.BytesIO(b"rows"))
        writer.finish(MANIFEST, "the key")
    return path


def read(path):
    with container.verified(path, lambda *_: None) as backup:
        return {name: content.read() for name, content in backup.members()}


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "backup.tar")


def test_standard_tools_unpack_and_verify_it(path):
    subprocess.run(["tar", "-xf", path], cwd=path.parent, check=True)
    subprocess.run(["sha256sum", "--check", "--strict", "SHA256SUMS"], cwd=path.parent, check=True)
    assert (path.parent / "secret-key").read_text() == "the key"


def test_a_cut_or_a_changed_byte_anywhere_is_refused_or_changes_nothing(path):
    whole, expected, refused = path.read_bytes(), read(path), 0
    for at in range(0, len(whole), 61):
        for spoiled in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(spoiled)
            try:
                assert read(path) == expected  # it was only padding
            except InputError:
                refused += 1
    assert refused > 200


def test_damage_is_named(path):
    path.write_bytes(path.read_bytes().replace(b"a face", b"a fact", 1))
    with pytest.raises(InputError, match=r"clips/a\.mp4” does not match"):
        read(path)


@pytest.mark.parametrize("content", [b"", b"PK\3\4" + bytes(2000), b"clip,label\n" * 200])
def test_a_foreign_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match="not a file that `affectbench backup` wrote"):
        read(path)


def test_a_newer_format_is_refused(path):
    path.write_bytes(path.read_bytes().replace(b"affectbench-backup 1", b"affectbench-backup 2"))
    with pytest.raises(InputError, match="newer Affectbench"):
        read(path)


@pytest.mark.parametrize("name", ["files/../key", "/files/a", "files//a", "files/a\\..\\b", "files/c:a", "files/", "a"])
def test_a_name_that_leaves_its_folder_is_refused_despite_right_checksums(path, monkeypatch, name):
    with monkeypatch.context() as lax:
        lax.setattr(container, "_is_expected", lambda _: True)
        write(path, lambda writer: writer.add(name, io.BytesIO(b"x")))
    with pytest.raises(InputError, match="did not put there"):
        read(path)


@pytest.mark.parametrize(("kind", "message"), [(tarfile.SYMTYPE, "did not put there"), (tarfile.REGTYPE, "was added")])
def test_what_was_appended_is_refused(path, kind, message):
    extra = tarfile.TarInfo("files/extra")
    extra.type, extra.linkname = kind, "../secret-key"
    with tarfile.open(path, "a") as tar:
        tar.addfile(extra)
    with pytest.raises(InputError, match=message):
        read(path)


def test_a_file_that_goes_while_it_is_read_leaves_no_trace(path):
    class Vanishing(io.BytesIO):
        def read(self, size=-1):
            if self.tell():
                raise FileNotFoundError
            return super().read(size)

    def fill(writer):
        with pytest.raises(FileNotFoundError):
            writer.add("files/gone", Vanishing(bytes(3 * container.CHUNK_BYTES)))

    expected = read(path)
    assert read(write(path, fill)) == expected


def test_memory_does_not_grow_with_a_file(tmp_path):
    with (tmp_path / "large").open("w+b") as large:
        large.truncate(40 << 20)
        tracemalloc.start()
        try:
            path = write(tmp_path / "backup.tar", lambda writer: writer.add("files/large", large))
            with container.verified(path, lambda *_: None):
                _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < 12 << 20
