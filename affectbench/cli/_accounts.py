"""What the commands that name an account share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from foundation.models import User

port_option = click.option(
    "--port", default=8000, show_default=True, help="The server's port, where AFFECTBENCH_URL is not set."
)


def account_named(username: str | None) -> "User":
    """Opens the installation. Without a name, it gives the first account."""
    from affectbench.startup import open_installation

    open_installation()
    from foundation.accounts.services import user_first, user_named

    user = user_first() if username is None else user_named(username)
    if user is None:
        raise click.ClickException(f"There is no account named “{username}”. See: affectbench accounts list")
    return user


def check_active(user: "User") -> None:
    if not user.is_active:
        raise click.ClickException(f"{user} is deactivated. To undo that, run: affectbench accounts activate {user}")


def echo_link(user: "User", path_for: Callable[["User"], str], port: int) -> None:
    from django.conf import settings

    check_active(user)
    click.echo((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + path_for(user))
