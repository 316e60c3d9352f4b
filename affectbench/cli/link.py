import click

from affectbench.cli._accounts import account_named, echo_link, port_option


@click.command()
@click.argument("username", required=False)
@port_option
def command(username: str | None, port: int) -> None:
    """Print a sign-in link that works once.

    It is for USERNAME, or else for the first account.
    """
    user = account_named(username)
    from foundation.accounts.services import sign_in_link_create

    echo_link(user, sign_in_link_create, port)
