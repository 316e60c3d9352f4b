"""Narrows the tables to some clips and rounds, so that coders and classifiers are still scored on the same clips."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.stats.findings import Findings, typed_table
from evaluation.stats.inputs import Inputs, Settings
from foundation.errors import InputError
from foundation.words import counted

VALUES_TABLE = "private_column_values"
MOST_VALUES_LISTED = 100
ADVICE = "Change or remove the filter."


class NothingFitsError(InputError):
    """The data are sound, but a filter leaves none of them."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} {ADVICE}")


def narrow(inputs: Inputs, settings: Settings, findings: Findings) -> Inputs:
    """Within a filter any value will do; a clip must pass every filter. A filter that fits nothing is refused."""
    findings.tables[VALUES_TABLE] = _column_values(inputs.clips)
    if settings.where or settings.rounds:
        inputs = _filtered(inputs, settings, findings)
    return replace(inputs, judgements=_once_each(inputs.judgements, findings))


def describe(settings: Settings) -> str:
    """The filters as a phrase, such as `subject is s1 or s2, and round is Pilot`. Empty without any."""
    filters = [*settings.where, *([("round", settings.rounds)] if settings.rounds else [])]
    return ", and ".join(f"{column} is {' or '.join(values)}" for column, values in filters)


def _filtered(inputs: Inputs, settings: Settings, findings: Findings) -> Inputs:
    kept = None
    if settings.where:
        if inputs.clips is None:
            raise NothingFitsError("Filtering by a clip column needs a clip table.")
        passed = [_among(inputs.clips, column, values, "clip") for column, values in settings.where]
        kept = inputs.clips["clip"][np.all(passed, axis=0)]
    judgements = _of_clips(inputs.judgements, kept)
    if settings.rounds:
        if inputs.judgements is None or "round" not in inputs.judgements:
            raise NothingFitsError("Filtering by round needs judgements with a “round” column.")
        judgements = _of_clips(
            inputs.judgements[_among(inputs.judgements, "round", settings.rounds, "judgement")], kept
        )
        kept = None if judgements is None else judgements["clip"].drop_duplicates()
    if kept is None or kept.empty:
        raise NothingFitsError(f"There is no clip where {describe(settings)}.")
    shared = " Classifiers too are scored only on the clips that were judged there." if settings.rounds else ""
    findings.notes.append(f"Filtered to the {counted(len(kept), 'clip')} where {describe(settings)}.{shared}")
    return replace(
        inputs, clips=_of_clips(inputs.clips, kept), judgements=judgements, outputs=_of_clips(inputs.outputs, kept)
    )


def _of_clips(table: pd.DataFrame | None, clips: pd.Series | None) -> pd.DataFrame | None:
    return table if table is None or clips is None or table.empty else table[table["clip"].isin(clips)]


def _among(table: pd.DataFrame, name: str, wanted: Sequence[str], noun: str) -> np.ndarray:
    columns = _spelled(name, [str(column) for column in table])
    if not columns:
        raise NothingFitsError(f"There is no {noun} column “{name}”. Choose one of: {', '.join(map(str, table))}.")
    rows, distinct = pd.factorize(table[columns[0]])
    values = [f"{value:g}" if isinstance(value, float) else str(value) for value in distinct.tolist()]
    chosen: set[str] = set()
    for value in wanted:
        if not (found := _spelled(value, values)):
            known = ", ".join(sorted(values, key=_natural)[:20]) + (", …" if len(values) > 20 else "")
            raise NothingFitsError(
                f"No {noun} has the {name} “{value}”. " + (f"There are: {known}." if known else "None has any.")
            )
        chosen.update(found)
    return np.isin(rows, [code for code, value in enumerate(values) if value in chosen])


def _spelled(typed: str, names: list[str]) -> list[str]:
    """The name as typed or, failing that, in any letter case."""
    return [typed] if typed in names else [name for name in names if name.casefold() == typed.casefold()]


def _natural(name: str) -> tuple[list[str], str]:
    """Sorts `Round 2` before `round 10`."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())], name


def _once_each(judgements: pd.DataFrame | None, findings: Findings) -> pd.DataFrame | None:
    """A coder who judged a clip in two rounds would vote twice, and agree with themselves."""
    if judgements is None or "round" not in judgements:
        return judgements
    rounds, names = pd.factorize(judgements["round"].astype("str").fillna(""))
    if len(names) < 2:
        return judgements
    place = pd.Series(pd.Index(sorted(names, key=_natural)).get_indexer(names)[rounds])
    pair = judgements.groupby(["clip", "coder"], sort=False, dropna=False).ngroup().to_numpy()
    first = (place == place.groupby(pair).transform("min")).to_numpy()
    what = "Judgements left out because the coder also judged the clip in a round whose name sorts earlier"
    findings.leave_out("judgements_repeated", np.count_nonzero(~first), what)
    return judgements if first.all() else judgements[first]


def _column_values(clips: pd.DataFrame | None) -> pd.DataFrame:
    """What there is to filter by. A column with too many values to list has one row, without a value."""
    rows: list[tuple[str, str | None, int]] = []
    if clips is not None:
        for column in sorted(clips.columns.drop("clip", errors="ignore"), key=str):
            if pd.api.types.is_numeric_dtype(clips[column]):
                continue
            sizes = clips[column].astype("str").value_counts().to_dict()
            if len(sizes) > MOST_VALUES_LISTED:
                rows.append((column, None, sum(sizes.values())))
            else:
                rows += [(column, value, sizes[value]) for value in sorted(map(str, sizes), key=_natural)]
    return typed_table(rows, {"column": "str", "value": "str", "clips": "int64"})
