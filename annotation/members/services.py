"""Who belongs to a study. Every change is logged, and a study always keeps an owner."""

from django.db import transaction

from annotation.models import LogEntry, Membership, Role, Study
from annotation.services.log import ADMINISTRATOR, log
from annotation.services.studies import study_hold
from foundation.errors import InputError
from foundation.models import User


@transaction.atomic
def member_set_role(membership: Membership, *, role: int, by: User) -> None:
    membership.role = _held(membership).role
    if role == membership.role:
        return
    _keep_an_owner(membership)
    membership.role = role
    membership.save(update_fields=["role"])
    membership.invitations.all().delete()  # or a former owner could let themselves back in
    log(membership.study, by, LogEntry.Action.CHANGED, described(membership))


@transaction.atomic
def member_remove(membership: Membership, *, by: User | None) -> None:
    """Their open invitations go too. Their account and their layers stay. Without `by`, the administrator does it."""
    membership = _held(membership)
    _keep_an_owner(membership)
    log(membership.study, by, LogEntry.Action.REMOVED, described(membership), actor="" if by else ADMINISTRATOR)
    membership.delete()


@transaction.atomic
def owner_appoint(study: Study, user: User) -> None:
    """For the administrator, when a study's owners have left."""
    study_hold(study)
    if not study.memberships.exists():
        raise InputError(f"Study {study.pk} is being imported or deleted, so it cannot be given an owner.")
    if not user.is_active:
        raise InputError(f"{user} is deactivated. Appoint someone who can sign in.")
    membership, _ = study.memberships.update_or_create(user=user, defaults={"role": Role.OWNER})
    log(study, None, LogEntry.Action.APPOINTED, described(membership), actor=ADMINISTRATOR)


def other_owners_exist(membership: Membership) -> bool:
    """A deactivated owner cannot look after a study."""
    owners = membership.study.memberships.filter(role=Role.OWNER, user__is_active=True)
    return owners.exclude(pk=membership.pk).exists()


def described(membership: Membership) -> str:
    return f"Member {membership.user.username}, as {membership.get_role_display().lower()}"


def _held(membership: Membership) -> Membership:
    """As it is once the study is held, so that two owners cannot both step down at once."""
    study_hold(membership.study)
    current = membership.study.memberships.filter(pk=membership.pk).first()
    if current is None:
        raise InputError("They are no longer a member.")
    return current


def _keep_an_owner(leaving: Membership) -> None:
    if leaving.role == Role.OWNER and not other_owners_exist(leaving):
        raise InputError("A study needs an owner. Make someone else an owner first.")
