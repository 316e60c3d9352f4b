import click


@click.command()
@click.argument("username", required=False)
@click.option("--port", default=8000, show_default=True, help="The server's port, where AFFECTBENCH_URL is not set.")
def command(username: str | None, port: int) -> None:
    """Print a one-time sign-in link for USERNAME, or for the first account."""
    from affectbench.startup import open_installation

    open_installation()
    from django.conf import settings

    from foundation.accounts.services import sign_in_link_create, user_first
    from foundation.models import User

    user = User.objects.filter(username=username).first() if username else user_first()
    if user is None:
        raise click.ClickException(f"There is no account named “{username}”.")
    click.echo((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + sign_in_link_create(user))
