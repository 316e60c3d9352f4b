"""What was acknowledged against what is stored, by content. Import this inside `servers.installation`."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Clip, Judgement, Trial
from annotation.video.timeline import frame_times
from benchmarks.faults.clients import Fact, Sent, StubbornCoder
from evaluation.models import Score
from foundation.models import Job
from foundation.secrets import digest


def study_jobs() -> QuerySet[Job]:
    """Without the housekeeping that is planned for days ahead."""
    return Job.objects.exclude(scope="expiry")


def audit(coders: Sequence[StubbornCoder], uploads: Sequence[Sent]) -> dict[str, int]:
    """A row with other content than was sent counts as one lost and one duplicated."""
    expected = Counter(
        (digest(coder.token), trial, *coder.answers[trial]) for coder in coders for trial in set(coder.acknowledged)
    )
    stored, imported = Counter(_answers()), _imported()
    for upload in uploads:
        if upload.acknowledged or upload.name in imported:
            expected.update((upload.name, *fact) for fact in upload.facts)
    stored.update((name, *fact) for name, facts in imported.items() for fact in facts)
    return {"lost": (expected - stored).total(), "duplicated": (stored - expected).total()}


@transaction.atomic
def planted_loss_is_noticed(coders: Sequence[StubbornCoder], uploads: Sequence[Sent]) -> bool:
    """Delete one answer and change another, audit again, and undo both."""
    before = audit(coders, uploads)
    first, second = Judgement.objects.filter(coder__token_digest__isnull=False)[:2]
    first.delete()
    Judgement.objects.filter(pk=second.pk).update(label="planted")
    after = audit(coders, uploads)
    transaction.set_rollback(True)
    return after == {"lost": before["lost"] + 2, "duplicated": before["duplicated"] + 1}


def _answers() -> list[Fact]:
    numbers = {(coder, clip): number for coder, clip, number in Trial.objects.values_list("coder", "clip", "number")}
    rows = Judgement.objects.filter(coder__token_digest__isnull=False).values_list(
        "coder__token_digest", "coder", "clip", "label", "ratings", "decision_ms"
    )
    return [
        (token, numbers.get((coder, clip)), label, *sorted(ratings.items()), decision_ms)
        for token, coder, clip, label, ratings, decision_ms in rows
    ]


def _imported() -> dict[str, list[Fact]]:
    """The stored rows, under the name of the upload that they came from."""
    facts: dict[str, list[Fact]] = defaultdict(list)
    for row in Judgement.objects.filter(coder__token_digest=None).values_list("clip__name", "coder__name", "label"):
        facts[row[1].partition("/")[0]].append(row)
    for name, *score in Score.objects.values_list("run__classifier__name", "clip__name", "label", "confidence"):
        facts[name].append(tuple(score))
    for clip in Clip.objects.exclude(source_digest=""):
        whole = all(map(default_storage.exists, (clip.video, clip.silent_video, clip.poster)))
        facts[clip.name].append((clip.source_digest, _frames(clip.video) if whole else None))
    return facts


def _frames(name: str) -> int:
    with default_storage.open(name) as video:
        return _frames_in(video.read())


@cache
def _frames_in(content: bytes) -> int:
    with tempfile.NamedTemporaryFile(suffix=".mp4") as copy:
        Path(copy.name).write_bytes(content)
        return len(frame_times(Path(copy.name)))
