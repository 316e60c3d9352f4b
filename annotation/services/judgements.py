"""Storing judgements and coders that were gathered elsewhere."""

import pandas as pd
from django.db import transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Coder, Judgement, LogEntry, Round, Study
from annotation.services.clips import Stored, merged_json
from annotation.services.log import log
from annotation.services.studies import column_order_extend, study_touch
from foundation.bulk import insert_frame, read_frame, update_frame
from foundation.errors import PROBLEMS_SHOWN, InputError, Problem
from foundation.models import User
from foundation.words import counted


class AlreadyImportedError(InputError):
    """Every row is in the study already."""


def judgements_store(study: Study, table: pd.DataFrame, *, file: str, by: User | None = None) -> list[str]:
    """Add the clean table's judgements of known clips, in the rounds that it names or one named after the file.

    Returns warnings about those that will not count.
    """
    scales = [scale["name"] for scale in study.scales if scale["name"] in table]
    names_rounds = "round" in table
    fallback = file.rpartition("/")[2][:200]
    round_names = table["round"].fillna(fallback) if names_rounds else pd.Series(fallback, index=table.index)
    rows = table.drop(columns=scales).assign(
        clip_id=table["clip"].map(dict(study.clips.values_list("name", "id"))),
        coder_id=_coder_ids(study, table["coder"], file),
        round_id=round_names.map({name: _imported_round(study, name, file).pk for name in round_names.unique()}),
        ratings=table[scales].to_json(orient="records", lines=True, double_precision=15).splitlines()
        if scales
        else "{}",
    )
    _refuse_repeats(study, rows, ["coder_id", "clip_id", *["round_id"] * names_rounds], file)
    rows, warnings = _apply_exclusions(study, rows, by) if "excluded" in rows else (rows, [])
    # In the order of the unique index, the database appends to it rather than seeking in it. Dated rows keep theirs.
    insert_frame(Judgement, rows if "created_at" in rows else rows.sort_values(["coder_id", "clip_id"]))
    _recount(study)
    if "surplus" in rows and (surplus := int(rows["surplus"].sum())):
        warnings.append(f"Kept as surplus, and not counted: {counted(surplus, 'judgement')}.")
    return warnings


def _apply_exclusions(study: Study, rows: pd.DataFrame, by: User | None) -> tuple[pd.DataFrame, list[str]]:
    """Exclude the marked coders. One whose earlier judgements count stays, and only their marked rows go."""
    coders = study.coders.filter(pk__in=rows.loc[rows["excluded"], "coder_id"].unique().tolist())
    counting = list(coders.filter(answered__gt=0, excluded_at=None).values_list("id", flat=True))
    newly = coders.filter(answered=0, excluded_at=None).update(excluded_at=timezone.now())
    if newly:
        log(study, by, LogEntry.Action.EXCLUDED, counted(newly, "imported coder"), reason="Marked so in their table")
    dropped = rows["coder_id"].isin(counting)
    warnings = [f"Excluded {counted(newly, 'coder')}, as the file says."] if newly else []
    if counting:
        warnings.append(f"Left out {counted(int(dropped.sum()), 'row')}: excluded.")
    return rows[~dropped], warnings


def coders_store(study: Study, table: pd.DataFrame) -> int:
    """Give coders the clean table's attributes, and count those who are new."""
    known = {name.casefold(): (pk, old) for name, pk, old in study.coders.values_list("name", "id", "attributes")}
    earlier: list[Stored] = [known.get(name.casefold(), (None, {})) for name in table["coder"]]
    attributes = table.drop(columns=["coder", "simulated"], errors="ignore")
    column_order_extend(study, "coders", attributes.columns)
    rows = pd.DataFrame(
        {
            "id": pd.array([pk for pk, _ in earlier], dtype="Int64"),
            "attributes": merged_json((old for _, old in earlier), attributes),
        },
        index=table.index,
    )
    is_new = rows["id"].isna()
    insert_frame(Coder, rows[is_new].assign(name=table["coder"][is_new]), study_id=study.pk)
    update_frame(Coder, rows[~is_new])
    return int(is_new.sum())


@transaction.atomic
def import_delete(round_: Round, *, by: User) -> None:
    """Take back an import. Its coders stay only if they have other judgements or attributes."""
    study = round_.study
    study_touch(study)
    if round_.state != Round.State.IMPORTED:
        raise InputError("Only imported judgements can be removed here.")
    # Not by its name, which is a file's and may be a coder's.
    log(study, by, LogEntry.Action.DELETED, f"An import of {counted(round_.judgements.count(), 'judgement')}")
    round_.delete()
    _recount(study)
    study.coders.filter(round=None, answered=0, attributes={}).delete()


def _coder_ids(study: Study, names: pd.Series, file: str) -> pd.Series:
    spellings = names.drop_duplicates()
    joined = {name.casefold() for name in study.coders.exclude(round=None).values_list("name", flat=True)}
    for row, name in zip(spellings.index, spellings, strict=True):
        if name.casefold() in joined:
            message = f"“{name}” is a coder of one of this study's own rounds. Remove their rows, or rename them."
            raise InputError(message, file=file, row=row, column="coder")
    coders_store(study, spellings.to_frame("coder"))
    ids = {name.casefold(): pk for name, pk in study.coders.values_list("name", "id")}
    return names.map({name: ids[name.casefold()] for name in spellings})


def _imported_round(study: Study, name: str, file: str) -> Round:
    round_, _ = study.rounds.get_or_create(name=name, defaults={"state": Round.State.IMPORTED})
    if round_.state != Round.State.IMPORTED:
        raise InputError(f"“{name}” is a round that ran here. Give these judgements another round.", file=file)
    return round_


def _refuse_repeats(study: Study, rows: pd.DataFrame, key: list[str], file: str) -> None:
    """The same file sent twice must not count twice, under whatever name."""
    stored = read_frame(Judgement.objects.filter(coder__study=study, coder__round=None).values_list(*key), key)
    repeats = (
        rows[pd.MultiIndex.from_frame(rows[key]).isin(pd.MultiIndex.from_frame(stored))] if len(stored) else rows[:0]
    )
    if len(repeats) == len(rows):
        raise AlreadyImportedError(
            "The study already has a judgement by each of these coders for each of these clips.", file=file
        )
    if len(repeats):
        advice = "Remove the row or, for a second judgement, name a new round in a “round” column."
        shown = repeats[:PROBLEMS_SHOWN]
        problems = [
            Problem(f"“{coder}” has already judged “{clip}”. {advice}", file, row)
            for row, coder, clip in zip(shown.index, shown["coder"], shown["clip"], strict=True)
        ]
        raise InputError.of(problems, len(repeats))


def _recount(study: Study) -> None:
    counts = Judgement.objects.filter(coder=OuterRef("pk")).values("coder").annotate(count=Count("*")).values("count")
    study.coders.filter(round=None).update(answered=Coalesce(Subquery(counts), 0))
