"""`affectbench evaluate`: a report's figures from files."""

import sys
from pathlib import Path
from typing import Any

import click

from affectbench.cli._options import meanings
from affectbench.cli._progress import shown_progress

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _html_file(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the evaluation, and so that a slip cannot overwrite a table."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("The report is a web page. Give it a name that ends in .html.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder “{path.parent}”.")
    return path


def _filters(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for text in given:
        column, _, value = map(str.strip, text.partition("="))
        if not (column and value):
            raise click.BadParameter(f"Write “{text}” as COLUMN=VALUE, such as subject=s01.")
        filters.setdefault(column, []).append(value)
    return filters


@click.command(context_settings={"show_default": True})
@click.option("--clips", type=FILE, help="Columns: clip, and optionally emotion, condition and subject.")
@click.option("--judgements", type=FILE, help="Columns: clip, coder, label, and optionally ratings such as confidence.")
@click.option("--coders", type=FILE, help="Columns: coder, then attributes.")
@click.option(
    "--column",
    "columns",
    metavar="ROLE=COLUMN",
    multiple=True,
    callback=meanings,
    help="Which column of the judgements is what: coder=Pt.id. For the other tables: clips.emotion=truth.",
)
@click.option(
    "--map", "spellings", metavar="WORD=LABEL", multiple=True, callback=meanings, help="What a word means: 1=anger."
)
@click.option("--wide", is_flag=True, default=None, help="Every judgement column without another role is a coder's.")
@click.option("--rating", "ratings", metavar="NAME", multiple=True, help="A further rating scale. May be repeated.")
@click.option(
    "--repeats",
    type=click.Choice(["first", "last"], case_sensitive=False),
    help="The row to keep where a coder judges a clip twice. Without it, that is refused.",
)
@click.option(
    "--outputs",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="A file, folder or zip of classifiers' outputs, per clip or per frame. May be repeated.",
)
@click.option(
    "--labels",
    metavar="A,B,...",
    help="The scored labels. By default the six emotions where every intended label is among them, else all seen.",
)
@click.option("--escape", metavar="LABEL", default="other", help="The label that means “no/other emotion”.")
@click.option(
    "--method",
    type=click.Choice(["default", "published"], case_sensitive=False),
    default="default",
    help="“published” is the method of Dupré et al. (2020).",
)
@click.option("--seed", type=int, default=0, help="For everything that is resampled.")
@click.option(
    "--reference",
    type=click.Choice(["automatic", "intended", "majority", "weighted", "dawid-skene"], case_sensitive=False),
    default="automatic",
    help="What counts as right. “automatic” is the intended label if clips have one, else the majority.",
)
@click.option("--quorum", type=int, default=1, help="The fewest votes with which a label can be the majority label.")
@click.option(
    "--pooling",
    type=click.Choice(["odds", "mean", "peak", "vote"], case_sensitive=False),
    default="odds",
    help="How frames become one answer a clip.",
)
@click.option(
    "--scale",
    type=click.Choice(["probability", "percent", "log10-odds"], case_sensitive=False),
    help="The scale of frame scores, where the file does not show it.",
)
@click.option(
    "--where",
    metavar="COLUMN=VALUE",
    multiple=True,
    callback=_filters,
    help="Keep only such clips. Repeat it for more values or columns.",
)
@click.option(
    "--round", "rounds", metavar="NAME", multiple=True, help="Keep only this round and its clips. May be repeated."
)
@click.option("--words", type=FILE, help="Columns: word, label. Replaces the shipped list for mapping other_text.")
@click.option(
    "--other-answers",
    type=click.Choice(["mapped", "raw"], case_sensitive=False),
    default="mapped",
    help="“mapped” counts an escape answer as the label that its other_text means.",
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "csv"], case_sensitive=False),
    default="text",
    help="“text” is a summary. “csv” has every figure, at full precision.",
)
@click.option(
    "--report",
    "document",
    metavar="FILE.html",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_html_file,
    help="Also write every figure and a methods paragraph to one file that opens offline.",
)
@click.option("--title", default="Evaluation", help="The heading of that file.")
@click.option("--simulated", is_flag=True, help="Mark that file and its charts as showing simulated data.")
def command(layout: str, document: Path | None, title: str, simulated: bool, **options: Any) -> None:
    """Compute the leaderboard and agreement from files.

    It needs no server, and computes what the inputs allow: judgements alone give agreement and consensus.
    """
    with shown_progress(waiting="Evaluating") as progress:
        from affectbench.cli._summary import summary
        from affectbench.python_api import evaluate, html_report
        from foundation.tables import csv_chunks

        report = evaluate(**options, progress=progress)
    if layout == "csv":
        figures = report.figures.drop(columns=["n", "note"])
        rows = figures.itertuples(index=False)
        sys.stdout.buffer.writelines(csv_chunks(list(figures.columns), rows, byte_order_mark=False))
    else:
        click.echo(summary(report))
    for note in report.notes:
        click.echo(f"Note: {note}", err=True)
    if document:
        with shown_progress(waiting="Drawing the report"):
            html = html_report(report, title=title, simulated=simulated)
        try:
            document.write_text(html, encoding="utf-8")
        except OSError as error:
            raise click.FileError(str(document), error.strerror) from error
        click.echo(f"Wrote {document}.", err=True)
