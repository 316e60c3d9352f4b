from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--owner", help="The account that gets the study. By default, the first.")
def command(file: Path, owner: str | None) -> None:
    """Make a new study from the archive FILE."""
    from affectbench.startup import open_installation

    open_installation()
    from affectbench.cli._progress import shown_progress
    from affectbench.transfer.importing import import_path
    from foundation.accounts.services import user_first
    from foundation.models import User

    user = User.objects.filter(username=owner).first() if owner else user_first()
    if user is None:
        raise click.ClickException(f"There is no account named “{owner}”.")
    with shown_progress("Importing", waiting="Importing") as show:
        study = import_path(user, file, lambda done: show(done, 1))
    click.echo(f"Imported “{study.name}” as study {study.pk}, owned by {user}. Its rounds are closed, with new links.")
