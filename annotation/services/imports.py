"""Importing an uploaded table: all of it, or nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import Model

from annotation.mapper.memory import mapping_recall, mapping_remember
from annotation.mapper.questions import question_about, roles_of, shown_texts, table_of
from annotation.models import Clip, Coder, ColumnMapping, Judgement, Round, Study, Upload
from annotation.services.clips import clips_complete, clips_store
from annotation.services.judgements import AlreadyImportedError, coders_store, judgements_store
from annotation.services.studies import scheme_of
from annotation.services.uploads import consuming
from annotation.tables import read_clips, read_coders, read_judgements, split_clips
from foundation.errors import InputError
from foundation.files import Source
from foundation.jobs import Progress, job_conclude
from foundation.storage import stored_source
from foundation.tables import UnclearColumnsError
from foundation.words import counted

STORED_AS: dict[str, tuple[type[Model], str]] = {
    "clip": (Clip, "name"),
    "condition": (Clip, "condition"),
    "subject": (Clip, "subject"),
    "coder": (Coder, "name"),
    "round": (Round, "name"),
    "timing_flags": (Judgement, "timing_flags"),
}


REMEMBERED = ("mapping", "wide", "spellings")


def table_import(upload: Upload, progress: Progress) -> str:
    """A table that is refused keeps waiting, with what the mapper needs to ask about it."""
    source = stored_source(upload.file, upload.name)
    head = table_of(upload, source)
    is_told = any(upload.options.get(name) for name in REMEMBERED)
    earlier = None if is_told else mapping_recall(upload.study, upload.user, upload.kind, head.columns)
    options = upload.options | (_applicable(earlier, upload) if earlier else {})
    progress(0.1)
    try:
        if options.get("ask"):
            raise InputError("This table waits for you to choose its columns.", file=upload.name)
        with _consuming_table(upload, source, options) as table:
            _note_simulated(upload.study, table)
            done = IMPORTERS[upload.kind](upload, table)
            if options.get("confirmed"):
                choices = {name: options.get(name) for name in REMEMBERED}
                mapping_remember(upload.study, upload.user, upload.kind, head.columns, choices)
            outcome = _outcome(upload, table, done, remembered=earlier is not None)
            job_conclude(upload.job_id, outcome)
    except AlreadyImportedError:
        raise
    except InputError as error:
        question = question_about(upload, head, earlier.choices if earlier else options)
        question["is_faulty"] = not (options.get("ask") or isinstance(error, UnclearColumnsError))
        Upload.objects.filter(pk=upload.pk).update(question=question)
        raise
    return outcome


@contextmanager
def _consuming_table(upload: Upload, source: Source, options: dict[str, Any]) -> Iterator[pd.DataFrame]:
    """The importing transaction, with the table as it reads against the study that is held.

    On SQLite every coder waits for that transaction, so the file is read before it, and again if the study changed.
    """
    arguments = partial(_reader_arguments, upload, options)
    early = arguments() if connection.vendor == "sqlite" else None
    table = None if early is None else _read(upload, source, early)
    with consuming(upload):
        held = arguments()
        yield table if table is not None and held == early else _read(upload, source, held)


def _read(upload: Upload, source: Source, arguments: dict[str, Any]) -> pd.DataFrame:
    table = READERS[upload.kind](source, **arguments)
    _check_lengths(table, source)
    return table


def _outcome(upload: Upload, table: pd.DataFrame, done: str, *, remembered: bool) -> str:
    how = ", read as you chose for an earlier table with these columns" if remembered else ""
    left_out = [f"Left out {counted(rows, 'row')}: {why}." for why, rows in table.attrs["left_out"].items() if rows]
    return "\n".join([f"{upload.name}: {done}{how}.", *left_out, *table.attrs["warnings"]])


def _applicable(earlier: ColumnMapping, upload: Upload) -> dict[str, Any]:
    """In another study the scales may differ, and a code such as 3 may mean another label."""
    roles = roles_of(upload)
    mapping = {role: column for role, column in (earlier.choices["mapping"] or {}).items() if role in roles}
    return earlier.choices | {"mapping": mapping} | ({} if earlier.study_id == upload.study_id else {"spellings": None})


def _reader_arguments(upload: Upload, options: dict[str, Any]) -> dict[str, Any]:
    """All that the table depends on, beside the file."""
    study, arguments = upload.study, {name: options.get(name) for name in ("mapping", "repeats")}
    if upload.kind == Upload.Kind.CODERS:
        return arguments
    # Once a study has clips, a judgement's unknown name is more likely a slip than a new clip.
    known = list(study.clips.values_list("name", flat=True)) or None
    spellings = shown_texts(study) | (options.get("spellings") or {})
    arguments |= {"labels": study.all_labels, "spellings": spellings, "clips": known}
    if upload.kind == Upload.Kind.CLIPS:
        return arguments
    return arguments | {
        "wide": options.get("wide"),
        "scales": {scale.name: (scale.low, scale.high) for scale in scheme_of(study).scales},
        "new_clips": bool(options.get("new_clips")),
        "clip_columns": True,
        "whole": True,
    }


def _import_clips(upload: Upload, table: pd.DataFrame) -> str:
    study = upload.study
    new = clips_store(study, table)
    if not study.clips.exclude(emotion="").exists():
        table.attrs["warnings"].append(
            "No clip has an intended label, so the coders' consensus is the reference. "
            "To give them, add a column “emotion”."
        )
    return _changes(new, len(table) - new, "clip")


def _import_judgements(upload: Upload, table: pd.DataFrame) -> str:
    study = upload.study
    clips_implied, judgements = split_clips(table)
    table.attrs["warnings"] += clips_complete(study, clips_implied)
    table.attrs["warnings"] += judgements_store(study, judgements, file=upload.name, by=upload.user)
    coders, clips = counted(table["coder"].nunique(), "coder"), counted(table["clip"].nunique(), "clip")
    return f"imported {counted(len(table), 'judgement')} of {clips} by {coders}"


def _import_coders(upload: Upload, table: pd.DataFrame) -> str:
    new = coders_store(upload.study, table)
    return _changes(new, len(table) - new, "coder")


READERS: dict[str, Callable[..., pd.DataFrame]] = {
    "clips": read_clips,
    "judgements": read_judgements,
    "coders": read_coders,
}
IMPORTERS = {"clips": _import_clips, "judgements": _import_judgements, "coders": _import_coders}


def _note_simulated(study: Study, table: pd.DataFrame) -> None:
    """A simulated study's download stays labelled as such in the study that it fills."""
    if study.simulated or "simulated" not in table or not table["simulated"].isin([True, "TRUE"]).all():
        return
    if study.clips.exists() or study.coders.exists():
        table.attrs["warnings"].append("These rows are marked as simulated, but this study is not.")
    else:
        Study.objects.filter(pk=study.pk).update(simulated=True)
        table.attrs["warnings"].append("These rows are marked as simulated, and so now is this study.")


def _changes(added: int, updated: int, noun: str) -> str:
    counts = {"added": added, "updated": updated}
    return " and ".join(f"{verb} {counted(count, noun)}" for verb, count in counts.items() if count)


def _check_lengths(table: pd.DataFrame, source: Source) -> None:
    for column in STORED_AS.keys() & set(table.columns):
        model, field = STORED_AS[column]
        limit = getattr(model._meta.get_field(field), "max_length", 0)
        distinct = table[column].drop_duplicates()
        too_long = distinct.index[distinct.str.len() > limit]
        if len(too_long):
            message = f"This is longer than {limit} characters. Shorten it."
            raise InputError(message, file=source.name, row=too_long[0], column=column)
