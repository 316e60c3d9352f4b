"""Keeping the stored quality figures fresh. A job works them out, so no page reads a study's judgements."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import pandas as pd
from django.db import transaction
from django.db.models import Count, F, Max, Q
from django.utils import timezone

from annotation.models import CoderQuality, Judgement, QualityCheck, Study, Trial
from annotation.quality.figures import coder_figures
from annotation.selectors import inputs_version
from foundation.bulk import insert_frame, read_frame
from foundation.jobs import enqueue
from foundation.models import Job

REST = timedelta(seconds=20)  # between checks, while nothing changes but for coders answering


@dataclass(frozen=True)
class Freshness:
    as_of: datetime | None
    current: bool
    computing: bool


def quality_freshness(study: Study) -> Freshness:
    check = _check_of(study)
    return Freshness(check.as_of, check.version == _version(study), _is_computing(check))


def quality_request(study: Study) -> Freshness:
    """See that the figures are current, recent or on their way."""
    check, version = _check_of(study), _version(study)
    only_answers_are_new = check.version.split(".")[0] == version.split(".")[0]
    resting = only_answers_are_new and check.as_of and timezone.now() - check.as_of < REST
    if not (check.version == version or resting or _is_computing(check)):
        with transaction.atomic():
            _hold(study.pk)
            if not _is_computing(check := _check_of(study)):
                Job.objects.filter(pk=check.job_id or 0).delete()
                arguments = {"study_id": study.pk}
                check.job = enqueue("annotation.check_coders", arguments, scope="quality", title="Checking coders")
                check.save()
    return Freshness(check.as_of, check.version == version, _is_computing(check))


def quality_compute(study: Study) -> None:
    version, as_of = _version(study), timezone.now()
    judgements = _judgements(study)
    coders = _coders(study)  # after the judgements, so that none of those lacks a coder who joined meanwhile
    judgements = judgements[judgements["coder"].isin(coders.index)]
    excluded = judgements["coder"].isin(coders.index[coders.pop("excluded").notna()])
    judgements = judgements.assign(
        usable=~(judgements["surplus"].astype(bool) | excluded), flagged=judgements["timing_flags"] != ""
    )
    figures = coder_figures(coders, judgements, len(study.all_labels)).astype({"longest_run": "Int64"})
    with transaction.atomic():
        if not _hold(study.pk):
            return
        CoderQuality.objects.filter(coder__study=study).delete()
        remaining = figures[figures.index.isin(list(study.coders.values_list("id", flat=True)))]
        insert_frame(CoderQuality, remaining.reset_index(names="coder_id"))
        QualityCheck.objects.update_or_create(study=study, defaults={"version": version, "as_of": as_of})


def _version(study: Study) -> str:
    """A failure or a known answer changes no report, but renews its coder's `seen_at`."""
    return f"{inputs_version(study)}.{study.coders.aggregate(last=Max('seen_at'))['last']}"


def _check_of(study: Study) -> QualityCheck:
    return QualityCheck.objects.select_related("job").filter(study=study).first() or QualityCheck(study=study)


def _is_computing(check: QualityCheck) -> bool:
    return check.job is not None and check.job.state in Job.UNFINISHED


def _hold(study_id: int) -> bool:
    return Study.objects.select_for_update(no_key=True).filter(pk=study_id).first() is not None


def _judgements(study: Study) -> pd.DataFrame:
    columns = ["id", "coder", "clip", "round", "label", "surplus", "decision_ms", "timing_flags"]
    return read_frame(Judgement.objects.filter(round__study=study).values_list(*columns), columns).sort_values("id")


def _coders(study: Study) -> pd.DataFrame:
    rows = study.coders.values_list("id", "round", "failures", "excluded_at")
    coders = read_frame(rows, ["id", "round", "failures", "excluded"]).set_index("id")
    known = Trial.objects.filter(coder__in=study.coders.filter(known_answered__gt=0)).exclude(given_label="")
    counts = known.values_list("coder").annotate(
        answered=Count("*"), right=Count("pk", filter=Q(given_label=F("right_label")))
    )
    answers = read_frame(counts, ["id", "known_answered", "known_right"]).set_index("id")
    coders["ordered"] = coders.pop("round").notna()
    return coders.join(answers.reindex(coders.index, fill_value=0))
