import os
from pathlib import Path

import click

from affectbench.cli._progress import shown_progress

NICENESS = 5  # coders' answers come first


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--allow-missing", is_flag=True, help="Write the backup even if stored files have been lost.")
def command(file: Path, allow_missing: bool) -> None:
    """Write the database, stored files and secret key to FILE. Coders can keep working."""
    from affectbench.cli._backups import described, installation_as_it_is

    _check_installed()
    if not file.parent.is_dir():
        raise click.ClickException(f"The folder {file.parent} does not exist.")
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    with (
        installation_as_it_is("No backup was written."),
        shown_progress("Backing up", waiting="Backing up") as progress,
    ):
        from affectbench.backup.taking import backup_take

        manifest = backup_take(file, progress, allow_missing=allow_missing)
    click.echo(f"{file} ({file.stat().st_size / 1e6:,.1f} MB) holds {described(manifest)}")


def _check_installed() -> None:
    """Before the settings load, since they would make a data folder and a key."""
    from affectbench.home import KEY_FILE, check_not_restoring, data_folder_path

    home = data_folder_path()
    check_not_restoring(home)
    has_key = os.environ.get("AFFECTBENCH_SECRET_KEY") or (home / KEY_FILE).exists()
    if not has_key or not (home.exists() or os.environ.get("DATABASE_URL")):
        raise click.ClickException(f"There is no installation in {home}. Set the same variables as for the server.")
