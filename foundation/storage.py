"""Private files. Nothing here has a public address: a view checks who is asking, then calls `file_response`."""

import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast
from urllib.parse import quote

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from foundation.files import Source

BYTE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
CHUNK_BYTES = 1 << 20
SENT_CHUNK_BYTES = 1 << 17  # the server holds several for each slow reader
VIDEO_RANGE_BYTES = 8 << 20  # a player asks for "all the rest" at every seek, and comes back for more


def store(folder: str, content: IO[bytes] | File, suffix: str = "") -> str:
    """Save under a random name, which tells nothing of the content, and return that name."""
    return default_storage.save(f"{folder}/{uuid.uuid4().hex}{suffix}", content)


def store_path(folder: str, path: Path) -> str:
    with path.open("rb") as content:
        return store(folder, content, path.suffix)


def stored_source(name: str, shown_name: str) -> Source:
    return Source(shown_name, lambda: cast(IO[bytes], default_storage.open(name).file))


def discard(*names: str) -> None:
    for name in filter(None, names):
        default_storage.delete(name)


def discard_folder(folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    discard(*(f"{folder}/{name}" for name in files))
    for name in folders:
        discard_folder(f"{folder}/{name}")
    discard(folder)


@contextmanager
def local_path(name: str) -> Iterator[Path]:
    """The stored file as a path on this machine, for programs that need one."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(name))
        return
    with tempfile.NamedTemporaryFile() as copy, default_storage.open(name) as stored:
        shutil.copyfileobj(stored, copy, CHUNK_BYTES)
        copy.flush()
        yield Path(copy.name)


def file_response(
    request: HttpRequest,
    name: str,
    content_type: str,
    *,
    longest_range: int | None = None,
    headers: Mapping[str, str] | None = None,
) -> HttpResponseBase:
    """The stored file, or the byte range asked for: Safari plays no video without ranges."""
    response = _ranged_response(request, name, content_type, longest_range)
    for header, value in (headers or {}).items():
        response[header] = value
    return response


def _ranged_response(request: HttpRequest, name: str, content_type: str, longest_range: int | None) -> HttpResponseBase:
    if not name:
        raise Http404
    try:
        size = default_storage.size(name)
    except FileNotFoundError:
        raise Http404 from None
    if content_type.startswith("video/") and longest_range is None:
        if settings.PROXY_SENDS_VIDEO:
            return HttpResponse(content_type=content_type, headers={"X-Accel-Redirect": quote(f"/{name}")})
        longest_range = VIDEO_RANGE_BYTES
    wanted = _requested_range(request.headers.get("Range", ""), size)
    if wanted is not None and not wanted:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    span = range(size) if wanted is None else wanted[:longest_range]
    headers = {"Accept-Ranges": "bytes", "Content-Length": str(len(span))}
    if wanted is not None:
        headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
    status = 200 if wanted is None else 206
    return StreamingHttpResponse(_chunks(name, span), status=status, content_type=content_type, headers=headers)


def _requested_range(header: str, size: int) -> range | None:
    """None asks for the whole file; an empty range cannot be satisfied."""
    match = BYTE_RANGE.fullmatch(header)
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


def _chunks(name: str, span: range) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        file.seek(span.start)
        for offset in span[::SENT_CHUNK_BYTES]:
            yield file.read(min(SENT_CHUNK_BYTES, span.stop - offset))
