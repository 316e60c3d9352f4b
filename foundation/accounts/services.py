from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from foundation.models import ApiToken, SignInLink, User
from foundation.secrets import digest, new_secret

FIRST_USERNAME = "researcher"
SIGN_IN_LINK_LIFE = timedelta(hours=24)


@transaction.atomic
def user_first() -> User:
    """The installation's first account, made on first start with no password."""
    return User.objects.order_by("id").first() or User.objects.create_user(FIRST_USERNAME)


@transaction.atomic
def sign_in_link_create(user: User) -> str:
    """A path that signs the user in once. It replaces their earlier one."""
    secret = new_secret()
    user.sign_in_links.all().delete()
    user.sign_in_links.create(digest=digest(secret), expires_at=timezone.now() + SIGN_IN_LINK_LIFE)
    return reverse("sign-in-link", args=[secret])


def sign_in_link_redeem(secret: str) -> User | None:
    links = SignInLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now(), user__is_active=True)
    link = links.select_related("user").first()
    # Of two requests at once, only the one whose delete counted gets in.
    return link.user if link and links.delete()[0] else None


def api_token_create(user: User, *, name: str) -> tuple[ApiToken, str]:
    """The token, and its secret, which cannot be shown again."""
    secret = new_secret()
    return user.api_tokens.create(name=name, digest=digest(secret)), secret
