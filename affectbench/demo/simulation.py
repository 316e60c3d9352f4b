"""Simulated clips, coders, judgements and classifiers, for the demo and for benchmarks.

Coders and classifiers share one model: a clip gives evidence for its emotion and for those that look like it, more
when it is intense, and the answer is the label with the most evidence after noise. Every number here is invented.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray
from scipy.special import softmax

from affectbench.demo.expressions import DURATION_S, EMOTIONS, FRAME_RATE, risen

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

SEED = 3
LABELS = (*EMOTIONS, "other")
# The evidence that each emotion (row) gives for each label (column), in the order of EMOTIONS.
RESEMBLANCE = np.array(
    [
        [1.00, 0.50, 0.10, -0.3, 0.20, 0.00],
        [0.55, 1.00, 0.10, -0.1, 0.20, 0.00],
        [0.05, 0.25, 0.90, -0.2, 0.20, 0.60],
        [-0.2, -0.1, -0.2, 1.30, -0.2, 0.15],
        [0.15, 0.25, 0.30, -0.3, 1.05, -0.1],
        [0.00, 0.00, 0.50, 0.20, -0.1, 1.10],
    ]
)
CLASSIFIER_NAMES = ("Kestrel", "Marmot", "Newt", "Puffin", "Quokka", "Tapir", "Vole", "Wombat")
BEST_SKILL, WORST_SKILL = 3.0, 1.1
FACELESS_SHARE = 0.04


@dataclass(frozen=True, eq=False)
class Simulation:
    """The tables of one simulated study. Classifiers' outputs are made on request, and are the same each time."""

    clips: pd.DataFrame
    coders: pd.DataFrame
    judgements: pd.DataFrame
    classifiers: tuple[str, ...]  # from the most skilled to the least
    _evidence: Floats = field(repr=False)
    _seed: int

    def frames(self, classifier: str) -> pd.DataFrame:
        """`clip`, `time` in seconds, and a probability for each emotion: all NA in a frame without a face."""
        random, evidence = self._seen_by(classifier)
        times = np.arange(DURATION_S * FRAME_RATE) / FRAME_RATE
        flicker = random.normal(0, 0.25, (len(evidence), len(times), len(EMOTIONS)))
        scores = softmax(evidence[:, None, :] * risen(times)[:, None] + flicker, axis=2).reshape(-1, len(EMOTIONS))
        scores[random.random(len(scores)) < FACELESS_SHARE] = np.nan
        table = pd.DataFrame(scores, columns=list(EMOTIONS))
        table.insert(0, "clip", self.clips["clip"].array.repeat(len(times)))
        table.insert(1, "time", np.tile(times, len(evidence)))
        return table

    def answers(self, classifier: str) -> pd.DataFrame:
        """`classifier`, `clip`, `label` and `confidence`: the classifier's verdict at each clip's apex."""
        scores = softmax(self._seen_by(classifier)[1], axis=1)
        return pd.DataFrame(
            {
                "classifier": classifier,
                "clip": self.clips["clip"],
                "label": _pick(EMOTIONS, scores.argmax(axis=1)),
                "confidence": scores.max(axis=1),
            }
        )

    def _seen_by(self, classifier: str) -> tuple[np.random.Generator, Floats]:
        rank = self.classifiers.index(classifier)
        random = np.random.default_rng([self._seed, 1 + rank])
        skill = np.linspace(BEST_SKILL, WORST_SKILL, len(self.classifiers))[rank]
        leaning = random.normal(0, 0.3, len(EMOTIONS))
        return random, skill * self._evidence + leaning + random.normal(0, 0.8, self._evidence.shape)


