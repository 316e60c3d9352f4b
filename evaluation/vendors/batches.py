"""Reads a run of small, like files as one table, with their format's own reader.

The result stands only where it is what the files would say one by one. At any fault or doubt they are read so.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from evaluation.vendors.base import Answers, Format, Frames, Upload
from evaluation.vendors.registry import recognise
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables.delimited import BLOCK_BYTES
from foundation.tables.joined import JoinedTable, NotAlikeError

BATCH_BYTES = 8_000_000
FEWEST_FILES = 4


@dataclass
class Batch:
    uploads: list[Upload]
    table: JoinedTable | None = None

    def read(self) -> tuple[Format, list[Frames]] | None:
        """None where the files must be read one by one."""
        if self.table is None or len(self.uploads) < FEWEST_FILES:
            return None
        form, joined = recognise(self.uploads[0]), replace(self.uploads[0], members=self.uploads)
        joined.tables = [self.table]
        with suppress(InputError):
            readings = [self._by_file(self.table, reading) for reading in form.read(joined)]
            if len({file for frames in readings for file in frames.files}) == len(self.uploads):
                return form, readings
        return None

    def _by_file(self, table: JoinedTable, reading: Frames | Answers) -> Frames:
        files, file_of_clip = table.files_of(reading.rows), np.zeros(len(reading.clips.values), int)
        file_of_clip[reading.clips.codes] = files
        if isinstance(reading, Answers) or (file_of_clip[reading.clips.codes] != files).any():
            raise NotAlikeError
        names = [str(self.uploads[at].source.name) for at in file_of_clip.tolist()]
        return replace(reading, rows=table.own_rows(reading.rows), files=names)

    def takes(self, upload: Upload, data: bytes) -> bool:
        if self.table is None or self.table.size > BATCH_BYTES:
            return False
        folders = {each.classifier_name(names_clips=False) for each in (self.uploads[0], upload)}
        return len(folders) == 1 and self.table.add(data)


def batches(uploads: Iterable[Upload]) -> Iterator[Batch]:
    """All the uploads, in their order."""
    batch = Batch([])
    for upload in uploads:
        data = _hold(upload)
        if data and batch.takes(upload, data):
            batch.uploads.append(upload)
            continue
        yield batch
        batch = Batch([upload])
        with suppress(InputError):  # reading it says what is wrong
            if data and recognise(upload).reads_parts:
                batch.table = JoinedTable.starting_with(upload.tables[0], data)
    yield batch


def _hold(upload: Upload) -> bytes:
    """A small file's content, which then stays in memory, since readers open it several times."""
    if isinstance(upload.source, Source):
        with suppress(InputError), upload.source.open() as stream:
            if len(data := stream.read(BLOCK_BYTES)) < BLOCK_BYTES:
                upload.source = Source.from_bytes(upload.source.name, data)
                return data
    return b""
