"""The two mails that accounts send. Their links start with the configured address, never with a request's host."""

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.core import signing
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from foundation.accounts.services import reset_link
from foundation.accounts.throttle import mail_count
from foundation.errors import InputError
from foundation.jobs import enqueue
from foundation.models import User

SEND_RESET = "foundation.send_reset"


def can_send_mail() -> bool:
    return bool(settings.EMAIL_URL and settings.PUBLIC_URL)


def reset_request(request: HttpRequest, email: str) -> None:
    """A job is made whether or not an account has the address, so that neither time nor an error tells."""
    mail_count(request, "reset", email)
    user_ids = [user.pk for user in PasswordResetForm().get_users(email)]
    enqueue(SEND_RESET, {"user_ids": user_ids}, scope="accounts", title="Sending a password reset")


def reset_send(user_ids: list[int]) -> None:
    for user in User.objects.filter(pk__in=user_ids, is_active=True).exclude(email=""):
        _send(user.email, "Reset your Affectbench password", "accounts/reset_mail.txt", user, reset_link(user))


def email_propose(request: HttpRequest, user: User, email: str) -> None:
    """The address counts only once its link is followed: a mistyped one would let a stranger reset the password."""
    mail_count(request, "confirm", email)
    path = reverse("email-confirm", args=[signing.dumps(email, salt=_salt(user))])
    try:
        _send(email, "Confirm your address for Affectbench", "accounts/confirm_mail.txt", user, path)
    except OSError as error:
        raise InputError("The mail could not be sent. Check the address, or tell your administrator.") from error


def email_proposed(user: User, signature: str) -> str | None:
    try:
        return str(signing.loads(signature, salt=_salt(user), max_age=settings.PASSWORD_RESET_TIMEOUT))
    except signing.BadSignature:
        return None


def _salt(user: User) -> str:
    """A link is for one account, and ends with a change of its password or address."""
    return f"email {user.pk} {user.get_session_auth_hash()} {user.email}"


def _send(to: str, subject: str, template: str, user: User, path: str) -> None:
    body = render_to_string(template, {"username": user.username, "link": settings.PUBLIC_URL + path})
    send_mail(subject, body, None, [to])
