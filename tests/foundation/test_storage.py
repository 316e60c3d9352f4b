import io
import os

import pytest
from django.core.files.storage import default_storage

from foundation import storage
from foundation.disk import DiskStorage
from foundation.storage import discard_folder, file_response, store

pytestmark = pytest.mark.database  # so that they run on S3 too

CONTENT = bytes(range(100))


@pytest.mark.parametrize(
    ("header", "status", "content", "content_range"),
    [
        ("", 200, CONTENT, None),
        ("bytes=0-0", 206, CONTENT[:1], "bytes 0-0/100"),
        ("bytes=0-1", 206, CONTENT[:2], "bytes 0-1/100"),
        ("bytes=90-", 206, CONTENT[90:], "bytes 90-99/100"),
        ("bytes=-5", 206, CONTENT[95:], "bytes 95-99/100"),
        ("bytes=-500", 206, CONTENT, "bytes 0-99/100"),
        ("bytes=50-5000", 206, CONTENT[50:], "bytes 50-99/100"),
        ("bytes=100-", 416, b"", "bytes */100"),
        ("lines=1-2", 200, CONTENT, None),
    ],
)
def test_byte_ranges(rf, header, status, content, content_range):
    response = file_response(rf.get("/", headers={"Range": header}), store("ranges", io.BytesIO(CONTENT)), "video/mp4")
    assert (response.status_code, response.getvalue(), response.get("Content-Range")) == (
        status,
        content,
        content_range,
    )


def test_discarding_a_folder_spares_its_namesakes():
    gone, kept = store("folders/1/deep", io.BytesIO(b"a")), store("folders/10", io.BytesIO(b"b"))
    discard_folder("folders/1")
    assert (default_storage.exists(gone), default_storage.exists(kept)) == (False, True)


def test_a_seek_in_a_long_video_is_answered_with_a_piece(rf, monkeypatch):
    monkeypatch.setattr(storage, "VIDEO_RANGE_BYTES", 10)
    name = store("ranges", io.BytesIO(CONTENT))
    assert file_response(rf.get("/", headers={"Range": "bytes=5-"}), name, "video/mp4").getvalue() == CONTENT[5:15]
    assert file_response(rf.get("/"), name, "video/mp4").getvalue() == CONTENT


def test_a_saved_file_and_its_new_folders_are_flushed_to_disk(tmp_path, monkeypatch):
    flushed = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    DiskStorage(tmp_path / "files").save("a/b/c.mp4", io.BytesIO(CONTENT))
    assert flushed == {path.stat().st_ino for path in (tmp_path, *tmp_path.rglob("*"))}
