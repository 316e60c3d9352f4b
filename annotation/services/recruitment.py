"""Who may join a round, and how. None of it is part of the protocol, so it can change at any time."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotation.models import Coder, Invitation, LogEntry, Round
from annotation.rounds.recruitment import Recruitment
from annotation.services.log import log
from annotation.services.rounds import MAX_NAME_LENGTH, round_lock
from foundation.errors import InputError
from foundation.models import User
from foundation.words import counted

MAX_CODERS = 1_000_000
MAX_INVITATIONS = 1_000


def recruitment_of(round_: Round) -> dict[str, Any]:
    """The arguments of `recruitment_update`, as they stand."""
    access = {"max_coders": round_.max_coders, "invitation_only": round_.invitation_only}
    return Recruitment(**round_.recruitment).to_json() | access


@transaction.atomic
def recruitment_update(round_: Round, **changes: Any) -> None:
    """Takes `max_coders`, `invitation_only` and the fields of `Recruitment`. Those who have joined carry on."""
    round_lock(round_)
    settings = recruitment_of(round_) | changes
    max_coders, invitation_only = settings.pop("max_coders"), settings.pop("invitation_only")
    if max_coders is not None and not 1 <= max_coders <= MAX_CODERS:
        raise InputError(f"The cap on coders must be from 1 to {MAX_CODERS:,}, or empty.")
    recruitment = Recruitment.checked(settings)
    if invitation_only and recruitment.parameter:
        raise InputError("Participants from a service have no invitation. Choose a service or invitations only.")
    round_.max_coders, round_.invitation_only, round_.recruitment = max_coders, invitation_only, recruitment.to_json()
    round_.save(update_fields=["max_coders", "invitation_only", "recruitment"])


@transaction.atomic
def invitations_create(round_: Round, names: Sequence[str], *, by: User | None = None) -> list[Invitation]:
    """One person must not get two links, with which they would count as two coders."""
    round_lock(round_)
    names = [name.strip() for name in names if name.strip()]
    if not names:
        raise InputError("Give at least one name.")
    taken = {name.casefold() for name in round_.invitations.values_list("name", flat=True)}
    if len(taken) + len(names) > MAX_INVITATIONS:
        raise InputError(f"A round can have at most {MAX_INVITATIONS:,} invitations.")
    for name in names:
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"A name may have at most {MAX_NAME_LENGTH} characters. Put each on a line of its own.")
        if name.casefold() in taken:
            raise InputError(f"“{name}” would be invited twice. If these are two people, tell them apart.")
        taken.add(name.casefold())
    log(round_.study, by, LogEntry.Action.INVITED, f"{counted(len(names), 'coder')} to “{round_.name}”")
    return Invitation.objects.bulk_create(Invitation(round=round_, name=name) for name in names)


@transaction.atomic
def invitation_revoke(invitation: Invitation, *, by: User) -> None:
    """The link stops working at once, also in an open page. Judgements made with it stay."""
    round_lock(invitation.round)
    invitations = Invitation.objects.filter(pk=invitation.pk)
    coders = list(invitations.select_for_update().values_list("coder", flat=True))
    Coder.objects.filter(pk__in=coders).update(token_digest=None, resume_digest="")
    if invitations.delete()[0]:
        log(invitation.round.study, by, LogEntry.Action.REVOKED, f"A coder's invitation to “{invitation.round.name}”")
