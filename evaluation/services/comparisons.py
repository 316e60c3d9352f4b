"""Two runs of one classifier, side by side."""

from math import isnan
from typing import Any

import pandas as pd
from django.db import transaction

from annotation.models import Study
from annotation.selectors import clip_table
from annotation.services.studies import study_hold
from evaluation.models import ChangedAnswer, Comparison, Report, Run
from evaluation.reports.stored import stored_report_open
from evaluation.selectors import answer_table
from evaluation.services.reports import report_request
from evaluation.stats import Inputs, Settings, evaluate
from evaluation.stats.report import ALL
from foundation.bulk import insert_frame
from foundation.errors import InputError
from foundation.jobs import enqueue
from foundation.models import Job

SIDES = ("first", "second")
CHANGES_A_PAGE = 200


def compare_runs(study: Study, first: Run, second: Run) -> Comparison | None:
    """None while a job prepares it. While coders answer, it holds for the majority as of `majority_as_of`."""
    if first.classifier_id != second.classifier_id or first == second:
        raise InputError("Choose two different runs of one classifier.")
    if min(first.upload.revision, second.upload.revision) < study.revision:
        return None
    if problem := first.upload.problem or second.upload.problem:
        raise InputError(f"One of these runs no longer fits the study's clips and labels.\n{problem}")
    fitting = Comparison.objects.filter(first_run=first, second_run=second, revision=study.revision).first()
    if fitting and not fitting.majority_as_of:
        return fitting
    report = None
    if fitting or not study.clips.filter(emotion__in=study.labels).exists():
        state = report_request(study)
        if state.failed and state.job:
            raise InputError(state.job.outcome)
        if state.latest is None or not (state.current or state.only_answers_are_new):
            return None
        report = state.latest
    if not (fitting and report and fitting.majority_as_of == report.as_of):
        _request(study, first, second, report)
    return fitting


def comparison_compute(comparison_id: int, revision: int, report_id: int | None) -> None:
    """It stores nothing if the study has changed since it was asked for. The next request then asks anew."""
    stored = Comparison.objects.filter(pk=comparison_id)
    comparison, report = stored.first(), Report.objects.filter(pk=report_id or 0).first()
    if comparison is None or (report_id and report is None):
        return
    study = comparison.first_run.upload.study
    figures, changed = _compared(study, (comparison.first_run_id, comparison.second_run_id), report)
    with transaction.atomic():
        study_hold(study)
        if study.revision == revision and stored.update(revision=revision, **figures):
            comparison.changed.all().delete()
            insert_frame(ChangedAnswer, changed, comparison=comparison)


@transaction.atomic
def _request(study: Study, first: Run, second: Run, report: Report | None) -> None:
    revision = study.revision
    study_hold(study)
    if study.revision != revision:  # one of the runs may be gone
        return
    comparison, _ = Comparison.objects.get_or_create(first_run=first, second_run=second)
    if job := comparison.job:
        if job.state in Job.UNFINISHED:
            return
        if job.state == Job.State.FAILED and not job.dismissed:
            raise InputError(f"The comparison failed. Retry it on the Jobs page.\n{job.outcome}")
    arguments = {"comparison_id": comparison.pk, "revision": revision, "report_id": report and report.pk}
    comparison.job = enqueue("evaluation.compare_runs", arguments, scope=study.scope, title="Comparing two runs")
    comparison.save(update_fields=["job"])


def _compared(study: Study, runs: tuple[int, int], report: Report | None) -> tuple[dict[str, Any], pd.DataFrame]:
    """A comparison's fields and its changed answers, against the majority in `report` or else the intended labels."""
    clips = clip_table(study).reindex(columns=["clip", "emotion", "subject"]).astype("str")
    if report:
        with stored_report_open(report.file) as stored:
            majority = stored.labels(ALL)[:].set_index("clip")["majority"]
        clips = clips.assign(emotion=clips["clip"].map(majority))

    outputs = answer_table(study, dict(zip(runs, SIDES, strict=True)), Settings.pooling)
    settings = Settings(tuple(study.labels), study.escape or None, reference="intended")
    # The reference is fixed, so no judgements are needed.
    figures = evaluate(Inputs(clips, outputs=outputs), settings).figures
    figures = figures[figures["condition"] == ALL]

    def figure(statistic: str, source: str, sign: int = 1) -> dict[str, Any]:
        rows = figures[(figures["statistic"] == statistic) & (figures["source"] == source)].to_dict("records")
        row = rows[0] if rows else dict.fromkeys(("value", "low", "high", "p"), float("nan"))
        low, high = sorted([sign * row["low"], sign * row["high"]])
        numbers = {"value": sign * row["value"] + 0.0, "low": low, "high": high, "p": row["p"]}
        return {name: None if isnan(number) else number for name, number in numbers.items()}

    answers = outputs.pivot(index="clip", columns="classifier", values="label").reindex(columns=list(SIDES))
    answers.insert(0, "reference", clips.set_index("clip")["emotion"])
    answers = answers.astype("str")
    changed = answers[answers["first"].ne(answers["second"])].reset_index()
    return {
        **{side: figure("accuracy", side) for side in SIDES},
        "difference": figure("accuracy_difference", "first", -1),
        "put_right": int(changed["second"].eq(changed["reference"]).sum()),
        "put_wrong": int(changed["first"].eq(changed["reference"]).sum()),
        "majority_as_of": report and report.as_of,
    }, changed
