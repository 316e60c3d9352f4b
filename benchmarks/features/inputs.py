"""A study's four tables, as files that a researcher would upload."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from affectbench.demo.expressions import EMOTIONS
from affectbench.demo.simulation import simulate
from benchmarks.machine import PAPER_DATA
from evaluation.stats.lexicon import shipped_words

CLIPS, SUBJECTS, CODERS, CLASSIFIERS = 937, 220, 14, 8
MOST_A_CLIP = 20


@dataclass(frozen=True)
class Files:
    folder: Path
    scale: float  # 1 is the size of the 2020 paper's study

    @property
    def simulated(self) -> bool:
        return self.folder != PAPER_DATA

    def __getitem__(self, table: str) -> Path:
        return self.folder / f"{table}.csv"


def seed() -> int:
    return int(os.environ.get("BENCHMARK_SEED", "0"))


def paper_or_its_like(folder: Path) -> Files:
    return Files(PAPER_DATA, 1) if PAPER_DATA.is_dir() else generate(folder, 1)


def generate(folder: Path, scale: float, classifiers: int = CLASSIFIERS) -> Files:
    """Clips differ in their number of judgements, coders in their output, and classifiers in the clips they miss."""
    random = np.random.default_rng([seed(), 1])
    coders = max(round(CODERS * scale), MOST_A_CLIP)
    study = simulate(round(CLIPS * scale), round(SUBJECTS * scale), coders, MOST_A_CLIP, classifiers, seed())
    judgements = study.judgements
    coder = pd.factorize(judgements["coder"])[0]
    keenness = random.uniform(0.3, 1, coders)[coder] * random.random(len(judgements))
    kept = np.sort(np.argsort(-keenness)[: len(study.clips) * CODERS])
    judgements = judgements.iloc[kept].assign(round=[f"Wave {wave}" for wave in coder[kept] ** 2 // coders // 50])
    judgements["other_text"] = free_texts(random, len(judgements)).set_axis(judgements.index)
    judgements["other_text"] = judgements["other_text"].where(judgements["label"] == "other")
    answers = [
        study.answers(name).sample(frac=random.uniform(0.95, 1), random_state=random) for name in study.classifiers
    ]
    tables = {"clips": study.clips, "coders": study.coders, "judgements": judgements, "outputs": pd.concat(answers)}
    files = Files(folder, scale)
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(files[name], index=False)
    return files


def free_texts(random: np.random.Generator, count: int) -> pd.Series:
    """A few words are common and most are rare, as in people's answers."""
    known = shipped_words(list(EMOTIONS))["word"].str.rstrip("*")
    words = random.permutation([*known, *(f"mood {number}" for number in range(5_000))])
    return pd.Series(words[random.zipf(1.2, count) % len(words)], dtype="str")
