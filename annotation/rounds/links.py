from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Invitation, Round
from annotation.recruitment import Recruitment


def coding_link(request: HttpRequest, round_: Round) -> str:
    """At the public address where there is one, even for a researcher who works on the server itself."""
    path = reverse("coding", args=[round_.code])
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def link_to_paste(request: HttpRequest, round_: Round) -> str:
    """The coding link as the round's recruitment service wants it."""
    return Recruitment(**round_.recruitment).link_to_paste(coding_link(request, round_))


def invitation_link(request: HttpRequest, invitation: Invitation) -> str:
    return f"{coding_link(request, invitation.round)}?invitation={invitation.secret}"
