"""What the coders and the classifiers made of one clip. It is read live, and counts as the default report does."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from annotation.models import Clip, Study
from evaluation.figures import theme
from evaluation.figures.parts import Cell, Column, Figure, Table, count, decimals, number, percent
from evaluation.figures.timeline import timeline
from evaluation.frames import read_frames
from evaluation.free_text import own_word_table
from evaluation.models import Run, Score
from evaluation.selectors import runs_of
from evaluation.stats import Inputs, Settings
from evaluation.stats.filters import narrow
from evaluation.stats.findings import Findings
from evaluation.stats.other_answers import map_answers
from evaluation.stats.pooling import POOLINGS
from foundation.words import counted

VOTE_FIELDS = ("clip", "coder", "round__name", "label", "other_text")


def clip_figures(study: Study, clip: Clip, *, in_full: str = "") -> tuple[list[Figure], list[Figure]]:
    """The votes and answers, and the timelines. The timeline whose slug is `in_full` has every frame in its table."""
    runs = {run.pk: run for run in runs_of(study).filter(counts=True).order_by("classifier__name")}
    found: dict[int, dict[str, Score]] = {}
    for score in clip.scores.filter(run__in=runs):
        found.setdefault(score.run_id, {})[score.pooling] = score
    scores = [(run, found.get(pk, {})) for pk, run in runs.items()]
    summaries = [_votes(study, clip), _answers(clip, scores) if scores else None]
    timelines = [_timeline(study, clip, run, pooled.values(), in_full) for run, pooled in scores]
    return list(filter(None, summaries)), list(filter(None, timelines))


def counted_votes(study: Study, rows: Sequence[tuple[Any, ...]]) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Of judgements' `VOTE_FIELDS`, those that the default report counts, and those that free text relabelled."""
    table = pd.DataFrame(list(rows), columns=["clip", "coder", "round", "label", "other_text"], dtype="str")
    settings, findings = Settings(tuple(study.labels), study.escape or None), Findings()
    inputs = narrow(Inputs(judgements=table.replace("", None), words=own_word_table(study)), settings, findings)
    inputs, mapped = map_answers(inputs, settings, findings)
    return table if inputs.judgements is None else inputs.judgements, mapped


def _votes(study: Study, clip: Clip) -> Figure | None:
    if not (rows := list(clip.judgements.usable().values_list(*VOTE_FIELDS))):
        return None
    table, mapped = counted_votes(study, rows)
    votes = table["label"].value_counts()
    total = int(votes.sum())
    rows_shown = [
        [_label(str(label), clip), count(number_of), number(number_of / total, percent)]
        for label, number_of in sorted(votes.items(), key=lambda item: (-item[1], item[0]))
    ]
    remarks = [f"{counted(total, 'coder')}, one vote each."]
    if mapped is not None:
        remarks.append(f"Votes mapped from the free text of “{study.escape}”: {len(mapped):,}.")
    columns = [Column("Label"), Column("Votes", numeric=True), Column("Share", numeric=True)]
    return Figure("votes", "Votes", " ".join(remarks), Table(columns, rows_shown), private=True)


def _answers(clip: Clip, scores: Sequence[tuple[Run, dict[str, Score]]]) -> Figure:
    rows = []
    for run, pooled in scores:
        name = Cell(run.classifier.name, colour=theme.classifier_colour(run.classifier.colour_slot))
        score = pooled.get(Settings.pooling) or pooled.get("")
        if score is None:
            rows.append([name, Cell("", "not reported"), Cell(""), Cell("")])
            continue
        others = [
            f"{way}: {pooled[way].label}" for way in POOLINGS if way in pooled and pooled[way].label != score.label
        ]
        confidence = Cell("") if score.confidence is None else number(score.confidence, decimals)
        rows.append([name, _label(score.label, clip), confidence, Cell("", ", ".join(others))])
    columns = [Column("Classifier"), Column("Answer"), Column("Confidence", numeric=True), Column("Other poolings")]
    width = len(columns) if any(row[-1].detail for row in rows) else -1
    table = Table(columns[:width], [row[:width] for row in rows])
    how_to_read = f"Each classifier's latest run. Frames become one answer by {Settings.pooling} pooling."
    return Figure("answers", "Classifiers' answers", how_to_read, table, private=True)


def _label(label: str, clip: Clip) -> Cell:
    return Cell(label, badge="intended" if label == clip.emotion else "")


def _timeline(study: Study, clip: Clip, run: Run, scores: Iterable[Score], in_full: str) -> Figure | None:
    offset = next((score.frames_offset for score in scores if score.frames_offset is not None), None)
    if offset is None:
        return None
    names, frames = read_frames(run.upload.frames_file, offset)
    meant = [run.summary["label_map"].get(name) for name in names]
    columns = {
        label if meant.count(label) == 1 else f"{label} ({names[at]})": at
        for label in study.labels
        for at in range(len(names))
        if meant[at] == label
    }
    if not (columns and len(frames)):
        return None
    slug = f"frames-{run.classifier_id}"
    shared = {"labels": study.labels, "duration": clip.duration_s, "simulated": study.simulated}
    return timeline(slug, run.classifier.name, frames, columns, every_row=slug == in_full, **shared)
