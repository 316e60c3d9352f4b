"""How far a study's rounds have come."""

from dataclasses import dataclass

from django.db.models import Count, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.coding.places import HOLD
from annotation.models import Judgement, Round, Study


@dataclass(frozen=True)
class Progress:
    clips: int
    clips_complete: int | None  # None without a quota
    judgements: int  # the usable ones
    judgements_wanted: int | None
    not_counted: int  # surplus, or an excluded coder's
    coders: int
    coders_active: int
    coders_finished: int
    playback_failures: int


def rounds_with_counts(study: Study) -> QuerySet[Round]:
    stored = Judgement.objects.filter(round=OuterRef("pk")).values("round").annotate(count=Count("*")).values("count")
    return study.rounds.annotate(stored_judgements=Coalesce(Subquery(stored, output_field=IntegerField()), 0))


def progress_of(round_: Round) -> Progress:
    quota = round_.protocol.get("quota")
    holds = round_.trials.filter(holding=True)
    coverage = round_.coverage.aggregate(
        clips=Count("*"),
        complete=Count("pk", filter=Q(taken=F("quota")) & ~Q(clip__in=holds.values("clip"))),
    )
    coders = round_.coders.aggregate(
        joined=Count("*"),
        active=Count("pk", filter=Q(finished_at=None, seen_at__gte=timezone.now() - HOLD)),
        finished=Count("finished_at"),
        failed=Sum("failures", default=0),
    )
    uncounted = Q(surplus=True) | Q(coder__in=round_.study.coders.exclude(excluded_at=None))
    judgements = round_.judgements.aggregate(stored=Count("*"), uncounted=Count("pk", filter=uncounted))
    return Progress(
        clips=coverage["clips"],
        clips_complete=coverage["complete"] if quota else None,
        judgements=judgements["stored"] - judgements["uncounted"],
        judgements_wanted=quota * coverage["clips"] if quota else None,
        not_counted=judgements["uncounted"],
        coders=coders["joined"],
        coders_active=coders["active"],
        coders_finished=coders["finished"],
        playback_failures=coders["failed"],
    )
