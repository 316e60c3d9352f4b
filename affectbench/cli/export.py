from pathlib import Path

import click


@click.command()
@click.argument("study")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def command(study: str, file: Path | None) -> None:
    """Write a study to one archive.

    STUDY is its name or id. Another installation can import FILE.
    """
    from affectbench.startup import open_installation

    open_installation()
    from affectbench.cli._progress import shown_progress
    from affectbench.transfer.exporting import archive_save, file_name_of
    from annotation.models import Study
    from foundation.words import counted

    studies = list(Study.objects.exclude(memberships=None).order_by("id"))
    found = [one for one in studies if str(one.pk) == study] or [one for one in studies if one.name == study]
    if len(found) != 1:
        choices = "".join(f"\n  {one.pk}  {one.name}" for one in found or studies) or " There is none."
        raise click.ClickException(
            f"{'Several studies are' if found else 'No study is'} “{study}”. Give an id:{choices}"
        )
    file = file or Path(file_name_of(found[0]))
    if file.exists():
        raise click.ClickException(f"{file} exists already. Choose another name.")
    try:
        with shown_progress("Writing the archive", waiting="Exporting") as show:
            manifest = archive_save(found[0], file, lambda done: show(done, 1))
    except OSError as error:
        raise click.ClickException(f"{file} could not be written: {error.strerror}.") from error
    click.echo(f"Wrote {file}. It holds personal data and is not encrypted.")
    if manifest.unfinished_uploads:
        click.echo(f"Left out: {counted(manifest.unfinished_uploads, 'unfinished upload')}.")
