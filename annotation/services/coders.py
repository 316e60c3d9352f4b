"""Excluding, reinstating and erasing a coder."""

import re
from typing import cast

from django.db import transaction

from annotation.coding.places import coder_exclude, coder_reinstate
from annotation.models import Coder, Invitation, LogEntry, Round
from annotation.services import leftovers, traces
from annotation.services.log import log
from annotation.services.studies import study_touch
from annotation.signals import coder_erased
from foundation.errors import InputError
from foundation.models import User
from foundation.words import counted

MAX_REASON_LENGTH = 1_000


@transaction.atomic
def coder_set_excluded(coder: Coder, *, excluded: bool, by: User, reason: str) -> None:
    """Exclude or reinstate them. Doing either twice changes nothing more."""
    reason = _checked(reason)
    if not reason:
        raise InputError("Give a reason. It goes into the study's log.")
    if not (coder_exclude if excluded else coder_reinstate)(coder):
        return
    if coder.round_id:  # the log knows them by their pseudonym alone
        reason = _names(coder).sub(coder.name, reason)
    action = LogEntry.Action.EXCLUDED if excluded else LogEntry.Action.REINSTATED
    log(coder.study, by, action, coder.name, reason=reason, coder=coder)


@transaction.atomic
def coder_erase(coder: Coder, *, by: User | None = None, reason: str = "") -> None:
    """Remove them and all that was derived from them, for good. Without `by`, they withdrew."""
    study, reason = coder.study, _checked(reason)
    study_touch(study)
    if not Coder.objects.filter(pk=coder.pk).exists():
        return
    coder_exclude(coder)
    names = _names(coder)
    leftovers.stray_uploads_plan(study)
    files = traces.uploads_drop(study)
    traces.mentions_remove(coder, names)
    origin = f"A coder of “{coder.round.name}”" if coder.round else "An imported coder"
    detail = f"{origin}, with {counted(coder.answered, 'judgement')}"
    imports = list(study.rounds.filter(state=Round.State.IMPORTED, pk__in=coder.judgements.values("round")))
    Coder.objects.filter(pk=coder.pk).delete()
    for round_ in imports:
        if not round_.judgements.exists():  # it is named after its file, which may be named after the coder
            round_.delete()
    for _, derived in coder_erased.send(Coder, study=study):
        files += cast(list[str], derived)
    action = LogEntry.Action.ERASED if by else LogEntry.Action.WITHDREW
    log(study, by, action, detail, reason=names.sub("[the coder]", reason))
    traces.remains_schedule(files)


def _checked(reason: str) -> str:
    if len(reason) > MAX_REASON_LENGTH or "\0" in reason:
        raise InputError(f"A reason must be plain text of at most {MAX_REASON_LENGTH:,} characters.")
    return reason.strip()


def _names(coder: Coder) -> re.Pattern[str]:
    """Finds whatever the coder goes by, as a whole word."""
    invited = Invitation.objects.filter(coder=coder).values_list("name", flat=True)
    names = sorted(filter(None, [coder.name, coder.participant_id, *invited]), key=len, reverse=True)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names))})(?![^\W_])", re.IGNORECASE)
