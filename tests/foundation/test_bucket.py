import io
import random

from hypothesis import given
from hypothesis import strategies as st

from foundation.bucket import FIRST_WINDOW_BYTES, RangedFile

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
