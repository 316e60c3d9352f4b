from typing import cast

from django.http import HttpRequest

from foundation.models import User


def acting_user(request: HttpRequest) -> User:
    """For a page or endpoint that is closed to strangers, as all are unless they say otherwise."""
    return cast(User, request.user)
