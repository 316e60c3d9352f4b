"""Encode the tables once, run each family of statistics on them, and gather the report."""

from dataclasses import replace

from evaluation.stats import (
    agreement,
    caveats,
    clip_results,
    coder_pairs,
    data_sheet,
    distributions,
    label_roc,
    panel_size,
    performance,
    ratings,
    roc,
    scales,
    sensitivity,
    similarity,
)
from evaluation.stats.consensus import Rule, Vote, labels_table
from evaluation.stats.context import Context
from evaluation.stats.dawid_skene import DawidSkene
from evaluation.stats.encoding import encode
from evaluation.stats.filters import narrow
from evaluation.stats.findings import FIGURE_COLUMNS, Findings, typed_table
from evaluation.stats.inputs import Inputs, Settings
from evaluation.stats.leaderboard import leaderboard
from evaluation.stats.other_answers import add_agreement_before, map_answers
from evaluation.stats.references import choose_reference
from evaluation.stats.report import Report
from evaluation.stats.sources import build_sources

# A family is a module whose `analyse(context, findings)` adds figures, tables and notes.
FAMILIES = (
    performance,
    roc,
    label_roc,
    agreement,
    coder_pairs,
    panel_size,
    scales,
    distributions,
    similarity,
    sensitivity,
    clip_results,
    data_sheet,
    caveats,
)


def evaluate(inputs: Inputs, settings: Settings) -> Report:
    """Every figure that the inputs allow. The same inputs and settings give the same report, in any row order.

    Empty, tiny and one-sided inputs give undefined figures with their reasons. Only a clip that is listed twice,
    or that one classifier answers twice, and a filter that fits no clip raise `InputError`.
    """
    findings = Findings()
    fingerprint = inputs.fingerprint()
    inputs, mapped = map_answers(narrow(inputs, settings, findings), settings, findings)
    data = encode(inputs, settings, findings)
    votes: dict[str, Rule] = {rule: Vote(data, rule, settings.quorum) for rule in ("majority", "weighted")}
    votes["dawid-skene"] = model = DawidSkene(data, votes["majority"].tally)
    findings.tables["private_coder_errors"] = model.error_table()
    reference = choose_reference(data, settings, votes, findings)
    counts = votes["majority"].tally
    settings = replace(settings, reference=reference.name)
    context = Context(data, settings, counts, reference, build_sources(data, reference, counts), votes, inputs)
    for family in FAMILIES:
        family.analyse(context, findings)
    ratings.analyse(context, inputs, findings)
    caveats.note_consensus(context, model, findings)
    if mapped is not None:
        add_agreement_before(context, mapped, findings)
    figures = typed_table(findings.figures, FIGURE_COLUMNS)
    return Report(
        figures=figures,
        tables={"leaderboard": leaderboard(context, figures), **findings.tables, "labels": labels_table(data, votes)},
        conditions=list(data.conditions),
        counts={
            "clips": len(data.clips),
            "subjects": data.clips["subject"].nunique(),
            "coders": len(data.coders),
            "judgements": len(data.judgements.clip),
            "classifiers": len(data.classifiers),
        },
        left_out=findings.left_out,
        notes=findings.notes,
        settings=settings,
        fingerprint=fingerprint,
    )
