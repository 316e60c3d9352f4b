import json
from typing import TYPE_CHECKING

import click

from affectbench.cli._accounts import account_named, check_active, echo_link, port_option

if TYPE_CHECKING:
    from foundation.models import User


def _found(context: click.Context, parameter: click.Parameter, username: str) -> "User":
    return account_named(username)


account_argument = click.argument("user", metavar="USERNAME", callback=_found)


@click.group()
def command() -> None:
    """Manage researchers' accounts."""


@command.command("list")
def list_accounts() -> None:
    """Print every account."""
    from affectbench.startup import open_installation

    open_installation()
    from django.db.models import Count

    from foundation.models import User

    rows = [("USERNAME", "STATE", "STUDIES", "LAST SIGN-IN", "EMAIL")]
    for user in User.objects.annotate(studies=Count("memberships")).order_by("id"):
        last = f"{user.last_login:%Y-%m-%d}" if user.last_login else "never"
        rows.append((user.username, "active" if user.is_active else "deactivated", str(user.studies), last, user.email))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@command.command()
@click.argument("username")
@port_option
def add(username: str, port: int) -> None:
    """Make an account, and print a link for choosing its password."""
    from affectbench.startup import open_installation

    open_installation()
    from foundation.accounts.services import reset_link, user_build, user_first, user_store

    user_first()  # the server prints sign-in links for the first account, so that one is the administrator's
    echo_link(user_store(user_build(username)), reset_link, port)


@command.command()
@account_argument
@port_option
def reset(user: "User", port: int) -> None:
    """Print a link for choosing a new password. It works once, within 24 hours."""
    from foundation.accounts.services import reset_link

    echo_link(user, reset_link, port)


@command.command()
@click.argument("username", required=False)
def token(username: str | None) -> None:
    """Print a new API token for USERNAME, or for the first account."""
    user = account_named(username)
    from foundation.accounts.services import api_token_create

    check_active(user)
    click.echo(api_token_create(user, name="Made on the server")[1])


@command.command()
@account_argument
def deactivate(user: "User") -> None:
    """Shut USERNAME out at once. Their password, sessions, tokens and invitations stop working."""
    from annotation.members.accounts import account_deactivate, studies_only_owned_by

    account_deactivate(user)
    click.echo(f"{user} is deactivated.")
    for study in studies_only_owned_by(user):
        click.echo(f"“{study.name}” has no other owner. Run: affectbench accounts appoint USERNAME {study.pk}")


@command.command()
@account_argument
@port_option
def activate(user: "User", port: int) -> None:
    """Let USERNAME back in, with a link for choosing a password."""
    from foundation.accounts.services import reset_link, user_activate

    user_activate(user)
    echo_link(user, reset_link, port)


@command.command()
@account_argument
@click.argument("study_id", type=int)
def appoint(user: "User", study_id: int) -> None:
    """Make USERNAME an owner of a study. Its log says so."""
    from annotation.members.services import owner_appoint
    from annotation.models import Study

    study = Study.objects.filter(pk=study_id).first()
    if study is None:
        raise click.ClickException(f"There is no study {study_id}.")
    owner_appoint(study, user)
    click.echo(f"{user} is an owner of “{study.name}”.")


@command.command()
@account_argument
def export(user: "User") -> None:
    """Print what is held about USERNAME, as JSON."""
    from annotation.members.accounts import account_data

    click.echo(json.dumps(account_data(user), default=str, ensure_ascii=False, indent=2))


@command.command()
@account_argument
@click.confirmation_option(prompt="Erase this account for good?")
def erase(user: "User") -> None:
    """Delete USERNAME for good. Their work stays, without their name."""
    from annotation.members.accounts import account_erase

    account_erase(user)
    click.echo("The account is erased.")
