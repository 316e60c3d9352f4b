"""Long tables in a zip, a column a part, so that any rows of 100,000 can be picked and read in milliseconds."""

import io
import json
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd

from evaluation.stats.arrays import Codes

BLOCK_ROWS = 1_000


def write_columns(archive: zipfile.ZipFile, name: str, table: pd.DataFrame) -> None:
    """Text is stored as codes beside its distinct values."""

    def write(part: str, content: bytes | str) -> None:
        archive.writestr(f"columns/{name}/{part}", content, zipfile.ZIP_DEFLATED, compresslevel=1)

    write("names", json.dumps({column: str(dtype) for column, dtype in table.dtypes.items()}))
    for place, (_, column) in enumerate(table.items()):
        if column.dtype == "str":
            codes, words = pd.factorize(column)
            write(f"{place}.json", json.dumps(words.tolist()))
            values = codes
        else:
            values = column.to_numpy()
        file = io.BytesIO()
        np.save(file, pd.to_numeric(values, downcast="integer") if values.dtype.kind == "i" else values)
        write(f"{place}.npy", file.getvalue())


class Columns:
    """A stored table. Each column is read when it is first asked for."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._folder = archive, f"columns/{name}"
        self._types: dict[str, str] = json.loads(self._read("names"))
        self._loaded: dict[str, pd.Series] = {}

    @property
    def names(self) -> list[str]:
        return list(self._types)

    def __getitem__(self, name: str) -> pd.Series:
        """Text comes as categories, which compare quickly."""
        if name not in self._loaded:
            place = self.names.index(name)
            values = np.load(io.BytesIO(self._read(f"{place}.npy")))
            if self._types[name] == "str":
                values = pd.Categorical.from_codes(
                    values, pd.Index(json.loads(self._read(f"{place}.json")), dtype="str")
                )
            self._loaded[name] = pd.Series(values)
        return self._loaded[name]

    def take(self, name: str, rows: Codes) -> pd.Series:
        return self[name].take(rows).astype(self._types[name])  # type: ignore[call-overload]

    def _read(self, part: str) -> bytes:
        return self._archive.read(f"{self._folder}/{part}")


class PagedTable:
    """Chosen rows of stored tables that lie side by side. Django's `Paginator` can slice it."""

    def __init__(self, rows: Codes, *tables: Columns) -> None:
        self._rows = rows
        self._home = {name: table for table in tables for name in table.names}

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: slice) -> pd.DataFrame:
        return pd.DataFrame({name: table.take(name, self._rows[rows]) for name, table in self._home.items()})

    def blocks(self) -> Iterator[pd.DataFrame]:
        """At least one, so that an empty table still has its columns."""
        for start in range(0, max(len(self), 1), BLOCK_ROWS):
            yield self[start : start + BLOCK_ROWS]
