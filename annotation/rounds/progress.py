"""How far a study's rounds have come. It is read from counters, so it takes no longer as judgements come in."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from django.db.models import Count, OuterRef, Q, Subquery, Sum, Value
from django.utils import timezone

from annotation.coding.places import HOLD
from annotation.models import Coder, Judgement, Round, Study
from annotation.remembering import until_changed

MAX_BARS = 12
PACE_WINDOW = timedelta(minutes=10)
PACE_SAMPLE = 500
PACE_NEEDS = 5


@dataclass(frozen=True)
class Bar:
    """How many clips have from `low` to `high` usable judgements."""

    low: int
    high: int
    clips: int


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
    coverage: list[Bar]
    per_minute: float | None
    expected_finish: datetime | None  # without a quota, of the coders who are at work now


def rounds_with_counts(study: Study) -> list[tuple[Round, int]]:
    """The newest first, each with its number of stored judgements."""
    answered = Coder.objects.filter(round=OuterRef("pk")).values("round").annotate(sum=Sum("answered")).values("sum")
    rounds, imported = study.rounds.annotate(answered=Subquery(answered)).order_by("-pk"), _imported_stored(study)
    return [(round_, round_.answered or imported.get(round_.pk, 0)) for round_ in rounds]


def progress_of(round_: Round) -> Progress:
    quota, now = round_.protocol.get("quota"), timezone.now()
    at_work = Q(finished_at=None, excluded_at=None, seen_at__gte=now - HOLD)
    # Before the coverage, so that an answer which comes in between is never shown as uncounted.
    coders = round_.coders.aggregate(
        joined=Count("*"),
        active=Count("pk", filter=at_work),
        finished=Count("finished_at"),
        failed=Sum("failures", default=0),
        stored=Sum("answered", default=0),
        by_active=Sum("answered", filter=at_work, default=0),
    )
    levels = _clips_by_judgements(round_)
    clips, usable, stored = levels.total(), sum(level * count for level, count in levels.items()), coders["stored"]
    if round_.state == Round.State.IMPORTED:
        stored = _imported_stored(round_.study).get(round_.pk, 0)
        usable = _imported_usable(round_.study, round_.pk)
    each = min(round_.protocol.get("clips_per_coder") or clips, clips)
    left = quota * clips - usable if quota else each * coders["active"] - coders["by_active"]
    pace = _per_minute(round_, now) if round_.state == Round.State.OPEN else None
    return Progress(
        clips=clips,
        clips_complete=levels[quota] if quota else None,
        judgements=usable,
        judgements_wanted=quota * clips if quota else None,
        not_counted=max(stored - usable, 0),
        coders=coders["joined"],
        coders_active=coders["active"],
        coders_finished=coders["finished"],
        playback_failures=coders["failed"],
        coverage=_bars(levels, quota) if clips else [],
        per_minute=pace,
        expected_finish=now + timedelta(minutes=left / pace) if pace and left > 0 and coders["active"] else None,
    )


def _clips_by_judgements(round_: Round) -> Counter[int]:
    """Places that are taken, less those that are only held. One statement, so that both are of one moment."""
    all_clips = round_.coverage.values("taken").annotate(held=Value(0), clips=Count("*"))
    taken = Subquery(round_.coverage.filter(clip=OuterRef("clip")).values("taken"))
    held_clips = (
        round_.trials.filter(holding=True, right_label="")
        .values("clip")
        .annotate(held=Count("*"))
        .annotate(taken=taken, clips=Value(1))
    )
    columns = ("taken", "held", "clips")
    levels: Counter[int] = Counter()
    for places, held, clips in all_clips.values_list(*columns).union(held_clips.values_list(*columns), all=True):
        if places is not None:
            levels[places - held] += clips
            levels[places] -= bool(held)
    return +levels


def _bars(levels: Counter[int], quota: int | None) -> list[Bar]:
    low, high = (0, quota) if quota else (min(levels), max(levels))
    width = ceil((high - low + 1) / MAX_BARS)
    spans = [range(start, min(start + width, high + 1)) for start in range(low, high + 1, width)]
    return [Bar(span[0], span[-1], sum(n for level, n in levels.items() if level in span)) for span in spans]


def _per_minute(round_: Round, now: datetime) -> float | None:
    """From the oldest of the recent judgements until now, so that it falls as soon as coders stop."""
    latest = round_.judgements.order_by("-id").values_list("created_at", flat=True)[:PACE_SAMPLE]
    recent = [moment for moment in latest if now - PACE_WINDOW < moment < now]
    return (len(recent) - 1) / ((now - min(recent)) / timedelta(minutes=1)) if len(recent) >= PACE_NEEDS else None


@until_changed()
def _imported_stored(study: Study) -> dict[int, int]:
    """An import has no counters."""
    imports = study.rounds.filter(state=Round.State.IMPORTED)
    return dict(Judgement.objects.filter(round__in=imports).values_list("round").annotate(count=Count("*")))


@until_changed()
def _imported_usable(study: Study, round_id: int) -> int:
    return Judgement.objects.usable().filter(round=round_id).count()
