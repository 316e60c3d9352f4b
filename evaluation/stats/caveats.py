"""What a reader must know to read the figures rightly."""

import numpy as np

from evaluation.stats.arrays import renumber
from evaluation.stats.consensus import first_of_coder
from evaluation.stats.context import Context
from evaluation.stats.dawid_skene import MOST_STEPS, DawidSkene
from evaluation.stats.findings import Findings
from evaluation.stats.intervals import FEWEST_SUBJECTS
from evaluation.stats.sources import CLASSIFIER, PANEL

FEW_SUBJECTS = f"fewer than {FEWEST_SUBJECTS} subjects"
JUDGEMENTS_A_LABEL = 3  # with fewer, a row of a coder's error matrix is little more than a guess


def analyse(context: Context, findings: Findings) -> None:
    _sampling(context, findings)
    for source in context.sources:
        answers = source.answers
        if source.kind == PANEL and context.data.classifiers:
            findings.leave_out(
                "clips_without_judgements",
                len(context.reference.targets.clip) - len(answers.clip),
                "Clips on which classifiers are scored but humans are not, having no judgements",
            )
        if source.kind == CLASSIFIER:
            unsure = np.isnan(answers.confidence) & ~answers.blank
            if unsure.any() and (~unsure & ~answers.blank).any():
                findings.leave_out(
                    f"clips_without_confidence:{source.name}",
                    renumber(answers.clip[unsure])[1],
                    f"Clips left out of the ROC of {source.name}, having no confidence",
                )
    if repeats := np.count_nonzero(~first_of_coder(context.data.judgements)):
        findings.notes.append(
            f"Judgements of a clip that their coder had judged before: {repeats:,}. "
            "Each counts, which can raise agreement."
        )


def _sampling(context: Context, findings: Findings) -> None:
    data = context.data
    if not data.clips["subject"].count():
        if context.sources:
            findings.notes.append("No subjects are given, so intervals treat the clips as independent.")
        return
    few = dict.fromkeys(
        f"“{condition}”"
        for condition, _, answers in context.answers_by_condition()
        if 0 < renumber(data.subject[answers.clip])[1] < FEWEST_SUBJECTS
    )
    if few:
        findings.notes.append(
            f"Figures under {', '.join(few)} rest on {FEW_SUBJECTS}. "
            "Their intervals take clips as the unit, and hold for these subjects only."
        )


def note_consensus(context: Context, model: DawidSkene, findings: Findings) -> None:
    votes = context.consensus
    majority, quorum = votes["majority"].consensus, context.settings.quorum
    findings.leave_out("majority_ties", majority.tie.sum(), "Clips with no majority label because of a tie")
    findings.leave_out(
        "clips_under_quorum",
        np.count_nonzero((majority.top > 0) & (majority.top < quorum) & ~majority.tie),
        f"Clips with no majority label because no label has {quorum} votes",
    )
    unrated = np.isnan(context.data.judgements.ratings["confidence"])
    if not unrated.all():
        ties = votes["weighted"].consensus.tie.sum()
        findings.leave_out("weighted_ties", ties, "Clips with no confidence-weighted label because of a tie")
        findings.leave_out(
            "judgements_without_confidence", unrated.sum(), "Judgements that carry no weight, having no confidence"
        )
    elif len(unrated):
        findings.notes.append("The judgements have no confidence, so there are no confidence-weighted labels.")
    _dawid_skene(context, model, findings)


def _dawid_skene(context: Context, model: DawidSkene, findings: Findings) -> None:
    ties = model.consensus.tie.sum()
    findings.leave_out("dawid_skene_ties", ties, "Clips with no Dawid-Skene label because of a tie")
    if not model.converged:
        findings.notes.append(f"The Dawid-Skene fit was still changing after {MOST_STEPS} steps, where it stopped.")
    coder = context.data.judgements.coder
    enough = JUDGEMENTS_A_LABEL * np.count_nonzero(context.votes.any(axis=0))
    if 2 * np.count_nonzero(np.bincount(coder)[coder] < enough) > len(coder):
        findings.notes.append(
            f"Most judgements come from coders who gave fewer than {enough}, too few to learn their errors from. "
            "Trust the majority label over the Dawid-Skene label here."
        )
