"""Simulated studies whose true accuracy and AUC are known, with clips that resemble their subject's other clips."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import ndtr, ndtri

from evaluation.stats.arrays import Codes, Flags, Floats

CLASSIFIERS = 8
CLIPS_A_SUBJECT = 12
AUC = 0.75
# One more classifier is better than the equal ones by this much, in accuracy and in AUC.
ADVANTAGE = 0.1
# Standard deviations, against 1 for the noise of a single answer.
CLIP_EFFECT = SUBJECT_EFFECT = INTERACTION = 0.5


@dataclass(frozen=True)
class Design:
    """With `interaction`, each classifier also has subjects of its own that it finds hard."""

    subjects: int
    skewed: bool
    accuracy: float
    interaction: bool

    @property
    def name(self) -> str:
        counts, effects = "skewed" if self.skewed else "equal", "both" if self.interaction else "subject"
        return f"{self.subjects}_{counts}_{self.accuracy}_{effects}"

    def draw(self, random: np.random.Generator) -> tuple[Codes, Flags, Floats]:
        """Each clip's subject; then, classifiers by clips, who is right and how sure. The last is the better one."""
        sizes = random.lognormal(-0.5, 1, self.subjects) if self.skewed else np.ones(self.subjects)
        subject = np.arange(self.subjects).repeat(np.ceil(sizes * CLIPS_A_SUBJECT).astype(int))
        shape = CLASSIFIERS + 1, len(subject)
        own_effect = INTERACTION * self.interaction
        between = SUBJECT_EFFECT**2 + own_effect**2
        total = between + CLIP_EFFECT**2 + 1

        def by_subject() -> Floats:
            shared = random.normal(0, SUBJECT_EFFECT, self.subjects)
            return (shared + random.normal(0, own_effect, (CLASSIFIERS + 1, self.subjects)))[:, subject]

        def by_answer() -> Floats:
            return by_subject() + random.normal(0, CLIP_EFFECT, len(subject)) + random.normal(size=shape)

        better = ADVANTAGE * (np.arange(CLASSIFIERS + 1) == CLASSIFIERS)[:, None]
        right = by_answer() < ndtri(self.accuracy + better) * sqrt(total)
        # Subjects shift the confidence, and also how far it sets right answers apart.
        separation = ndtri(AUC + better) * sqrt(2 * total + between) + by_subject()
        return subject, right, ndtr((by_answer() + right * separation) / 4)
