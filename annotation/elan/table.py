"""Reads a table with a row for each segment. The lists of column names are model-written."""

import re

import numpy as np
import pandas as pd

from annotation.elan.choices import Choices, SpanFile, choose_tier
from annotation.elan.headerless import headerless_cells, lacks_header
from annotation.elan.times import read_times
from annotation.names import clip_key
from annotation.segments.spans import Span
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import Problems, Table, column_key, column_names, find_columns, listed, quoted, read_table

STEMS = {"begin": "begin start onset from in", "end": "end stop offset to out finish", "duration": "duration length"}
# Endings of a time column's name, the preferred first, with the unit that each states.
ENDINGS = {"hh:mm:ss.ms hh:mm:ss.fff hh:mm:ss": None, "s sec secs seconds ss.msec": "seconds"} | {
    "ms msec millis milliseconds": "milliseconds",
    "_": None,
}


def _names(stems: str, endings: str) -> list[str]:
    return [f"{stem}_{word}_{ending}" for stem in stems.split() for word in ("", "time") for ending in endings.split()]


ROLES = {role: [" ".join(_names(stems, endings)) for endings in ENDINGS] for role, stems in STEMS.items()} | {
    "label": ["annotation value", "emotion", "text", "name"],
    "note": ["notes comment comments"],
    "tier": ["tier_name layer"],
    "recording": ["video"],
}
UNIT_OF = {
    column_key(name): unit for stems in STEMS.values() for ends, unit in ENDINGS.items() for name in _names(stems, ends)
}
_ELAN_TIME = re.compile(r"(begin time|end time|duration) - ", re.IGNORECASE)
_MEDIA_LINE = re.compile(r"-- offset: *-?[1-9]")
ASSUMED_SECONDS = (
    "Its times were read as seconds. If they are milliseconds, choose that unit, or name the columns “begin_ms” and "
    "“end_ms”. Otherwise shorten or remove it."
)


def table_spans(source: Source, choices: Choices) -> SpanFile:
    table = read_table(source, column_names(ROLES))
    if any(_MEDIA_LINE.search(cell) for row in table.preamble for cell in row):
        raise InputError(
            "Its first lines name a media offset, and do not say whether the times include it. Import the .eaf file, "
            "or export with the offset added and without those lines.",
            file=table.file,
        )
    cells, found = headerless_cells(table) if lacks_header(table) else _headed_cells(table)
    if cells.empty:
        raise InputError("There are no rows below the header.", file=table.file)
    cells, tier = _of_tier(_of_recording(cells, found, choices.video, table.file), found, choices.tier, table.file)
    problems, rows = Problems(table.file), cells.index.to_numpy()

    def times(role: str) -> np.ndarray:
        column, unit = found[role], _unit(found, role, choices.unit, table.file) or "seconds"
        return read_times(cells[column].tolist(), rows, column, unit, problems, comma_is_decimal=table.comma_is_decimal)

    begins = times("begin")
    ends = times("end") if "end" in found else (begins + times("duration")).round(9)
    problems.raise_any()
    labels, notes = (cells[found[role]].tolist() if role in found else [""] * len(rows) for role in ("label", "note"))
    spans = [Span(*each) for each in zip(begins.tolist(), ends.tolist(), labels, notes, rows.tolist(), strict=True)]
    assumed = not (_unit(found, "begin", choices.unit, table.file) or cells[found["begin"]].str.contains(":").all())
    return SpanFile(spans, tier, advice=ASSUMED_SECONDS if assumed else "")


def _headed_cells(table: Table) -> tuple[pd.DataFrame, dict[str, str]]:
    if any(map(_ELAN_TIME.match, table.columns)):  # its other columns are tiers, whatever they are called
        found = find_columns(table, {role: ROLES[role] for role in STEMS}, ["begin"])
    else:
        found = find_columns(table, ROLES, ["begin"])
    if "duration" not in found:
        find_columns(table, {"end": ROLES["end"]}, ["end"])
    return table.to_frame().fillna(""), found


def _unit(found: dict[str, str], role: str, chosen: str | None, file: str) -> str | None:
    """The unit that the column's name states, else the user, else the name of another column of times."""
    named = {own: UNIT_OF.get(column_key(found[own])) for own in ("begin", "end" if "end" in found else "duration")}
    if chosen and named[role] not in (None, chosen):
        message = f"Its name says {named[role]}, but {chosen} were chosen. Rename it, or leave the unit unstated."
        raise InputError(message, file=file, column=found[role])
    return named[role] or chosen or next(filter(None, named.values()), None)


def _of_recording(cells: pd.DataFrame, found: dict[str, str], video: str | None, file: str) -> pd.DataFrame:
    if "recording" not in found:
        return cells
    names = cells[found["recording"]]
    keys = names.map(clip_key)
    if keys[keys != ""].nunique() < 2:
        return cells
    if (keys == "").any():
        row = int(cells.index[keys == ""][0])
        raise InputError("The recording is missing. Fill it in.", file=file, row=row, column=found["recording"])
    if not (own := keys == clip_key(video or "")).any():
        message = f"Its rows belong to several recordings, {listed(names.unique().tolist())}. Keep only this one's."
        raise InputError(message, file=file, column=found["recording"])
    return cells[own]


def _of_tier(cells: pd.DataFrame, found: dict[str, str], wanted: str | None, file: str) -> tuple[pd.DataFrame, str]:
    """Tiers are named in a column or, under ELAN's own header, each has a column, which becomes the label's."""
    if "tier" in found:
        names = cells[found["tier"]].replace("", "(no tier)")
        tier = choose_tier({str(name): size for name, size in names.value_counts(sort=False).items()}, wanted, file)
        return cells[names == tier], tier
    tiers = [name for name in cells.columns if not _ELAN_TIME.match(name) and name not in ("File", "File Path")]
    if _ELAN_TIME.match(found["begin"]) and tiers:
        held = {name: (cells[name] != "") | (len(tiers) == 1) for name in tiers}
        tier = found["label"] = choose_tier({name: int(own.sum()) for name, own in held.items()}, wanted, file)
        return cells[held[tier]], tier
    if wanted:
        raise InputError(f"This table has no tiers, so {quoted(wanted)} cannot be chosen. Choose none.", file=file)
    return cells, ""
