"""Consensus labels: what the coders, taken together, saw in each clip."""

from typing import Any

import pandas as pd
from django.core.paginator import Paginator

from evaluation.figures import charts, gaps
from evaluation.figures.parts import Cell, Column, Content, Figure, Table, Tile, count, percent
from evaluation.figures.results import Results
from evaluation.figures.theme import ACCENT, FAINT, PALETTE
from evaluation.reports.clip_lists import RULES

RULE_TITLES = {"majority": "Majority", "weighted": "Confidence-weighted", "dawid_skene": "Dawid-Skene"}
RULE_COLOURS = {"majority": ACCENT, "weighted": FAINT, "dawid_skene": PALETTE[1]}
TIE = "(tie)"
CLIPS_A_PAGE = 50
CLIPS_SLUG = "clip-by-clip"


def content(results: Results) -> Content:
    if not results.report.counts["judgements"]:
        return Content(gaps=[gaps.NO_JUDGEMENTS])
    counts, rules = results.table("label_counts"), rules_in_use(results)
    clips = len(results.stored.labels(results.condition))
    tiles = []
    for rule in rules:
        under_rule = counts[counts["rule"] == rule]
        tied = under_rule.loc[under_rule["tie"], "clips"].sum()
        labelled = count(under_rule["clips"].sum() - tied)
        tiles.append(Tile(RULE_TITLES[rule], labelled, f"of {clips:,} clips have a label; {tied:,} tied"))
    differing = len(results.stored.labels(results.condition, "differing"))
    tiles.append(Tile("The methods differ", count(differing), "clips with two different labels"))
    return Content(tiles, [_distribution(results, counts, rules)], [] if "weighted" in rules else [gaps.NO_CONFIDENCE])


def rules_in_use(results: Results) -> list[str]:
    counts = results.stored.table("label_counts")
    weighted = counts.loc[counts["rule"] == "weighted", "clips"].any()
    return [rule for rule in RULES if weighted or rule != "weighted"]


def clip_page(results: Results, show: str, number: int) -> tuple[Any, Figure]:
    """One page of the clip-by-clip table."""
    clips: Any = results.stored.labels(results.condition, show)
    shown: Any = Paginator(clips, CLIPS_A_PAGE).get_page(number)
    table = clip_table(shown.object_list, rules_in_use(results))
    return shown, Figure(CLIPS_SLUG, "Clip by clip", "Each clip's consensus labels and votes.", table, private=True)


def clip_table(clips: pd.DataFrame, rules: list[str]) -> Table:
    """Some rows of the report's `labels` table."""
    described = [name for name in ("condition", "intended") if clips[name].notna().any()]
    rows = [
        [
            Cell(clip["clip"]),
            *(Cell(clip[name] if pd.notna(clip[name]) else "") for name in described),
            *(_consensus(clip, rule) for rule in rules),
            Cell("", votes_text(clip)),
        ]
        for clip in clips.to_dict("records")
    ]
    titles = ["Clip", *(name.capitalize() for name in described), *(RULE_TITLES[rule] for rule in rules), "Votes"]
    return Table([Column(title) for title in titles], rows)


def _consensus(clip: dict[Any, Any], rule: str) -> Cell:
    if clip[f"{rule}_tie"]:
        return Cell("", percent(clip[f"{rule}_share"]), badge="tie")
    if pd.notna(clip[rule]):
        return Cell(clip[rule], percent(clip[f"{rule}_share"]))
    if not clip["judgements"]:
        return Cell("", "not judged")
    return Cell("", "below the quorum" if rule == "majority" else "no confidence given")


def votes_text(clip: dict[Any, Any]) -> str:
    votes = {name.removeprefix("votes:"): n for name, n in clip.items() if name.startswith("votes:") and n}
    return ", ".join(f"{label}\xa0{n}" for label, n in sorted(votes.items(), key=lambda vote: -vote[1]))


def _distribution(results: Results, counts: pd.DataFrame, rules: list[str]) -> Figure:
    clips = dict(
        zip(zip(counts["rule"], counts["label"].fillna(TIE), strict=True), counts["clips"].tolist(), strict=True)
    )
    names = dict.fromkeys([*results.report.settings.labels, *counts["label"].dropna(), TIE])
    bars = [
        {"name": name, "group": RULE_TITLES[rule], "value": clips.get((rule, name), 0)}
        for name in names
        for rule in rules
    ]
    rows = [[Cell(name), *(count(clips.get((rule, name), 0)) for rule in rules)] for name in names]
    return Figure(
        "consensus-labels",
        "Clips by consensus label",
        "The majority label has the most votes, the weighted one the most confidence. "
        "Dawid-Skene allows for each coder's typical errors. A tie stays a tie.",
        Table([Column("Label"), *(Column(RULE_TITLES[rule], numeric=True) for rule in rules)], rows),
        results.chart(charts.grouped_bars(bars, "Clips", {RULE_TITLES[rule]: RULE_COLOURS[rule] for rule in rules})),
        table_shown=False,
    )
