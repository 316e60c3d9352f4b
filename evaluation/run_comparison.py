"""Two runs of one classifier, side by side."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from math import isnan
from typing import Any

import pandas as pd

from annotation.models import Study
from annotation.selectors import clip_table
from evaluation.archive import archive_open
from evaluation.models import Report, Run
from evaluation.selectors import answer_table
from evaluation.services.reports import report_request
from evaluation.stats import Inputs, Settings, evaluate
from evaluation.stats.report import ALL
from foundation.errors import InputError

SIDES = ("first", "second")


@dataclass(frozen=True)
class Comparison:
    """`first` and `second` are accuracies, and `difference` is the second less the first, with its paired test.

    `changed` has `clip`, `reference`, `first` and `second` for each clip whose answer differs.
    """

    reference: str
    first: dict[str, Any]
    second: dict[str, Any]
    difference: dict[str, Any]
    changed: pd.DataFrame

    @cached_property
    def changed_rows(self) -> list[dict[Any, Any]]:
        return self.changed.astype(object).where(self.changed.notna(), None).to_dict("records")

    @property
    def put_right(self) -> int:
        return int(self.changed["second"].eq(self.changed["reference"]).sum())

    @property
    def put_wrong(self) -> int:
        return int(self.changed["first"].eq(self.changed["reference"]).sum())


def compare_runs(study: Study, first: Run, second: Run, pooling: str = Settings.pooling) -> Comparison | None:
    """None while a job matches the runs to the study, or finds the majority where no label is intended."""
    if first.classifier_id != second.classifier_id or first == second:
        raise InputError("Choose two different runs of one classifier.")
    if min(first.upload.revision, second.upload.revision) < study.revision:
        return None
    if problem := first.upload.problem or second.upload.problem:
        raise InputError(f"One of these runs no longer fits the study's clips and labels.\n{problem}")
    report = None
    if not study.clips.filter(emotion__in=study.labels).exists():
        state = report_request(study)
        if state.failed and state.job:
            raise InputError(state.job.outcome)
        if state.latest is None or not (state.current or state.only_answers_are_new):
            return None
        report = state.latest
    return _comparison(study, first, second, pooling, report, version=(study.revision, second.upload.created_at))


@lru_cache(maxsize=4)  # 100,000 clips take seconds, and each page of changed answers asks again
def _comparison(
    study: Study, first: Run, second: Run, pooling: str, report: Report | None, *, version: tuple[int, datetime]
) -> Comparison:
    """Against the majority in `report`, or else the intended labels. A new `version` is computed anew."""
    clips, reference = clip_table(study).reindex(columns=["clip", "emotion", "subject"]).astype("str"), "intended"
    if report:
        with archive_open(report.file) as archive:
            majority = archive.labels(ALL)[:].set_index("clip")["majority"]
        clips, reference = clips.assign(emotion=clips["clip"].map(majority)), "majority"

    outputs = answer_table(study, dict(zip((first.pk, second.pk), SIDES, strict=True)), pooling)
    settings = Settings(tuple(study.labels), study.escape or None, pooling=pooling, reference="intended")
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
    accuracies = [figure("accuracy", side) for side in SIDES]
    return Comparison(reference, accuracies[0], accuracies[1], figure("accuracy_difference", "first", -1), changed)
