import sys
from pathlib import Path

import click

from affectbench.cli._options import meanings
from affectbench.cli._progress import shown_progress


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--scale",
    type=click.Choice(["probability", "percent", "log10-odds"]),
    help="The scores' scale, where the rows do not add up to 1 or 100.",
)
@click.option("--labels", metavar="A,B,...", help="The labels to score.  [default: the six basic emotions]")
@click.option("--classifier", metavar="NAME", help="The classifier's name, for files that do not give it.")
@click.option(
    "--pooling",
    type=click.Choice(["odds", "mean", "peak", "vote"]),
    default="odds",
    show_default=True,
    help="How frames become one answer a clip.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=meanings,
    metavar="ROLE=COLUMN",
    help="Which column is which: clip=Stimulus.",
)
@click.option(
    "--map",
    "renames",
    multiple=True,
    callback=meanings,
    metavar="NAME=LABEL",
    help="What a name means: Freude=happiness.",
)
@click.option(
    "--preset",
    type=click.Choice(["morphcast", "visage", "neurodata", "crowdemotion", "openface3"]),
    help="The vendor whose scores are in a table of your own making.",
)
def command(
    paths: tuple[Path, ...],
    scale: str | None,
    labels: str | None,
    classifier: str | None,
    pooling: str,
    columns: dict[str, str | None],
    renames: dict[str, str | None],
    preset: str | None,
) -> None:
    """Pool classifiers' outputs into one label a clip, and print CSV.

    Each PATH is a file, a folder or a zip.
    """
    from evaluation.vendors import SIX_EMOTIONS, Options, score_outputs
    from foundation.tables import csv_chunks

    scored_labels = [label.strip() for label in labels.split(",") if label.strip()] if labels else SIX_EMOTIONS
    options = Options(classifier, scale, columns, renames, preset)
    with shown_progress(waiting="Scoring") as progress:
        scored = score_outputs(paths, scored_labels, options=options, progress=progress)
    for warning in scored.summary["warnings"]:
        click.echo(f"Warning: {warning}", err=True)
    outputs = scored.outputs[scored.outputs["pooling"].fillna(pooling) == pooling]
    fixed = ["classifier", "clip", "frames_with_face", "several_faces", "label", "confidence"]
    rows = outputs[[*fixed, *(f"share:{label}" for label in scored_labels)]].itertuples(index=False)
    sys.stdout.buffer.writelines(csv_chunks([*fixed, *scored_labels], rows, byte_order_mark=False))
