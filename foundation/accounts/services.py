from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import IntegrityError, OperationalError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from foundation.errors import InputError
from foundation.models import ApiToken, SignInLink, User
from foundation.secrets import digest, new_secret

FIRST_USERNAME = "researcher"
SIGN_IN_LINK_LIFE = timedelta(hours=24)
TOKEN_USE_NOTED_EVERY = timedelta(hours=1)  # so that reading through the API does not queue for the write lock
TAKEN = "That username is taken. Choose another."


@transaction.atomic
def user_first() -> User:
    """The installation's first account, made on first start with no password."""
    return User.objects.order_by("id").first() or User.objects.create_user(FIRST_USERNAME)


def user_named(username: str) -> User | None:
    """In any letter case."""
    return User.objects.filter(username__iexact=User.normalize_username(username.strip())).first()


def check_username(username: str) -> str:
    """A free and well-formed name, as it will be stored."""
    username = User.normalize_username(username.strip())
    try:
        User(username=username).clean_fields(exclude=["password"])
    except ValidationError:
        raise InputError("A username has 1 to 150 letters, digits or the signs @ . + - _ and no spaces.") from None
    if user_named(username):
        raise InputError(TAKEN)
    return username


def user_build(username: str, password: str | None = None) -> User:
    """Not yet saved: hashing is slow on purpose, and must not happen while a transaction holds the write lock."""
    user = User(username=check_username(username))
    user.set_password(password)
    return user


def user_store(user: User) -> User:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise InputError(TAKEN) from None
    return user


@transaction.atomic
def user_deactivate(user: User) -> None:
    """Every way in is destroyed, so that activating the account again revives no session, token or link."""
    user.is_active = False
    user.set_unusable_password()
    user.save(update_fields=["is_active", "password"])
    user.api_tokens.all().delete()
    user.sign_in_links.all().delete()


def user_activate(user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])


@transaction.atomic
def password_store(user: User, *, revoke_tokens: bool) -> None:
    """For a password already set on `user`. Whoever had broken in may have made a token, which asks for no password."""
    user.save(update_fields=["password"])  # saving more could undo a deactivation made meanwhile
    user.sign_in_links.all().delete()
    if revoke_tokens:
        user.api_tokens.all().delete()


def email_set(user: User, email: str) -> None:
    user.email = email
    user.save(update_fields=["email"])


def reset_link(user: User) -> str:
    """A path at which to choose a password. Opening it uses nothing up; choosing one, or signing in, ends it."""
    return reverse("reset", args=[urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)])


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


def api_token_revoke(token: ApiToken) -> None:
    token.delete()


def api_token_use(secret: str) -> ApiToken | None:
    token = ApiToken.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    now = timezone.now()
    if token and (token.used_at is None or now - token.used_at > TOKEN_USE_NOTED_EVERY):
        with suppress(OperationalError):  # a full disk must not stop anyone from reading
            ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token
