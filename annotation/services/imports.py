"""Importing an uploaded table: all of it, or nothing."""

from typing import Any

import pandas as pd
from django.db.models import Model

from annotation.models import Clip, Coder, Judgement, Round, Study, Upload
from annotation.services.clips import clips_store
from annotation.services.judgements import coders_store, judgements_store
from annotation.services.studies import scheme_of
from annotation.services.uploads import consuming
from annotation.tables import read_clips, read_coders, read_judgements
from foundation.errors import InputError
from foundation.files import Source
from foundation.jobs import Progress
from foundation.storage import stored_source
from foundation.words import counted

STORED_AS: dict[str, tuple[type[Model], str]] = {
    "clip": (Clip, "name"),
    "condition": (Clip, "condition"),
    "subject": (Clip, "subject"),
    "coder": (Coder, "name"),
    "round": (Round, "name"),
    "timing_flags": (Judgement, "timing_flags"),
}


def table_import(upload: Upload, progress: Progress) -> str:
    source = stored_source(upload.file, upload.name)
    options = {name: upload.options.get(name) for name in ("mapping", "repeats")}
    importer = {"clips": _import_clips, "judgements": _import_judgements, "coders": _import_coders}[upload.kind]
    progress(0.1)
    with consuming(upload):
        table, done = importer(upload.study, source, options)
    left_out = [f"Left out {counted(rows, 'row')}: {why}." for why, rows in table.attrs["left_out"].items() if rows]
    return "\n".join([f"{upload.name}: {done}.", *left_out, *table.attrs["warnings"]])


def _import_clips(study: Study, source: Source, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    table = read_clips(source, labels=study.all_labels, clips=_clip_names(study), **options)
    _check_lengths(table, source)
    new = clips_store(study, table)
    if not study.clips.exclude(emotion="").exists():
        table.attrs["warnings"].append(
            "No clip has an intended label, so the coders' consensus is the reference. "
            "To give them, add a column “emotion”."
        )
    return table, _changes(new, len(table) - new, "clip")


def _import_judgements(study: Study, source: Source, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    scales = {scale.name: (scale.low, scale.high) for scale in scheme_of(study).scales}
    known = _clip_names(study)
    # Once a study has clips, an unknown name is more likely a slip than a new clip.
    table = read_judgements(source, labels=study.all_labels, scales=scales, clips=known or None, **options)
    _check_lengths(table, source)
    if not known:
        clips_store(study, table[["clip"]].drop_duplicates())
    judgements_store(study, table, file=source.name)
    coders, clips = counted(table["coder"].nunique(), "coder"), counted(table["clip"].nunique(), "clip")
    return table, f"imported {counted(len(table), 'judgement')} of {clips} by {coders}"


def _import_coders(study: Study, source: Source, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    table = read_coders(source, **options)
    _check_lengths(table, source)
    new = coders_store(study, table)
    return table, _changes(new, len(table) - new, "coder")


def _changes(added: int, updated: int, noun: str) -> str:
    counts = {"added": added, "updated": updated}
    return " and ".join(f"{verb} {counted(count, noun)}" for verb, count in counts.items() if count)


def _clip_names(study: Study) -> list[str]:
    return list(study.clips.values_list("name", flat=True))


def _check_lengths(table: pd.DataFrame, source: Source) -> None:
    for column in STORED_AS.keys() & set(table.columns):
        model, field = STORED_AS[column]
        limit = getattr(model._meta.get_field(field), "max_length", 0)
        distinct = table[column].drop_duplicates()
        too_long = distinct.index[distinct.str.len() > limit]
        if len(too_long):
            message = f"This is longer than {limit} characters. Shorten it."
            raise InputError(message, file=source.name, row=too_long[0], column=column)
