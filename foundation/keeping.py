"""Files are stored first and their rows committed after, so that no row ever names a missing file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from foundation.outages import DATABASE_AWAY, outage_of
from foundation.storage import discard


@contextmanager
def kept_unless_failed() -> Iterator[Callable[[str], str]]:
    """Yields a function that notes a stored file, to be removed if the block fails.

    What runs after a commit in the block must be `robust`, or its failure would cost committed rows their files.
    """
    files: list[str] = []

    def keep(file: str) -> str:
        files.append(file)
        return file

    try:
        yield keep
    except Exception as error:
        if outage_of(error) is not DATABASE_AWAY:  # then the commit may have gone through, with only its reply lost
            discard(*files)
        raise
