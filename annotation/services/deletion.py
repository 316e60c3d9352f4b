"""Removing a study for good, without holding up the coders of others."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import CASCADE, QuerySet, Sum

from annotation.models import Clip, Round, Study
from annotation.services import traces
from annotation.services.studies import study_hold
from foundation.bulk import brief_transaction
from foundation.errors import InputError
from foundation.jobs import enqueue_later
from foundation.models import Job
from foundation.storage import discard_folder

BATCH_ROWS = 2_000
MOST_ROWS_AT_ONCE = 50_000  # a few seconds' work; more is left to a job
# Once in case of a crash, and once more for the files of a job that was running and was then killed.
PURGED_AGAIN_AFTER = (timedelta(minutes=2), timedelta(days=1))


def study_delete(study: Study, *, confirmed_name: str) -> None:
    """One transaction puts it out of everyone's reach. The rest is then certain to follow."""
    if confirmed_name.strip() != study.name:
        raise InputError(f"To delete this study, type its name: {study.name}")
    with transaction.atomic():
        study_hold(study)
        study.memberships.all().delete()
        study.rounds.filter(state=Round.State.OPEN).update(state=Round.State.CLOSED)
        Job.objects.filter(scope=study.scope).delete()
        purge_schedule(study.pk)
    discard_folder(study.scope)
    rows = study.clips.count() * (1 + study.classifiers.count())
    if rows + study.coders.aggregate(answers=Sum("answered", default=0))["answers"] <= MOST_ROWS_AT_ONCE:
        deletion_finish(study.pk)
    else:
        _plan(study.pk, timedelta(0))


def deletion_finish(study_id: int) -> None:
    if study_purge(study_id):
        traces.remains_schedule([])


def purge_schedule(study_id: int) -> None:
    for after in PURGED_AGAIN_AFTER:
        _plan(study_id, after)


def study_purge(study_id: int) -> bool:
    """Remove whatever is left of a study that has no members, and say if that was any row. Ids are never reused."""
    scope = Study(pk=study_id).scope
    discard_folder(scope)  # first, since that ends every link to a video or a report
    for relation in Clip._meta.related_objects:  # all the long tables
        if relation.on_delete is CASCADE:
            model: Any = relation.related_model
            _delete_in_batches(model._default_manager.filter(**{f"{relation.field.name}__study": study_id}))
    _delete_in_batches(Clip.objects.filter(study=study_id))
    with transaction.atomic():
        if study := Study.objects.select_for_update().filter(pk=study_id).first():
            study.delete()
        Job.objects.filter(scope=scope).delete()
    discard_folder(scope)
    return study is not None


def _plan(study_id: int, after: timedelta) -> None:
    enqueue_later("annotation.purge_study", {"study_id": study_id}, title="Finishing a deletion", after=after)


def _delete_in_batches(rows: QuerySet[Any]) -> None:
    ids = sorted(rows.values_list("pk", flat=True).iterator())  # neighbours share pages, so far fewer are rewritten
    for start in range(0, len(ids), BATCH_ROWS):
        with brief_transaction():
            rows.model._default_manager.filter(pk__in=ids[start : start + BATCH_ROWS]).delete()
