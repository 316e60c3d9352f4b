"""The clips behind the figures: the most disputed, those that only humans get right, and a confusion cell's."""

from typing import Any
from urllib.parse import parse_qsl

import pandas as pd
from django.core.paginator import Paginator

from evaluation.figures import gaps
from evaluation.figures.confusions import leaves_one_out
from evaluation.figures.labels import CLIPS_A_PAGE, votes_text
from evaluation.figures.parts import Cell, Column, Content, Figure, Table, Tile, count, number
from evaluation.figures.results import Results, source_title
from evaluation.reports.clip_lists import CELL, DISPUTED, LISTS, MISSED, ClipList
from evaluation.stats.clip_results import ANSWER
from evaluation.stats.sources import PANEL

TITLES = {DISPUTED: "Most disputed", MISSED: "Humans right, classifiers wrong"}
HOW_TO_READ = {
    DISPUTED: "Disagreement is the chance that two of a clip's judgements differ. Unanimous clips are not listed.",
    MISSED: "More than half of the votes, and fewer than half of the classifiers, give the reference label. "
    "The widest gap comes first.",
    CELL: "The clips that add to this cell of the confusion matrix. A clip can add more than one answer.",
}
SHARES = {"disagreement": "Disagreement", "coders_right": "Coders right", "classifiers_right": "Classifiers right"}
LEAVE_ONE_OUT = " The reference shown is the consensus of all coders; scores leave one coder out, so theirs can differ."


def content(results: Results) -> Content:
    counts, (chosen, page) = results.report.counts, chosen_page(results)
    if not counts["judgements"] and chosen.name != CELL:
        return Content(gaps=[gaps.NO_JUDGEMENTS])
    judged = [(DISPUTED, "Disputed", "the coders differ"), (MISSED, TITLES[MISSED], "most classifiers miss")]
    tiles = [
        Tile(title, count(len(results.stored.clips(results.condition, ClipList(name)))), f"where {caption}")
        for name, title, caption in judged[: bool(counts["judgements"]) * (1 + bool(counts["classifiers"]))]
    ]
    title = TITLES.get(chosen.name) or f"{source_title(chosen.source)}: {chosen.actual} answered as {chosen.given}"
    how_to_read = HOW_TO_READ[chosen.name] if page.paginator.count else "There are no such clips."
    if page.has_other_pages():
        how_to_read += f" Clips {page.start_index():,} to {page.end_index():,} of {page.paginator.count:,}."
    if chosen.name == CELL and leaves_one_out(results):
        how_to_read += LEAVE_ONE_OUT
    figure = Figure("clip-list", title, how_to_read, _table(page.object_list, chosen), private=True)
    return Content(
        tiles, [figure], [gaps.NO_CLASSIFIERS] if chosen.name == MISSED and not counts["classifiers"] else []
    )


def chosen_list(query: str) -> ClipList:
    given = dict(parse_qsl(query))
    name = given["list"] if given.get("list") in LISTS else DISPUTED
    return ClipList(name, *(given.get(part, "") for part in ("source", "actual", "given")))


def chosen_page(results: Results) -> tuple[ClipList, Any]:
    chosen = chosen_list(results.query)
    clips: Any = results.stored.clips(results.condition, chosen)
    return chosen, Paginator(clips, CLIPS_A_PAGE).get_page(dict(parse_qsl(results.query)).get("page"))


def _table(clips: pd.DataFrame, chosen: ClipList) -> Table:
    wanted = ["disagreement"] if chosen.name == DISPUTED else ["coders_right", "classifiers_right"]
    shares = [name for name in wanted if clips[name].notna().any()]
    classifiers = [name for name in map(str, clips) if name.startswith(ANSWER) and name != ANSWER + PANEL]
    rows = [
        [
            Cell(clip["clip"]),
            Cell(clip["reference"]) if pd.notna(clip["reference"]) else Cell("", "none"),
            *(number(clip[name], "{:.0%}".format) if pd.notna(clip[name]) else Cell("") for name in shares),
            Cell(votes_text(clip) or "not judged"),
            *(Cell(clip[name], badge="right" if clip[name] == clip["reference"] else "") for name in classifiers),
        ]
        for clip in clips.to_dict("records")
    ]
    columns = [Column("Clip"), Column("Reference"), *(Column(SHARES[name], numeric=True) for name in shares)]
    return Table([*columns, Column("Votes"), *(Column(name.removeprefix(ANSWER)) for name in classifiers)], rows)
