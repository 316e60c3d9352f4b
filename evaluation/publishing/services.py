"""Writing a report's document, and sharing one by a link."""

import io
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import LogEntry, Study
from annotation.services.log import log
from annotation.services.studies import study_hold
from evaluation.models import Document, Report, Share
from evaluation.publishing.document import report_document
from evaluation.publishing.downloads import results_open
from foundation.errors import InputError
from foundation.jobs import enqueue, job_retry
from foundation.models import Job, User
from foundation.storage import discard, store

MAX_OPEN_LINKS = 100
REPLACED = "This report has been replaced by a newer one. Open the results again, and use that."


def document_request(report: Report, *, retry: bool = False) -> Document:
    """See that the report's document exists or is on its way."""
    document = Document.objects.select_related("job").filter(report=report).first()
    if document is None:
        with transaction.atomic():
            _hold(report)
            document, created = Document.objects.get_or_create(report=report)
            if created:
                _enqueue(document, report.study, "evaluation.write_document", "Writing the report as a file")
    elif retry and document.job and document.job.state == Job.State.FAILED:
        job_retry(document.job)
        document.job.refresh_from_db()
    return document


def document_write(document_id: int) -> None:
    waiting = Document.objects.filter(pk=document_id, file="")
    if document := waiting.first():
        _write(waiting, document.report, shared=False)


@transaction.atomic
def share_create(report: Report, *, by: User, name: str = "") -> Share:
    study = report.study
    _hold(report)
    if study.shares.filter(ended="").count() >= MAX_OPEN_LINKS:
        raise InputError(f"A study can have {MAX_OPEN_LINKS} open links. Revoke one first.")
    with results_open(study, report) as results:
        if results.report.counts["coders"] == 1:
            raise InputError(
                "This report has one coder, so its human figures are one person's. It cannot be shared by link."
            )
    share = study.shares.create(report=report, name=name, as_of=report.as_of, created_by=by)
    _enqueue(share, study, "evaluation.write_share", "Freezing a report to share")
    log(study, by, LogEntry.Action.SHARED, f"Link {share.pk} to a frozen report")
    return share


def share_write(share_id: int) -> None:
    waiting = Share.objects.filter(pk=share_id, file="", ended="")
    if share := waiting.first():
        if share.report is None:
            raise InputError(REPLACED)
        _write(waiting, share.report, shared=True)


@transaction.atomic
def share_revoke(share: Share, *, by: User) -> None:
    share.refresh_from_db(from_queryset=Share.objects.select_for_update())
    if not share.ended:
        transaction.on_commit(partial(discard, share.file))
        share.ended, share.ended_at, share.file = Share.Ending.REVOKED, timezone.now(), ""
        share.save(update_fields=["ended", "ended_at", "file"])
        log(share.study, by, LogEntry.Action.REVOKED, f"Link {share.pk} to a frozen report")


def _hold(report: Report) -> None:
    """Keeps an erasure from passing between this check and the write that follows."""
    study_hold(report.study)
    if not Report.objects.filter(pk=report.pk).exclude(file="").exists():
        raise InputError(REPLACED)


def _enqueue(row: Document | Share, study: Study, task: str, title: str) -> None:
    row.job = enqueue(task, {"row_id": row.pk}, scope=study.scope, title=title)
    row.save(update_fields=["job"])


def _write(waiting: QuerySet[Any], report: Report, *, shared: bool) -> None:
    study = report.study
    with results_open(study, report) as results:
        html = report_document(results, study.name, as_of=report.as_of, shared=shared)
    file = store(f"{study.scope}/reports", io.BytesIO(html.encode()), ".html")  # the folder that erasure empties
    if not waiting.update(file=file):
        discard(file)
