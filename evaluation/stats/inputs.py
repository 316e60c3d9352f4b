"""What an evaluation is given: four tables and its settings."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
import pandas as pd

from evaluation.stats.pooling import POOLINGS, UNDETERMINED
from foundation.errors import InputError

OTHER_ANSWERS = ("mapped", "raw")
METHODS = ("default", "published")
REFERENCES = ("automatic", "intended", "majority", "weighted", "dawid-skene")


@dataclass(frozen=True, eq=False)
class Inputs:
    """Clean tables, each optional, in any row order. A missing value is NA.

    clips: `clip`; optionally `emotion` (the intended label), `condition` and `subject`.
    judgements: `clip`, `coder`, `label`; optionally a numeric column for each rating scale, such as `confidence`.
    coders: `coder`, then attributes.
    outputs: `classifier`, `clip`, `label`; optionally `confidence`, and `pooling` (NA holds under every pooling),
        and `lacks`, which names the scored labels that the classifier cannot give.
    words: `word`, `label` and optionally `match`, for the judgements' `other_text`. None is the shipped list.
    """

    clips: pd.DataFrame | None = None
    judgements: pd.DataFrame | None = None
    coders: pd.DataFrame | None = None
    outputs: pd.DataFrame | None = None
    words: pd.DataFrame | None = None

    def fingerprint(self) -> str:
        """A SHA-256 of the tables' values. Row order, column order, storage types and empty columns do not count."""
        digest = hashlib.sha256()
        for field in fields(self):
            table = getattr(self, field.name)
            if table is None:
                continue
            columns = {name: _comparable(table[name]) for name in sorted(table) if table[name].count()}
            if columns:
                rows = pd.util.hash_pandas_object(pd.DataFrame(columns), index=False)
                digest.update(json.dumps([field.name, len(rows), *columns]).encode())
                digest.update(np.sort(rows.to_numpy()).tobytes())
        return digest.hexdigest()


def _comparable(column: pd.Series) -> pd.Series:
    return column.astype("float64" if pd.api.types.is_numeric_dtype(column) else "str").reset_index(drop=True)


def _texts(values: Any) -> tuple[str, ...]:
    """One value or several, in one fixed order."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return tuple(sorted({str(value) for value in (values if several else [values])}))


@dataclass(frozen=True)
class Settings:
    """The choices behind a report. Lists are accepted for the tuples; a bad value raises `InputError`.

    labels: the scheme's labels in display order. The escape label is dropped, which leaves the scored labels.
    escape: the "no/other emotion" label, or None if the scheme has none.
    method: one of `METHODS`.
    seed: for everything that is resampled.
    reference: one of `REFERENCES`. `automatic` is `intended` if any clip has a scored intended label, else `majority`.
    quorum: the fewest votes with which a label can be the majority label.
    pooling: one of `POOLINGS`; picks among the rows of `outputs` that were pooled from frames.
    scales: the columns of `judgements` that are rating scales.
    where: pairs of a clip column and the values to keep, or a mapping of them.
    rounds: the rounds to keep; none means all. Only the clips that were judged in them stay.
    other_answers: `mapped` counts an escape answer as the label that its free text means; `raw` leaves it.
    """

    labels: tuple[str, ...]
    escape: str | None = "other"
    method: str = "default"
    seed: int = 0
    reference: str = "automatic"
    quorum: int = 1
    pooling: str = "odds"
    scales: tuple[str, ...] = ()
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()
    rounds: tuple[str, ...] = ()
    other_answers: str = "mapped"

    def __post_init__(self) -> None:
        scored = (label for label in dict.fromkeys(self.labels) if label not in (self.escape, UNDETERMINED))
        object.__setattr__(self, "labels", tuple(scored))
        object.__setattr__(self, "scales", tuple(self.scales))
        where = tuple(sorted((str(column), _texts(values)) for column, values in dict(self.where).items()))
        object.__setattr__(self, "where", where)
        object.__setattr__(self, "rounds", _texts(self.rounds))
        if self.other_answers not in OTHER_ANSWERS:
            raise InputError(f"Other answers can be {' or '.join(OTHER_ANSWERS)}, not “{self.other_answers}”.")
        for name, choices in (("method", METHODS), ("reference", REFERENCES), ("pooling", POOLINGS)):
            if getattr(self, name) not in choices:
                raise InputError(f"There is no {name} “{getattr(self, name)}”. Choose one of: {', '.join(choices)}.")
        for name, least in (("seed", 0), ("quorum", 1)):
            number = getattr(self, name)
            if not isinstance(number, int | np.integer) or number < least:
                raise InputError(f"The {name} must be a whole number, {least} or more.")
            object.__setattr__(self, name, int(number))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))
