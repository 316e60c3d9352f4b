from annotation.models import Study
from evaluation.publishing.services import document_write, share_write
from evaluation.services.comparisons import comparison_compute
from evaluation.services.reports import report_compute
from evaluation.services.runs import REFRESH_TASK, runs_refresh
from evaluation.services.understanding import upload_read
from foundation.jobs import Progress, job_task


@job_task("evaluation.read_outputs")
def read_outputs(progress: Progress, *, upload_id: int) -> None:
    upload_read(upload_id, progress)


@job_task(REFRESH_TASK)
def refresh_runs(progress: Progress, *, study_id: int) -> None:
    if study := Study.objects.filter(pk=study_id).first():
        runs_refresh(study)


@job_task("evaluation.compute_report")
def compute_report(progress: Progress, *, report_id: int) -> None:
    report_compute(report_id, progress)


@job_task("evaluation.compare_runs")
def compare_runs(progress: Progress, *, comparison_id: int, revision: int, report_id: int | None) -> None:
    comparison_compute(comparison_id, revision, report_id)


@job_task("evaluation.write_document")
def write_document(progress: Progress, *, row_id: int) -> None:
    document_write(row_id)


@job_task("evaluation.write_share")
def write_share(progress: Progress, *, row_id: int) -> None:
    share_write(row_id)
