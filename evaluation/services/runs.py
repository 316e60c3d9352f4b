"""Choosing and deleting runs, and keeping their scores true to the study's clips and labels."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import LogEntry, Study
from annotation.services.log import log
from annotation.services.studies import study_hold, study_touch
from evaluation.models import OutputUpload, Run
from evaluation.selectors import runs_of
from evaluation.services.reading import Basis, reading_of, reading_save
from evaluation.services.uploads import upload_discard
from foundation.errors import InputError
from foundation.jobs import enqueue
from foundation.models import Job, User

REFRESH_TASK = "evaluation.refresh_runs"


@transaction.atomic
def run_choose(run: Run) -> None:
    """Make it the run of its classifier that reports use, until another is added or chosen."""
    study = run.upload.study
    study_hold(study)
    if runs_of(study).filter(pk=run.pk, counts=False).exists():
        study_touch(study)
        Run.objects.filter(pk=run.pk).update(precedence=run.classifier.next_precedence())


@transaction.atomic
def run_delete(run: Run, *, by: User | None) -> None:
    """The run that counted before it counts again. With its last run, the classifier goes too."""
    classifier, upload = run.classifier, run.upload
    study_touch(upload.study)
    log(upload.study, by, LogEntry.Action.DELETED, f"A run of the classifier “{classifier.name}”")
    run.delete()
    if not classifier.runs.exists():
        classifier.delete()
    if not upload.runs.exists():
        upload_discard(upload)


def runs_request_refresh(study: Study) -> None:
    """Have a job check the runs, if the study has changed since they were read."""
    jobs = Job.objects.filter(scope=study.scope, task=REFRESH_TASK, dismissed=False).exclude(state=Job.State.DONE)
    if not _unchecked(study, study.revision).exists() or jobs.exists():
        return
    with transaction.atomic():
        study_hold(study)
        if not jobs.exists():
            title = "Matching the outputs to the study's clips and labels"
            enqueue(REFRESH_TASK, {"study_id": study.pk}, scope=study.scope, title=title)


def runs_refresh(study: Study, upload_ids: list[int] | None = None) -> None:
    """Read again each upload, or each of these, that was read against other clips or labels."""
    basis = Basis.of(study)
    unchecked = _unchecked(study, basis.revision)
    if upload_ids is not None:
        unchecked = unchecked.filter(pk__in=upload_ids)
    unchecked.filter(basis=basis.digest).update(revision=basis.revision)
    for upload in unchecked.select_related("study"):
        try:
            _read_again(upload, basis)
        except InputError as error:
            unchecked.filter(pk=upload.pk).update(problem=str(error), basis=basis.digest, revision=basis.revision)


def runs_bring_up_to_date(study: Study) -> None:
    """Make the scores that count fit for a report, or refuse."""
    counting = runs_of(study).filter(counts=True)
    runs_refresh(study, list(counting.values_list("upload", flat=True)))
    if broken := counting.exclude(upload__problem="").first():
        raise InputError(
            f"The outputs of “{broken.classifier.name}” no longer fit the study's clips and labels. Undo the change, "
            f"upload new outputs, or delete that run.\n{broken.upload.problem}"
        )


def _unchecked(study: Study, revision: int) -> QuerySet[OutputUpload]:
    return study.output_uploads.filter(state=OutputUpload.State.READ, revision__lt=revision)


def _read_again(upload: OutputUpload, basis: Basis) -> None:
    with reading_of(upload, basis, lambda _: None) as reading, transaction.atomic():
        study_hold(upload.study)
        held = _unchecked(upload.study, basis.revision).filter(pk=upload.pk).first()
        if held is None:  # deleted, or read by a job that knew the study no earlier
            return
        runs = {run.summary["name"]: run for run in held.runs.all()}
        for name, run in runs.items():
            if name not in reading.summaries:
                raise InputError(f"With these labels, the files give no outputs of “{name}”.")
            run.summary = reading.summaries[name]
            run.save(update_fields=["summary"])
        reading_save(held, reading, basis, runs)
