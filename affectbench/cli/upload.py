"""`affectbench upload`: send classifiers' outputs to a running server."""

import os
from pathlib import Path

import click

TOKEN = "AFFECTBENCH_TOKEN"


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@click.option("--study", type=int, required=True, metavar="ID", help="The number in the study's address.")
@click.option("--server", metavar="URL", default="http://127.0.0.1:8000", show_default=True, help="Its address.")
@click.option("--classifier", metavar="NAME", help="The classifier's name, for files that do not give it.")
@click.option(
    "--scale",
    type=click.Choice(["probability", "percent", "log10-odds"], case_sensitive=False),
    help="The scores' scale, where neither the format nor the rows show it.",
)
@click.option("--yes", "-y", is_flag=True, help="Make the outputs count without asking.")
def command(
    paths: tuple[Path, ...], study: int, server: str, classifier: str | None, scale: str | None, yes: bool
) -> None:
    """Send classifiers' outputs to a study, and ask before they count.

    Each PATH is a file, a folder or a zip. Put an API token from your account page in AFFECTBENCH_TOKEN.
    """
    from affectbench.cli._uploading import StudyClient, files_under, understood

    token = os.environ.get(TOKEN, "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise click.ClickException(f"Make an API token on your account page, and put it in {TOKEN}.")
    files = files_under(paths)
    with StudyClient(server, study, token) as client:
        upload = client.wait(client.send(files, {"classifier": classifier or "", "scale": scale or ""}), "Reading")
        if upload["state"] == "ready":
            click.echo(understood(upload["understood"]))
            if not (yes or click.confirm("Make this count?", err=True)):
                raise click.ClickException(
                    f"Nothing counts yet. Change, confirm or discard it at {client.page(upload)}"
                )
            upload = client.wait(client.confirm(upload), "Storing")
        click.echo(client.outcome(upload))
