from pathlib import Path

import click

from affectbench.cli._progress import shown_progress


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only verify that the backup is whole.")
def command(file: Path, check: bool) -> None:
    """Restore the backup in FILE to a new, empty installation."""
    from affectbench.backup.container import verified
    from affectbench.cli._backups import described, installation_as_it_is

    if not file.is_file():
        raise click.ClickException("A backup is read twice, so it must be a file, not a pipe.")
    with shown_progress("Verifying") as verifying, verified(file, verifying) as backup:
        if check:
            click.echo(f"{file} is whole. It holds {described(backup.manifest)}")
            return
        after_failure = "The restore did not finish. Run it again to carry on."
        with installation_as_it_is(after_failure), shown_progress("Restoring", waiting="Restoring") as progress:
            from affectbench.backup.restoring import backup_restore

            backup_restore(backup, progress)
    click.echo(f"Restored {described(backup.manifest)}\nErase again anyone who was erased or withdrew after that time.")
