"""Storage in an S3-compatible bucket."""

import io
import threading
from collections.abc import Callable
from typing import Any

from botocore.config import Config
from botocore.exceptions import ClientError, EndpointConnectionError
from django.core.files import File
from storages.backends.s3 import S3Storage

from foundation.outages import outage_of

FIRST_WINDOW_BYTES = 1 << 18
LARGEST_WINDOW_BYTES = 1 << 23


class BucketStorage(S3Storage):
    """Reads only the parts of a file that are asked for. django-storages alone downloads all of it."""

    _was_away = False
    _trying_again = threading.Lock()

    def __init__(self, **options: Any) -> None:
        config = Config(
            signature_version="s3v4",
            s3={"addressing_style": "path"},
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard"},
            max_pool_connections=32,
            # Many S3-compatible stores refuse Amazon's newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(client_config=config, **options)

    def size(self, name: str) -> int:
        """Every read begins here. While the store is away one thread waits for it, so that answers still get a turn."""
        is_trial = self._was_away
        if is_trial and not self._trying_again.acquire(blocking=False):
            raise EndpointConnectionError(endpoint_url=self.endpoint_url)
        try:
            size = int(super().size(name))
        except Exception as error:
            self._was_away = outage_of(error) is not None
            raise
        finally:
            if is_trial:
                self._trying_again.release()
        self._was_away = False
        return size

    def _open(self, name: str, mode: str = "rb") -> File:
        def fetch(start: int, stop: int) -> bytes:
            try:
                part = self.bucket.Object(self._normalize_name(name)).get(Range=f"bytes={start}-{stop - 1}")
            except ClientError as error:
                if error.response["Error"]["Code"] == "NoSuchKey":
                    raise FileNotFoundError(name) from error
                raise
            return part["Body"].read()

        size = self.size(name)
        file = File(io.BufferedReader(RangedFile(fetch, size)), name)
        file.size = size
        return file


class RangedFile(io.RawIOBase):
    """Fetches a window at a time, and larger ones for as long as it is read in order."""

    def __init__(self, fetch: Callable[[int, int], bytes], size: int) -> None:
        self._fetch, self._size = fetch, size
        self._position = self._window_start = 0
        self._window = memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("Cannot seek to before the start of the file.")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        offset = self._position - self._window_start
        if not 0 <= offset < len(self._window):
            grown = min(2 * offset, LARGEST_WINDOW_BYTES) if offset == len(self._window) else 0
            stop = min(self._position + max(len(buffer), grown, FIRST_WINDOW_BYTES), self._size)
            self._window, self._window_start, offset = memoryview(self._fetch(self._position, stop)), self._position, 0
        part = self._window[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)
