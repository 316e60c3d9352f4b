"""Loads an unknown table's cells, with those that are more than plain numbers and labels, such as 85% or 00:01.5."""

import math
import re

import numpy as np

from annotation.names import clip_stem
from annotation.tables.cleaning import FALSE
from evaluation.vendors.base import Upload
from evaluation.vendors.exports import clock_seconds
from evaluation.vendors.generic_clips import refuse_hidden_clips, require_no_suspects, suspect_columns, unread_columns
from evaluation.vendors.generic_columns import TEXT_ROLES, Layout, holds_numbers
from evaluation.vendors.labels import LabelMap
from evaluation.vendors.presets import preset_of
from evaluation.vendors.repeats import group_codes
from foundation.errors import InputError
from foundation.tables import MISSING, Cells, Problems, Table, Text, column_key, quoted

NO_SCORE = MISSING | {"FIND_FAILED", "FIT_FAILED", "None"}
_PERCENT = re.compile(r"(\d{1,9}(?:[.,]\d+)?)\s*%")
_ZERO = re.compile(r"0[.,]0+")


def load_cells(upload: Upload, table: Table, layout: Layout) -> tuple[Cells, str | None]:
    """The layout's columns, and the scale as far as the file, the user or the preset states it."""
    found, preset = layout.found, preset_of(upload.options.preset)
    scores = list(layout.scores) or [column for role, column in found.items() if role == "confidence"]
    in_percent = any("%\n" in "\n".join([*table.sample_of(column), ""]) for column in scores)
    parsers = dict.fromkeys(scores if in_percent else (), _percentages)
    if "time_s" in found and not holds_numbers(table, found["time_s"]):
        parsers[found["time_s"]] = _seconds
    text = [*(column for role, column in found.items() if role in TEXT_ROLES), *parsers]
    numbers = [column for column in (*found.values(), *layout.scores) if column not in text]
    suspects = suspect_columns(upload, table, layout)
    unread = unread_columns(table, layout) if upload.members else []
    words = [column for column in unread if not holds_numbers(table, column)]
    cells = table.load([*text, *suspects, *words], [*numbers, *(c for c in unread if c not in words)], NO_SCORE)
    if upload.members:
        require_no_suspects(upload, table, layout, cells)
    if "pooling" in found:  # our own outputs table has a row for each pooling
        cells = cells.take(cells.text[found["pooling"]].each(lambda name: name == "odds" or name in MISSING))
    if "label" in found and preset.names:
        labels = cells.text[found["label"]] = cells.text[found["label"]].map(preset.name)
        cells = cells.take(labels.each(lambda name: column_key(name) not in preset.not_scores))
    if not len(cells.rows):
        raise InputError("There are no rows below the header.", file=table.file, row=table.header_row)
    for column in suspects:
        refuse_hidden_clips(upload, table, layout, column, cells)
        del cells.text[column]

    problems = Problems(table.file)
    for column, parse in parsers.items():
        cells.numbers[column] = parse(cells.text.pop(column), cells.rows, column, problems)
    for role in found.keys() & {"classifier", "clip"}:
        problems.add(cells.rows, cells.text[found[role]].is_empty(), found[role], f"The {role} is missing. Fill it in.")
    problems.raise_any()
    if "clip_suffix" in found:
        cells.text[found["clip"]] = _suffixed(cells.text[found["clip"]], cells.text[found["clip_suffix"]])
    return cells, "percent" if in_percent else upload.options.scale or preset.scale


def _suffixed(clips: Text, suffixes: Text) -> Text:
    codes = group_codes([clips, suffixes])
    firsts = np.unique(codes, return_index=True)[1].tolist()
    return Text.tidied(
        codes, [f"{clip_stem(clips[at])}_{suffixes[at]}" if suffixes[at] else clips[at] for at in firsts]
    )


def _percentages(cells: Text, rows: np.ndarray, column: str, problems: Problems) -> np.ndarray:
    def value(cell: str) -> float:
        return float(match[1].replace(",", ".")) if (match := _PERCENT.fullmatch(cell)) else math.nan

    values = cells.each(value, float)
    wrong = np.isnan(values) & ~cells.each(NO_SCORE.__contains__)
    problems.add(rows, wrong, column, lambda at: f"{quoted(cells[at])} is not a percentage like the others, as in 85%.")
    return values


def _seconds(cells: Text, rows: np.ndarray, column: str, problems: Problems) -> np.ndarray:
    values = cells.each(clock_seconds, float)
    wrong = np.isnan(values) & ~cells.each(MISSING.__contains__)
    problems.add(rows, wrong, column, lambda at: f"{quoted(cells[at])} is not a time. Write seconds, or mm:ss.")
    return values


def says_no_face(flags: Text) -> np.ndarray:
    return flags.each(lambda flag: flag.lower() in FALSE or bool(_ZERO.fullmatch(flag)))


def refuse_sentences(labels: Text, rows: np.ndarray, column: str, file: str, label_map: LabelMap) -> None:
    """An answer such as “looks happy” would count as wrong, and picking out the word would misread “not happy”."""

    def is_sentence(answer: str) -> bool:
        return not label_map.is_emotion(answer) and any(map(label_map.label, re.findall(r"[^\W\d_]+", answer)))

    advice = "has more in it than a label. Keep only the label, or say what it means (`--map` on the command line)."
    problems = Problems(file)
    problems.add(rows, labels.each(is_sentence), column, lambda at: f"{quoted(labels[at])} {advice}")
    problems.raise_any()
