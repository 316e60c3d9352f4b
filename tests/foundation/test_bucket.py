import io
import random

import pytest
from botocore.exceptions import ConnectTimeoutError, EndpointConnectionError
from hypothesis import given
from hypothesis import strategies as st
from storages.backends.s3 import S3Storage

from foundation.bucket import FIRST_WINDOW_BYTES, BucketStorage, RangedFile

CONTENT = random.Random(0).randbytes(8 * FIRST_WINDOW_BYTES + 1)


def opened(fetched):
    def fetch(start, stop):
        assert 0 <= start < stop <= len(CONTENT)
        fetched.append(stop - start)
        return CONTENT[start:stop]

    return io.BufferedReader(RangedFile(fetch, len(CONTENT)))


@given(st.lists(st.tuples(st.integers(0, len(CONTENT) + 9), st.integers(-1, 3 * FIRST_WINDOW_BYTES)), max_size=6))
def test_it_reads_like_a_file(reads):
    file, reference = opened([]), io.BytesIO(CONTENT)
    for position, size in reads:
        assert file.seek(position) == reference.seek(position)
        assert file.read(size) == reference.read(size)
        assert file.readline() == reference.readline()
        assert file.seek(-size - 1, io.SEEK_END) == reference.seek(-size - 1, io.SEEK_END)


def test_a_part_costs_one_window_and_the_whole_few_requests():
    fetched = []
    file = opened(fetched)
    file.seek(len(CONTENT) // 2)
    assert (len(file.read(100)), fetched) == (100, [FIRST_WINDOW_BYTES])
    fetched.clear()
    assert opened(fetched).read() == CONTENT
    assert (len(fetched), sum(fetched)) == (4, len(CONTENT))


def test_one_reader_at_a_time_waits_for_a_store_that_is_away(monkeypatch):
    storage = BucketStorage(endpoint_url="http://127.0.0.1", bucket_name="faces", access_key="made", secret_key="up")

    def answer(_, name):
        if name == "while away":
            raise ConnectTimeoutError(endpoint_url=storage.endpoint_url)
        return storage.size("another") if name == "with another meanwhile" else 7

    monkeypatch.setattr(S3Storage, "size", answer)
    with pytest.raises(ConnectTimeoutError):
        storage.size("while away")
    with pytest.raises(EndpointConnectionError):
        storage.size("with another meanwhile")
    assert (storage.size("back"), storage.size("with another meanwhile")) == (7, 7)
