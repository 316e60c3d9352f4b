"""Encode the tables once, run each family of statistics on them, and gather the report."""

from dataclasses import replace

from evaluation.stats import agreement, caveats, performance, roc
from evaluation.stats.consensus import Vote, labels_table
from evaluation.stats.context import Context
from evaluation.stats.encoding import encode
from evaluation.stats.findings import FIGURE_COLUMNS, Findings, typed_table
from evaluation.stats.inputs import Inputs, Settings
from evaluation.stats.leaderboard import leaderboard
from evaluation.stats.references import RULE_NAMES, choose_reference
from evaluation.stats.report import Report
from evaluation.stats.sources import build_sources

# A family is a module whose `analyse(context, findings)` adds figures, tables and notes.
FAMILIES = (performance, roc, agreement, caveats)


def evaluate(inputs: Inputs, settings: Settings) -> Report:
    """Every figure that the inputs allow. The same inputs and settings give the same report, in any row order.

    Empty, tiny and one-sided inputs give undefined figures with their reasons. Only a clip that is listed twice,
    or that one classifier answers twice, raises `InputError`.
    """
    findings = Findings()
    data = encode(inputs, settings, findings)
    votes = {rule: Vote(data, rule, settings.quorum) for rule in RULE_NAMES}
    reference = choose_reference(data, settings, votes, findings)
    counts = votes["majority"].tally
    settings = replace(settings, reference=reference.name)
    context = Context(data, settings, counts, reference, build_sources(data, reference, counts))
    for family in FAMILIES:
        family.analyse(context, findings)
    caveats.note_consensus(context, votes, findings)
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
        fingerprint=inputs.fingerprint(),
    )
