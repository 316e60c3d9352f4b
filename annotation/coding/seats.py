"""A round's cap on coders. Each coder who is neither excluded nor lapsed has a seat."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from annotation.models import Coder, Round

# How long a seat is kept after a coder's last request.
KEPT_UNSTARTED = timedelta(minutes=15)
KEPT_IN_ONE_SITTING = timedelta(hours=1)  # part-way, where the protocol limits the clips a coder
KEPT_BETWEEN_SITTINGS = timedelta(days=7)


def round_lock(round_id: int) -> Round:
    """Whoever gives out a seat holds this lock, so the cap is exact."""
    return Round.objects.select_for_update(no_key=True).get(pk=round_id)


def seat_find(locked: Round) -> bool:
    """Whether one more coder fits, if need be in the seat of someone who joined and left."""
    if locked.max_coders is None:
        return True
    seated = locked.coders.filter(excluded_at=None, lapsed=False)
    lacking = seated.count() + 1 - locked.max_coders
    if lacking <= 0:
        return True
    now = timezone.now()
    kept = KEPT_IN_ONE_SITTING if locked.protocol["clips_per_coder"] else KEPT_BETWEEN_SITTINGS
    unstarted, dropped_out = (
        Q(answered=0, seen_at__lt=now - KEPT_UNSTARTED),
        Q(finished_at=None, seen_at__lt=now - kept),
    )
    gone = seated.filter(unstarted | dropped_out).order_by("answered", "seen_at")
    # A coder whose row is locked is in the middle of a request, so has not left.
    leavers = list(gone.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True)[:lacking])
    return len(leavers) == lacking and bool(Coder.objects.filter(pk__in=leavers).update(lapsed=True))


def seat_retake(round_id: int, coder_id: int) -> bool:
    """For a lapsed coder who has come back."""
    return seat_find(round_lock(round_id)) and bool(Coder.objects.filter(pk=coder_id).update(lapsed=False))