def simulate(
    clips: int = 36,
    subjects: int = 6,
    coders: int = 12,
    judgements_per_clip: int | None = None,
    classifiers: int = 4,
    seed: int = SEED,
) -> Simulation:
    """A study in which each clip is judged by `judgements_per_clip` different coders, by default all of them."""
    per_clip = coders if judgements_per_clip is None else judgements_per_clip
    if min(clips, subjects, coders) < 1 or classifiers < 0 or not 0 <= per_clip <= coders:
        raise ValueError("A simulation needs a clip, a subject and a coder, and at most one judgement a coder a clip.")
    random = np.random.default_rng([seed, 0])

    # A balanced design, shuffled so that a clip's name says nothing about it.
    take, emotion = np.divmod(random.permutation(clips), len(EMOTIONS))
    repeat, subject = np.divmod(take, subjects)
    posed = (emotion + subject + repeat) % 2 == 0
    percent = np.where(posed, random.integers(85, 101, clips), random.integers(52, 73, clips))
    clip_table = pd.DataFrame(
        {
            "clip": _numbered("clip", clips),
            "emotion": _pick(EMOTIONS, emotion),
            "condition": _pick(("spontaneous", "posed"), posed.astype(np.int64)),
            "subject": _pick(_numbered("subject", subjects), subject),
            "intensity": _pick([f"{value / 100:.2f}" for value in range(101)], percent),
        }
    )
    coder_table = pd.DataFrame(
        {"coder": _numbered("simulated", coders), "gender": _pick(("female", "male"), random.permutation(coders) % 2)}
    )
    # A clip's quirks mislead everyone alike, so that even a large panel is sometimes wrong.
    evidence = RESEMBLANCE[emotion] * percent[:, None] / 100 + random.normal(0, 0.13, (clips, len(EMOTIONS)))

    clip, coder = _assign(random, clips, coders, per_clip)
    judgements = _judge(random, evidence[clip], posed[clip], coder, coders)
    judgements.insert(0, "clip", clip_table["clip"].array.take(clip))
    judgements.insert(1, "coder", coder_table["coder"].array.take(coder))
    return Simulation(clip_table, coder_table, judgements, _classifier_names(classifiers), evidence, seed)


def _assign(random: np.random.Generator, clips: int, coders: int, per_clip: int) -> tuple[Indices, Indices]:
    """The clip and coder of each judgement. Steps that share no factor with the number of coders never repeat one."""
    steps = np.flatnonzero(np.gcd(np.arange(coders), coders) == 1)
    start, step = random.integers(coders, size=(clips, 1)), random.choice(steps, (clips, 1))
    return np.arange(clips).repeat(per_clip), np.sort((start + step * np.arange(per_clip)) % coders).ravel()


def _judge(
    random: np.random.Generator, evidence: Floats, posed: NDArray[np.bool_], coder: Indices, coders: int
) -> pd.DataFrame:
    count = len(coder)
    skill = random.uniform(3.4, 5.4, coders)[coder]
    boldness = random.normal(0, 0.8, coders)[coder]
    pace = random.normal(0, 0.2, coders)[coder]

    other = np.full(count, 0.4)  # wins when nothing else stands out
    perceived = np.column_stack([evidence * skill[:, None], other]) + 0.9 * random.gumbel(size=(count, len(LABELS)))
    runner_up, best = np.sort(perceived, axis=1)[:, -2:].T
    ease = np.tanh((best - runner_up) / 2.5)

    def rating(mean: Floats, top: int) -> Indices:
        return np.rint(random.normal(mean, 1.2)).clip(1, top).astype(np.int64)

    clip_end_ms = 1000 * DURATION_S + random.uniform(0, 17, count)
    thinking_ms = random.lognormal(7.3 - ease + pace, 0.4)
    return pd.DataFrame(
        {
            "label": _pick(LABELS, perceived.argmax(axis=1)),
            "genuineness": rating(np.where(posed, 3.1, 4.8), 7),
            "confidence": rating(4 + 5.5 * ease + boldness, 10),
            "decision_ms": (clip_end_ms + thinking_ms).round(1),
            "clip_end_ms": clip_end_ms.round(1),
        }
    )


def _classifier_names(count: int) -> tuple[str, ...]:
    stems = CLASSIFIER_NAMES[:count] if count <= len(CLASSIFIER_NAMES) else _numbered("Classifier", count)
    return tuple(f"{stem} (simulated)" for stem in stems)


def _numbered(stem: str, count: int) -> list[str]:
    digits = max(2, len(str(count)))
    return [f"{stem}-{number:0{digits}}" for number in range(1, count + 1)]


def _pick(names: Sequence[str], indices: Indices) -> ExtensionArray:
    return pd.array(list(names), dtype="str").take(indices)
