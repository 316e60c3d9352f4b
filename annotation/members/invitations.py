"""Links that let one person into a study. They open no account: whoever joins brings or makes their own."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.members.services import described
from annotation.models import LogEntry, MemberInvitation, Membership, Role, Study
from annotation.services.log import log
from annotation.services.studies import study_hold
from foundation.accounts.services import user_store
from foundation.errors import InputError
from foundation.models import User
from foundation.secrets import digest, new_secret

LIFE = timedelta(days=7)
MAX_OPEN = 100


def open_invitations() -> QuerySet[MemberInvitation]:
    return MemberInvitation.objects.filter(expires_at__gt=timezone.now()).select_related("inviter__user")


def invitations_to(study: Study) -> QuerySet[MemberInvitation]:
    return open_invitations().filter(inviter__study=study).order_by("id")


def invitation_with(secret: str) -> MemberInvitation | None:
    return open_invitations().filter(digest=digest(secret)).first()


@transaction.atomic
def invitation_create(study: Study, *, role: int, note: str = "", by: User) -> tuple[MemberInvitation, str]:
    """The invitation, and its path, which cannot be shown again."""
    study_hold(study)
    inviter = study.memberships.filter(user=by, role=Role.OWNER).first()
    if inviter is None:
        raise InputError("Only an owner can invite.")
    MemberInvitation.objects.filter(inviter__study=study, expires_at__lte=timezone.now()).delete()
    if invitations_to(study).count() >= MAX_OPEN:
        raise InputError(f"A study can have {MAX_OPEN} open invitations. Revoke one first.")
    secret = new_secret()
    invitation = inviter.invitations.create(
        role=role, note=note, digest=digest(secret), expires_at=timezone.now() + LIFE
    )
    log(study, by, LogEntry.Action.INVITED, _named(invitation))
    return invitation, reverse("join", args=[secret])


@transaction.atomic
def invitation_revoke(invitation: MemberInvitation, *, by: User) -> None:
    _use_up(invitation)
    log(invitation.inviter.study, by, LogEntry.Action.REVOKED, _named(invitation))


@transaction.atomic
def invitation_accept(invitation: MemberInvitation, user: User) -> Membership:
    """A new account comes unsaved, and is stored only if the invitation still holds."""
    _use_up(invitation)
    study = invitation.inviter.study
    membership, joined = study.memberships.get_or_create(
        user=user if user.pk else user_store(user), defaults={"role": invitation.role}
    )
    if not joined:
        raise InputError("You are already a member, so the link is still unused.")
    log(study, user, LogEntry.Action.JOINED, described(membership), reason=f"Invitation {invitation.pk}")
    return membership


def _use_up(invitation: MemberInvitation) -> None:
    """Of two requests at once, only the one whose delete counted goes on."""
    study_hold(invitation.inviter.study)
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise InputError("This invitation was already used or revoked, or has expired.")


def _named(invitation: MemberInvitation) -> str:
    return f"Invitation {invitation.pk}, for a new {invitation.get_role_display().lower()}"
