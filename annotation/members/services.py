"""Who belongs to a study. Every change is logged, and a study always keeps an owner."""

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.models import LogEntry, Membership, Role, Study
from annotation.services.log import log
from foundation.accounts.services import sign_in_link_create
from foundation.errors import InputError
from foundation.models import User


@transaction.atomic
def member_add(study: Study, *, username: str, role: int, new_account: bool, by: User) -> tuple[Membership, str | None]:
    """The membership, and a sign-in path for a new account only: a link to an existing one would hand it over.

    The caller says which is meant, or a newcomer's name that is already taken would let a stranger in.
    """
    username = User.normalize_username(username.strip())
    alike = User.objects.filter(username__iexact=username)
    user = alike.filter(username=username).first() or alike.first()
    if user and new_account:
        raise InputError(f"The username “{user.username}” is taken. Choose another, or add that existing account.")
    if not user and not new_account:
        raise InputError(f"No account is named “{username}”. Check the spelling, or make a new account.")
    user = user or _account_create(username)
    membership, added = study.memberships.get_or_create(user=user, defaults={"role": role})
    if not added:
        raise InputError(f"“{user.username}” is already a member. Change their role in the list.")
    log(study, by, LogEntry.Action.ADDED, _described(membership))
    return membership, sign_in_link_create(user) if new_account else None


@transaction.atomic
def member_set_role(membership: Membership, *, role: int, by: User) -> None:
    if role == membership.role:
        return
    _keep_an_owner(membership)
    membership.role = role
    membership.save(update_fields=["role"])
    log(membership.study, by, LogEntry.Action.CHANGED, _described(membership))


@transaction.atomic
def member_remove(membership: Membership, *, by: User) -> None:
    """Their account and their layers stay."""
    _keep_an_owner(membership)
    log(membership.study, by, LogEntry.Action.REMOVED, _described(membership))
    membership.delete()


def _account_create(username: str) -> User:
    try:
        User(username=username).clean_fields(exclude=["password"])
    except ValidationError:
        raise InputError("A username has 1 to 150 letters, digits or the signs @ . + - _ and no spaces.") from None
    return User.objects.create_user(username)


def _keep_an_owner(leaving: Membership) -> None:
    owners = leaving.study.memberships.select_for_update().filter(role=Role.OWNER).order_by("id")
    if list(owners) == [leaving]:
        raise InputError("A study needs an owner. Make someone else an owner first.")


def _described(membership: Membership) -> str:
    return f"Member {membership.user.username}, as {Role(membership.role).label.lower()}"
