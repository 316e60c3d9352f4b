"""Asking for a report, and computing it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Study
from annotation.selectors import clip_table, coder_table, inputs_version, judgement_table
from annotation.services.studies import study_hold
from evaluation.free_text import own_word_table
from evaluation.models import Document, Report
from evaluation.reports.options import evaluation_options
from evaluation.reports.stored import LAYOUT_VERSION, report_store
from evaluation.selectors import output_table
from evaluation.services.runs import runs_bring_up_to_date
from evaluation.stats import Inputs, Settings, evaluate, filters
from evaluation.stats.report import FORMAT_VERSION
from foundation.errors import InputError
from foundation.jobs import REPORTS, Progress, enqueue
from foundation.models import Job
from foundation.storage import discard

# The one before the latest stays, for the pages and downloads that are reading it.
KEPT_OF_EACH_KIND = 2
KEPT_IN_A_STUDY = 24
MAX_WAITING = 12


@dataclass(frozen=True)
class ReportState:
    """Where the report for some options stands."""

    version: str
    latest: Report | None
    pending: Report | None

    @property
    def current(self) -> bool:
        return self.latest is not None and self.latest.inputs_version == self.version

    @property
    def job(self) -> Job | None:
        return self.pending.job if self.pending and not self.current else None

    @property
    def failed(self) -> bool:
        return self.job is not None and self.job.state == Job.State.FAILED

    @property
    def nothing_fits(self) -> bool:
        return self.failed and self.job is not None and self.job.outcome.endswith(filters.ADVICE)

    @property
    def computing(self) -> bool:
        return self.job is not None and self.job.state in Job.UNFINISHED

    @property
    def needs_job(self) -> bool:
        """A failed job is tried again by itself only once the inputs have changed."""
        failed_on_these = self.failed and self.pending is not None and self.pending.inputs_version == self.version
        return not (self.current or self.computing or failed_on_these)

    @property
    def only_answers_are_new(self) -> bool:
        return self.latest is not None and self.latest.inputs_version.split(".")[0] == self.version.split(".")[0]


def report_state(study: Study, options: Mapping[str, Any] | None = None) -> ReportState:
    reports = list(study.reports.filter(key=_key(options or {})).select_related("job").order_by("-id"))
    return ReportState(
        inputs_version(study),
        latest=next((report for report in reports if report.file), None),
        pending=next((report for report in reports if not report.file), None),
    )


def report_request(study: Study, options: Mapping[str, Any] | None = None, *, retry: bool = False) -> ReportState:
    """See that a current report exists or is on its way. Without options it is the default one."""
    state = report_state(study, options)
    if not (state.needs_job or (retry and state.failed)):
        return state
    with transaction.atomic():
        study_hold(study)
        state = report_state(study, options)
        if state.needs_job or (retry and state.failed):
            _enqueue(study, options or {}, state)
        return report_state(study, options)


def report_compute(report_id: int, progress: Progress) -> None:
    pending = Report.objects.filter(pk=report_id, file="")
    report = pending.select_related("study").first()
    if report is None:
        return
    study = report.study
    version, as_of = inputs_version(study), timezone.now()
    pending.update(inputs_version=version)
    study.refresh_from_db()  # the scheme must be no older than the version
    runs_bring_up_to_date(study)
    progress(0.1)
    scales = tuple(scale["name"] for scale in study.scales)
    choices = {"rounds" if name == "round" else name: value for name, value in report.options.items()}
    settings = Settings(tuple(study.labels), study.escape or None, scales=scales, **choices)
    inputs = Inputs(
        clip_table(study), judgement_table(study), coder_table(study), output_table(study), own_word_table(study)
    )
    progress(0.4)
    try:
        result = evaluate(inputs, settings)
    except filters.NothingFitsError:
        Job.objects.filter(report=report).update(dismissed=True)  # the page says so; nobody else needs a warning
        raise
    progress(0.8)
    file = report_store(f"{study.scope}/reports", result)
    frozen = {"settings": asdict(result.settings), "fingerprint": result.fingerprint, "inputs_version": version}
    with transaction.atomic():
        if not pending.update(file=file, job=None, as_of=as_of, **frozen):
            discard(file)
        finished = study.reports.exclude(file="").order_by("-id")
        _delete(finished.filter(key=report.key)[KEPT_OF_EACH_KIND:])
        _delete(finished[KEPT_IN_A_STUDY:])


def _enqueue(study: Study, options: Mapping[str, Any], state: ReportState) -> None:
    if state.pending:
        Job.objects.filter(report=state.pending).delete()
    if study.reports.filter(job__state__in=Job.UNFINISHED).count() >= MAX_WAITING:
        raise InputError(f"{MAX_WAITING} reports of this study are waiting already. Try again when they are done.")
    report = study.reports.create(key=_key(options), options=evaluation_options(options), inputs_version=state.version)
    report.job = enqueue(
        "evaluation.compute_report",
        {"report_id": report.pk},
        scope=study.scope,
        title="Computing the report",
        queue=REPORTS,
    )
    report.save(update_fields=["job"])


def _key(options: Mapping[str, Any]) -> str:
    identity = [FORMAT_VERSION, LAYOUT_VERSION, evaluation_options(options)]
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def _delete(reports: QuerySet[Report]) -> None:
    for report in reports:
        documents = Document.objects.filter(report=report).values_list("file", flat=True)
        transaction.on_commit(partial(discard, report.file, *documents))
        report.delete()
