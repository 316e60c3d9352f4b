"""Finding, filtering and sorting a study's coders."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.models import Coder, Judgement, Round, Study
from annotation.quality.flags import FLAGS

SORTS = {
    "name": "name",
    "answered": "answered",
    "known_accuracy": "quality__known_accuracy",
    "agreement": "quality__agreement",
    "median_decision_ms": "quality__median_decision_ms",
    "longest_run": "quality__longest_run",
    "commonest_share": "quality__commonest_share",
    "failures": "failures",
    "flagged_trials": "quality__flagged_trials",
    "flags": "quality__flag_count",
}
SHOWS = {
    "all": Q(),
    "included": Q(excluded_at=None),
    "excluded": Q(excluded_at__isnull=False),
    "flagged": Q(quality__flag_count__gt=0),
} | {flag: Q(quality__flags__contains=flag) for flag in FLAGS}
PAYMENT_COLUMNS = ("participant", "finished", "answers", "minutes", "excluded")


def coders_listed(
    study: Study, *, sort: str = "name", show: str = "all", name: str = "", round_id: int | None = None
) -> QuerySet[Coder]:
    """`sort` is one of `SORTS`, after a minus sign for largest first. Coders without that figure come last."""
    coders = study.coders.filter(SHOWS[show]).select_related("quality").defer("consent_text")
    if name:
        coders = coders.filter(name__icontains=name)
    if round_id:
        # Adding 0 keeps SQLite from reading the whole round, by its index, for each coder.
        own = Judgement.objects.filter(coder=OuterRef("pk")).alias(in_round=F("round") + 0)
        imported = Exists(own.filter(in_round=round_id))
        is_import = study.rounds.filter(pk=round_id, state=Round.State.IMPORTED).exists()
        coders = coders.filter(imported if is_import else Q(round=round_id))
    field = F(SORTS[sort.removeprefix("-")])
    return coders.order_by(field.desc(nulls_last=True) if sort.startswith("-") else field.asc(nulls_last=True), "name")


def coders_identified(study: Study, identity: str) -> QuerySet[Coder]:
    """By participant id or invitation name. Only the whole of either matches, in any letter case."""
    identity = identity.strip()
    matches = Q(participant_id__iexact=identity) | Q(invitation__name__iexact=identity)
    return study.coders.filter(matches).select_related("quality").order_by("id") if identity else study.coders.none()


def payment_rows(round_: Round) -> Iterator[tuple[Any, ...]]:
    """In the order of `PAYMENT_COLUMNS`. They hold no pseudonym, and are not in the order of joining."""
    who = ("participant_id", "invitation__name", "answers")
    coders = round_.coders.annotate(answers=F("answered") + F("known_answered")).order_by(*who)
    rows = coders.values_list(*who, "created_at", "finished_at", "seen_at", "excluded_at")
    for participant, invited, answers, joined, finished, seen, excluded in rows:
        minutes = max(((finished or seen or joined) - joined).total_seconds(), 0) / 60
        yield participant or invited, finished is not None, answers, round(minutes, 1), excluded is not None
