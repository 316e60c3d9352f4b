"""The labels that count as right, and which clips have none."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluation.stats.arrays import MISSING, Codes, Floats, crosstab, renumber
from evaluation.stats.consensus import Rule
from evaluation.stats.encoding import Encoded
from evaluation.stats.findings import Findings
from evaluation.stats.inputs import Settings

RULE_NAMES = {"majority": "majority label", "weighted": "confidence-weighted label", "dawid-skene": "Dawid-Skene label"}


@dataclass(frozen=True)
class Targets:
    """What a source with one answer a clip is scored on, sorted by clip.

    When each coder is left out in turn, a clip can have several labels, each weighted by how often it came up.
    """

    clip: Codes
    label: Codes
    weight: Floats

    @classmethod
    def one_a_clip(cls, labels: Codes) -> Self:
        clip = np.flatnonzero(labels != MISSING)
        return cls(clip, labels[clip], np.ones(len(clip)))


@dataclass(frozen=True)
class Reference:
    """`of_judgement` is the label that each judgement is scored on, or MISSING.

    `whole_consensus` is set only where `targets` leave one coder out.
    """

    name: str
    targets: Targets
    of_judgement: Codes
    whole_consensus: Targets | None = None


def choose_reference(data: Encoded, settings: Settings, votes: Mapping[str, Rule], findings: Findings) -> Reference:
    name = settings.reference
    if name == "automatic":
        name = "intended" if (data.intended != MISSING).any() else "majority"
    return reference_named(name, data, votes, findings)


def reference_named(name: str, data: Encoded, votes: Mapping[str, Rule], findings: Findings) -> Reference:
    if name == "intended":
        return _intended(data, findings)
    return _consensus(data, name, votes[name], findings)


def _intended(data: Encoded, findings: Findings) -> Reference:
    absent = data.clips["emotion"].isna().sum()
    unscored = np.count_nonzero(data.intended == MISSING) - absent
    findings.notes.append("An answer is right when it is the clip's intended label.")
    findings.leave_out("clips_without_intended_label", absent, "Clips not scored, having no intended label")
    findings.leave_out(
        "clips_with_unscored_label", unscored, "Clips not scored, their intended label not being a scored label"
    )
    return Reference("intended", Targets.one_a_clip(data.intended), data.intended[data.judgements.clip])


def _consensus(data: Encoded, rule: str, vote: Rule, findings: Findings) -> Reference:
    def scored(labels: Codes) -> Codes:
        return np.where(labels < data.scored, labels, MISSING)

    whole = Targets.one_a_clip(scored(vote.consensus.label))
    of_others = scored(vote.of_the_others())
    usable = of_others != MISSING
    if usable.any():
        counts = crosstab(data.judgements.clip[usable], of_others[usable], (len(data.clips), data.scored))
        clip, label = np.nonzero(counts)
        reference = Reference(rule, Targets(clip, label, counts[clip, label]), of_others, whole)
        findings.notes.append(
            f"An answer is right when it is the other coders' {RULE_NAMES[rule]}. Each coder is left out in turn, "
            "and coders and classifiers are scored on the same labels."
        )
        findings.leave_out(
            "judgements_without_consensus",
            np.count_nonzero(~usable),
            "Judgements not scored, the other coders having no consensus on a scored label",
        )
    elif len(whole.clip):
        reference = Reference(rule, whole, of_others)
        findings.notes.append(
            f"An answer is right when it is the coders' {RULE_NAMES[rule]}. "
            "There are too few coders a clip to score them against each other."
        )
    else:
        findings.notes.append(f"Nothing can be scored: no clip has a {RULE_NAMES[rule]} that is a scored label.")
        reference = Reference(rule, whole, of_others)
    unscored = len(data.clips) - renumber(reference.targets.clip)[1]
    findings.leave_out("clips_without_consensus", unscored, "Clips not scored, having no consensus on a scored label")
    return reference
