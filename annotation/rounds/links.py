from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Round


def coding_link(request: HttpRequest, round_: Round) -> str:
    """At the public address where there is one, even for a researcher who works on the server itself."""
    path = reverse("coding", args=[round_.code])
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
