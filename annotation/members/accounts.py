"""A researcher's account across all studies: shutting it out, handing out its data, and erasing it."""

from typing import Any

from django.db import transaction

from annotation.members.services import member_remove, other_owners_exist
from annotation.models import Layer, LogEntry, MemberInvitation, Role, Study
from annotation.services import traces
from foundation.accounts.services import user_deactivate
from foundation.errors import InputError
from foundation.models import User

ERASED = "an erased account"


def studies_only_owned_by(user: User) -> list[Study]:
    owned = user.memberships.filter(role=Role.OWNER).select_related("study")
    return [membership.study for membership in owned if not other_owners_exist(membership)]


@transaction.atomic
def account_deactivate(user: User) -> None:
    """Even a study's only owner: a stolen account cannot wait. They stay its owner until another is appointed."""
    user_deactivate(user)
    MemberInvitation.objects.filter(inviter__user=user).delete()


def account_data(user: User) -> dict[str, Any]:
    return {
        **{name: getattr(user, name) for name in ("username", "email", "is_active", "date_joined", "last_login")},
        "tokens": list(user.api_tokens.values("name", "created_at", "used_at")),
        "studies": [
            {"study": membership.study.name, "role": membership.get_role_display()}
            for membership in user.memberships.select_related("study")
        ],
        "layers": list(user.layers.values("recording__study__name", "name")),
        "log": list(LogEntry.objects.filter(user=user).order_by("id").values("study__name", "action", "created_at")),
    }


@transaction.atomic
def account_erase(user: User) -> None:
    """Their work and their entries in the logs stay, without their name."""
    if studies := studies_only_owned_by(user):
        listed = ", ".join(f"{study.pk} (“{study.name}”)" for study in studies)
        raise InputError(f"{user} is the only owner of study {listed}. Appoint another owner first.")
    for membership in user.memberships.all():
        member_remove(membership, by=None)
    named = f"Member {user.username},"
    for entry in LogEntry.objects.filter(detail__startswith=named):
        LogEntry.objects.filter(pk=entry.pk).update(detail=entry.detail.replace(named, f"{ERASED.capitalize()},"))
    for layer in user.layers.all():
        Layer.objects.filter(pk=layer.pk).update(name=f"Layer {layer.pk}, of {ERASED}")
    user.column_mappings.all().delete()
    user.delete()
    traces.remains_schedule([])
