"""How a clip's places reopen: when their holders go silent, and when a coder is excluded."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.coding import sql
from annotation.models import Coder, Judgement, Trial
from annotation.services.studies import study_touch

HOLD = timedelta(minutes=5)  # from a coder's last request; their page sends one every minute while they are there


def holds_expire(round_id: int) -> bool:
    """Return the clips of silent coders to the pool, and say whether there were any."""
    holders = Trial.objects.filter(round=round_id, holding=True).values("coder")
    silent = Coder.objects.filter(pk__in=holders, seen_at__lt=timezone.now() - HOLD)
    if not silent.exists():
        return False
    with transaction.atomic():
        # A coder whose row is locked is in the middle of a request, so is not silent.
        locked = silent.select_for_update(skip_locked=True, no_key=True)
        sql.free_places(round_id, _end_holds(round_id, list(locked.values_list("pk", flat=True))))
    return True


@transaction.atomic
def coder_exclude(coder: Coder) -> bool:
    """Their judgements stop counting. Each of their places goes to a surplus judgement, or else reopens.

    False if they were excluded already. `annotation.services.coders` also records who did it, and why.
    """
    _lock(coder)
    if coder.excluded_at:
        return False
    coder.excluded_at = timezone.now()
    coder.save(update_fields=["excluded_at"])
    if coder.round_id:
        # No query names the round, or SQLite would read all its judgements. A coder who joined one has no other.
        counted = coder.judgements.filter(surplus=False).values_list("clip", flat=True)
        sql.free_places(coder.round_id, [*counted, *_end_holds(coder.round_id, [coder.pk])])
        spare = Judgement.objects.filter(clip__in=counted, surplus=True, coder__excluded_at=None)
        _count_where_room([one for one in spare.order_by("clip", "pk") if one.round_id == coder.round_id])
    return True


@transaction.atomic
def coder_reinstate(coder: Coder) -> bool:
    """Their judgements count again, but as surplus where others have filled the clip's quota meanwhile."""
    _lock(coder)
    if not coder.excluded_at:
        return False
    coder.excluded_at = None
    coder.save(update_fields=["excluded_at"])
    if coder.round_id:
        _count_where_room(list(coder.judgements.order_by("clip")))
    return True


def _lock(coder: Coder) -> None:
    study_touch(coder.study)
    coder.refresh_from_db(from_queryset=Coder.objects.select_for_update(no_key=True))


def _end_holds(round_id: int, coder_ids: list[int]) -> list[int]:
    """Returns the clips whose places the caller must free."""
    holds = Trial.objects.filter(round=round_id, coder__in=coder_ids, holding=True)
    clip_ids = list(holds.values_list("clip", flat=True))
    holds.update(holding=False)
    return clip_ids


def _count_where_room(judgements: list[Judgement]) -> None:
    for judgement in judgements:
        judgement.surplus = not sql.take_place(judgement.round_id, judgement.clip_id)
    Judgement.objects.bulk_update(judgements, ["surplus"], batch_size=500)
