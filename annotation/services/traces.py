"""What an erased coder leaves outside their own rows: in uploads, jobs, the log, storage and SQLite's files."""

import json
import re
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from annotation.coding.places import HOLD
from annotation.models import Coder, Study, Upload
from foundation.jobs import enqueue
from foundation.models import Job
from foundation.storage import discard

ERASED = "an erased coder"
UPLOAD_DROPPED = "A coder was erased, so this table was dropped unread. Upload it again, without any rows of theirs."
CHECKPOINT_WAIT_MS = 100  # coders' answers wait meanwhile
TRY_AGAIN_AFTER = timedelta(minutes=1)


def uploads_drop(study: Study) -> list[str]:
    """Fail every judgement or coder table that is not imported yet, and return their files.

    All go, since one that cannot be read cannot be searched for the coder either. So does a clip table whose first
    rows are kept for the mapper.
    """
    uploads = study.uploads.filter(Q(kind__in=[Upload.Kind.JUDGEMENTS, Upload.Kind.CODERS]) | Q(question__isnull=False))
    files = list(uploads.values_list("file", flat=True))
    Job.objects.filter(upload__in=uploads).update(
        task="annotation.refuse_dropped_upload",
        arguments={},
        state=Job.State.FAILED,
        outcome=UPLOAD_DROPPED,
        finished_at=timezone.now(),
    )
    uploads.delete()
    return files


def mentions_remove(coder: Coder, names: re.Pattern[str]) -> None:
    study = coder.study
    jobs = Job.objects.filter(scope=study.scope, title__startswith="Importing ")
    # An import's outcome can quote any cell of its table.
    jobs.filter(task="annotation.import_upload", upload=None).update(outcome="")
    for job in jobs:
        if names.search(job.title):
            Job.objects.filter(pk=job.pk).update(title="Importing a table")
    for remembered in study.column_mappings.all():  # a wide table's columns are named after its coders
        if names.search(json.dumps(remembered.choices, ensure_ascii=False)):
            remembered.delete()
    study.log.filter(Q(coder=coder) | Q(detail=coder.name)).update(detail=ERASED, reason="")
    for entry in study.log.exclude(reason=""):
        if names.search(entry.reason):
            study.log.filter(pk=entry.pk).update(reason=names.sub(f"[{ERASED}]", entry.reason))


def remains_schedule(files: list[str]) -> None:
    """They go right after the commit. A job does it again, in case of a crash, and does what must wait."""
    transaction.on_commit(lambda: _remove_at_once(files), robust=True)
    _enqueue(files)


def remains_remove(files: list[str]) -> None:
    _remove_at_once(files)
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    # Rows that once moved between pages can leave copies that only a rebuild clears. It stops all writing.
    if not Coder.objects.filter(seen_at__gte=timezone.now() - HOLD, finished_at=None).exists():
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        if _empty_write_ahead_log():
            return
    if not Job.objects.filter(task="annotation.remove_remains", state=Job.State.QUEUED).exists():
        with transaction.atomic():
            Job.objects.filter(pk=_enqueue([]).pk).update(due_at=timezone.now() + TRY_AGAIN_AFTER)


def _enqueue(files: list[str]) -> Job:
    return enqueue("annotation.remove_remains", {"files": files}, scope="erasure", title="Finishing an erasure")


def _remove_at_once(files: list[str]) -> None:
    discard(*files)
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        _empty_write_ahead_log()


def _empty_write_ahead_log() -> bool:
    """It holds old versions of pages. False if a long read, such as a download, still needs them."""
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MS}")
        try:
            busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    return not busy
