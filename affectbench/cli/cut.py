import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from affectbench.cli._progress import shown_progress
from affectbench.cli._terminal import printable
from foundation.errors import InputError
from foundation.words import counted

if TYPE_CHECKING:
    from annotation.segments.spans import Span
    from annotation.video import Timeline

TABLE = "clips.csv"
A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("video", type=A_FILE)
@click.option("--segments", required=True, type=A_FILE, help="An ELAN .eaf file, or a table of begin and end times.")
@click.option("--tier", metavar="NAME", help="The tier to cut, where there are several.")
@click.option("--media", metavar="NAME", help="Which of an .eaf file's media VIDEO is, where their offsets differ.")
@click.option("--unit", type=click.Choice(["seconds", "milliseconds"]), help="The unit of a table's bare numbers.")
@click.option(
    "--out", required=True, metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path), help="For the clips."
)
def command(video: Path, segments: Path, tier: str | None, media: str | None, unit: str | None, out: Path) -> None:
    """Cut a video into one MP4 a segment, and list them in clips.csv.

    A clip holds the frames that start in [begin, end), counted from the video's first frame.
    """
    from annotation.elan.choices import ChoiceNeededError, Choices
    from annotation.elan.files import read_spans
    from annotation.segments.cuts import check_frames, kept_s
    from annotation.video import read_timeline
    from foundation.files import Source

    source, choices = Source.from_path(segments), Choices(tier=tier, unit=unit, media=media, video=video.name)
    try:
        _refuse_overwriting(out, [TABLE])
        read_spans(source, None, choices)  # most faults show before a long video is read
        with shown_progress("Finding the frames") as show:
            timeline = read_timeline(video, name=video.name, progress=lambda share: show(share, 1))
        found = read_spans(source, timeline.duration_s, choices)
        check_frames(found.spans, timeline.times_s, file=source.name)
        for warning in found.warnings:
            click.echo(f"Warning: {printable(warning)}", err=True)
        _write(timeline, _named(video.stem, found.spans), out)
    except ChoiceNeededError as error:
        raise click.ClickException(f"{error} Give it with --{error.choice}.") from error
    except OSError as error:
        raise click.ClickException(f"The clips could not be written to {out}: {error.strerror or error}.") from error
    kept = kept_s(((span.begin_s, span.end_s) for span in found.spans), timeline.duration_s)
    click.echo(
        f"Wrote {counted(len(found.spans), 'clip')} and {TABLE} to {printable(str(out))}. "
        f"Kept {kept:,.1f} s of {timeline.duration_s:,.1f} s ({kept / timeline.duration_s:.0%})."
    )


def _named(recording: str, spans: "list[Span]") -> "dict[str, Span]":
    from annotation.segments.cuts import clip_name

    named: dict[str, Span] = {}
    for span in spans:
        named[clip_name(recording, span, named.__contains__)] = span
    return named


def _refuse_overwriting(out: Path, files: list[str]) -> None:
    if taken := next((file for file in files if (out / file).exists()), None):
        raise InputError(f"{out / taken} exists already. Choose another folder with --out, or remove the earlier cut.")


def _write(timeline: "Timeline", clips: "dict[str, Span]", out: Path) -> None:
    """The files appear together, so a cut that fails or is interrupted leaves none."""
    from annotation.segments.cuts import span_columns
    from annotation.video import cut, frames_in, on_all_cores
    from foundation.tables import csv_chunks

    files = [*(f"{name}.mp4" for name in clips), TABLE]
    _refuse_overwriting(out, files)
    out.mkdir(parents=True, exist_ok=True)
    click.echo(f"Cutting {counted(len(clips), 'segment')} from {printable(timeline.name)}", err=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".cutting-") as scratch:

        def make(name: str) -> dict[str, object]:
            span = clips[name]
            cut(timeline, span.begin_s, span.end_s, Path(scratch, f"{name}.mp4"))
            frames = frames_in(timeline.times_s, span.begin_s, span.end_s)
            columns = span_columns(span, timeline.source.stem)
            return {"clip": name, **columns, "first_frame": frames[0], "last_frame": frames[-1]}

        rows = []
        with shown_progress("Cutting", "clips", waiting="Cutting") as show, on_all_cores(make, list(clips)) as made:
            for row in made:
                rows.append(row)
                show(len(rows), len(clips))
        table = csv_chunks(list(rows[0]), (row.values() for row in rows), byte_order_mark=False)
        Path(scratch, TABLE).write_bytes(b"".join(table))
        for file in files:
            Path(scratch, file).rename(out / file)
