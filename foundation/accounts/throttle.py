"""Limits on guessing passwords and on sending mail. They are counted in the database, which every process shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from foundation.addresses import client_address
from foundation.errors import InputError
from foundation.models import Attempt, User

WINDOW_MINUTES = 15
GUESSES = 5
GUESSES_PER_ACCOUNT = 20
GUESSES_PER_ADDRESS = 30
MAILS_PER_RECIPIENT = 3
MAILS_PER_ADDRESS = 10
BROWSER_COOKIE = "known-browser"
BROWSER_KNOWN_FOR = timedelta(days=365)

Limits = Mapping[tuple[object, ...], int]


class ThrottledError(InputError):
    def __init__(self) -> None:
        super().__init__(f"Too many attempts. Wait {WINDOW_MINUTES} minutes, then try again.")


@dataclass(frozen=True)
class Counted:
    ids: list[int]

    def forgive(self) -> None:
        """Only this attempt: else anyone could clear their address's count by signing in to their own account."""
        Attempt.objects.filter(pk__in=self.ids).delete()


def guess_count(request: HttpRequest, username: str, user: User | None) -> Counted:
    """A browser that has signed in to the account is counted apart, so that no stranger can lock it out."""
    if user and _is_known(request, user):
        return _count({("known browser", user.pk): GUESSES})
    account, address = username.casefold(), client_address(request)
    return _count(
        {
            ("pair", address, account): GUESSES,
            ("account", account): GUESSES_PER_ACCOUNT,
            ("address", address): GUESSES_PER_ADDRESS,
        }
    )


def confirmation_count(user: User) -> Counted:
    """For someone who is signed in, and is asked for their password again."""
    return _count({("confirmation", user.get_session_auth_hash()): GUESSES})


def mail_count(request: HttpRequest, purpose: str, email: str) -> None:
    _count(
        {(purpose, email.casefold()): MAILS_PER_RECIPIENT, ("mail from", client_address(request)): MAILS_PER_ADDRESS}
    )


def remember_browser(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Until the password changes, since the cookie's signature depends on it."""
    if isinstance(request.user, User):
        response.set_signed_cookie(
            BROWSER_COOKIE,
            "yes",
            request.user.get_session_auth_hash(),
            max_age=BROWSER_KNOWN_FOR,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


def _is_known(request: HttpRequest, user: User) -> bool:
    salt = user.get_session_auth_hash()
    return bool(request.get_signed_cookie(BROWSER_COOKIE, default=None, salt=salt, max_age=BROWSER_KNOWN_FOR))


def _count(limits: Limits) -> Counted:
    """Call it outside any transaction. Each attempt is stored before it is judged, so parallel ones see each other.

    A refused attempt is not kept, so it does not prolong the wait.
    """
    allowed = {salted_hmac("throttle", repr(key), algorithm="sha256").hexdigest(): n for key, n in limits.items()}
    since = timezone.now() - timedelta(minutes=WINDOW_MINUTES)
    counts = Attempt.objects.filter(key__in=allowed, made_at__gt=since).values_list("key").annotate(Count("id"))
    if any(count >= allowed[key] for key, count in counts.all()):  # a flood takes no write lock from coders
        raise ThrottledError
    Attempt.objects.filter(made_at__lte=since).delete()
    counted = Counted([attempt.pk for attempt in Attempt.objects.bulk_create(Attempt(key=key) for key in allowed)])
    if any(count > allowed[key] for key, count in counts.all()):
        counted.forgive()
        raise ThrottledError
    return counted
