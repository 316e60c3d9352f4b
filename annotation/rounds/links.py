from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Invitation, Round
from annotation.rounds.recruitment import Recruitment
from foundation.addresses import public_address


def coding_link(request: HttpRequest, round_: Round) -> str:
    return public_address(request, reverse("coding", args=[round_.code]))


def link_to_paste(request: HttpRequest, round_: Round) -> str:
    """The coding link as the round's recruitment service wants it."""
    return Recruitment(**round_.recruitment).link_to_paste(coding_link(request, round_))


def invitation_link(request: HttpRequest, invitation: Invitation) -> str:
    return f"{coding_link(request, invitation.round)}?invitation={invitation.secret}"
