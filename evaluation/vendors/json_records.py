"""Any other JSON that is a list of records, read as a table. Nested keys are joined: `scores.happy`."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from evaluation.vendors import generic
from evaluation.vendors.base import Answers, Format, Frames, Upload
from evaluation.vendors.json_faces import spread
from foundation.errors import InputError
from foundation.tables import read_table

MAX_KEYS = 200


def _read(upload: Upload) -> Iterator[Frames | Answers]:
    file = str(upload.source.name)
    records = spread(upload.documents)
    if not all(isinstance(record, dict) for record in records):
        raise InputError("This JSON is in no known format, nor a list of records. Save it as a table.", file=file)
    rows = [dict(_cells(record)) for record in records]
    if not 0 < len(set().union(*rows)) <= MAX_KEYS:
        message = f"This JSON is in no known format, and has no keys or more than {MAX_KEYS}. Save it as a table."
        raise InputError(message, file=file)
    table = read_table(pd.DataFrame(rows, dtype=object))
    table.file = file
    return generic.read_table(upload, table)


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key[:MAX_KEYS]}.")
        else:
            yield prefix + key, "" if value is None else str(value)


FORMAT = Format("JSON records", frozenset(), lambda upload: True, _read, is_json=True)
