"""The crowd's studies, and what an installation holds of them. Import this inside `servers.installation`."""

import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery

from affectbench.backup.contents import named_files
from annotation.models import Coder, Judgement, Study, Trial
from annotation.services.clips import clips_store
from annotation.services.studies import study_create
from annotation.services.videos import stored_video
from annotation.video import encode_frames
from benchmarks.crowd.client import Visitor
from benchmarks.studies import FRAME_RATE, SIDE, open_round
from evaluation.reports.stored import stored_report_open
from evaluation.services.reports import report_compute, report_request
from foundation.accounts.services import user_first
from foundation.secrets import digest

# Frames of noise, which does not compress. They make clips of about 1 MB, and of 3 MB for slow lines.
NOISY_FRAMES = (30, 90)


class State(NamedTuple):
    answers: set[tuple[str, int]]  # a coder's token's digest, and a trial's number
    coders: list[int]
    judgements: list[int]
    files: dict[str, str]
    reports: list[tuple[str, str]]


def rounds_to_code(clips: int) -> list[dict[str, Any]]:
    """What a `Visitor` needs to know: of a round for fast lines, and of one for slow lines."""
    rounds = [open_round(_study_of_noise(clips, frames)) for frames in NOISY_FRAMES]
    return [{"code": one.code, "consent": one.protocol["consent"], "labels": one.study.labels} for one in rounds]


@transaction.atomic
def _study_of_noise(clips: int, frames: int) -> Study:
    study = study_create(user_first(), name=f"Crowd, clips of {frames} frames", simulated=True)
    names, emotions = [f"clip-{number}" for number in range(clips)], np.resize(study.labels, clips)
    clips_store(study, pd.DataFrame({"clip": names, "emotion": emotions}))
    noise = (np.random.default_rng(number).bytes(SIDE * SIDE * 3) for number in range(frames))
    with tempfile.TemporaryDirectory() as folder:
        seconds = frames / FRAME_RATE
        video = encode_frames(noise, Path(folder), size=(SIDE, SIDE), frame_rate=FRAME_RATE, duration_s=seconds)
        for name in names:
            with stored_video(study, video) as fields:
                study.clips.filter(name=name).update(**fields)
    return study


def empty_database() -> str:
    """The DATABASE_URL to restore to."""
    if not settings.DATABASE_URL:
        return ""
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE restored")
    return f"{settings.DATABASE_URL.rpartition('/')[0]}/restored"


def answers_lost(visitors: Sequence[Visitor]) -> dict[str, int]:
    return {"answers_lost": len(_acknowledged(visitors, np.inf) - _stored_answers())}


def compare_with_restored(restored: State, visitors: Sequence[Visitor], backup_began: float) -> dict[str, Any]:
    """The original first loses what came after the snapshot."""
    Judgement.objects.exclude(pk__in=restored.judgements).delete()
    Coder.objects.exclude(pk__in=restored.coders).delete()
    original = state_of_installation()
    return {
        "answers_in_backup": len(restored.answers),
        "earlier_answers_not_in_backup": len(_acknowledged(visitors, backup_began) - restored.answers),
        "restored_same_files": restored.files == original.files,
        "restored_same_report": bool(restored.reports) and restored.reports == original.reports,
    }


def state_of_installation() -> State:
    files = {}
    for name in named_files():
        with default_storage.open(name) as file:
            files[name] = hashlib.file_digest(file, "sha256").hexdigest()
    coders, judgements = (list(model.objects.values_list("pk", flat=True)) for model in (Coder, Judgement))
    judged = Study.objects.filter(rounds__judgements__isnull=False).distinct().order_by("pk")
    return State(_stored_answers(), coders, judgements, files, [_report(study) for study in judged])


def _report(study: Study) -> tuple[str, str]:
    """The digest of its inputs, and all its figures."""
    report = report_request(study).pending
    assert report
    report_compute(report.pk, lambda _: None)
    report.refresh_from_db()
    with stored_report_open(report.file) as stored:
        return report.fingerprint, stored.summary.figures.to_csv()


def _stored_answers() -> set[tuple[str, int]]:
    trial = Trial.objects.filter(coder=OuterRef("coder"), clip=OuterRef("clip")).values("number")
    rows = Judgement.objects.annotate(number=Subquery(trial)).values_list("coder__token_digest", "number")
    return {(token or "", number) for token, number in rows}


def _acknowledged(visitors: Sequence[Visitor], before: float) -> set[tuple[str, int]]:
    return {
        (digest(visitor.token), number)
        for visitor in visitors
        for number, (_, moment) in zip(visitor.acknowledged, visitor.timings, strict=True)
        if moment < before
    }
