"""A study's word list, and the free texts of its "other" answers as that list reads them."""

from collections import Counter
from dataclasses import dataclass
from typing import TypedDict

import pandas as pd
from django.db.models import Count

from annotation.models import Judgement, Study
from annotation.remembering import until_changed
from annotation.selectors import inputs_version
from evaluation.models import WordList
from evaluation.stats.lexicon import shipped_words
from evaluation.stats.words import DECIDED, MAPPED, WAITING, WHOLE_ANSWER, WordMapper, answer_key

GROUPS = {"waiting": WAITING, "mapped": (MAPPED,), "decided": (DECIDED,)}


class Category(TypedDict):
    name: str
    label: str
    words: list[str]


@dataclass(frozen=True)
class Answer:
    """One distinct text, and how many judgements gave it."""

    text: str
    judgements: int
    status: str
    label: str | None
    candidates: tuple[str, ...]


def own_categories(study: Study) -> list[Category] | None:
    return WordList.objects.filter(study=study).values_list("categories", flat=True).first()


def shipped_categories(study: Study) -> list[Category]:
    words = shipped_words(study.labels)
    return [Category(name=name, label=name, words=list(words["word"][words["label"] == name])) for name in study.labels]


def word_table(study: Study) -> pd.DataFrame:
    """The entries that apply and the decisions, as the statistics and `--words` take them."""
    own = own_categories(study)
    categories = shipped_categories(study) if own is None else own
    rows = [(word, category["label"], "word") for category in categories for word in category["words"]]
    rows += [
        (*decision, WHOLE_ANSWER) for decision in study.word_decisions.order_by("text").values_list("text", "label")
    ]
    table = pd.DataFrame(rows, columns=["word", "label", "match"], dtype="str")
    return table[table["label"].isin(study.all_labels)]


def own_word_table(study: Study) -> pd.DataFrame | None:
    """None while the study has nothing but the shipped list."""
    return word_table(study) if own_categories(study) is not None or study.word_decisions.exists() else None


def text_counts(study: Study, *, only_usable: bool = True) -> Counter[str]:
    judgements = Judgement.objects.usable() if only_usable else Judgement.objects.all()
    others = judgements.filter(round__study=study, label=study.escape).exclude(other_text="")
    counts: Counter[str] = Counter()
    for text, count in others.values_list("other_text").annotate(Count("id")):
        counts[answer_key(text)] += count
    return counts


def answers_by_group(study: Study) -> dict[str, list[Answer]]:
    """Each of `GROUPS`, commonest text first."""
    return _answers_by_group(study, inputs_version(study))


@until_changed(kept=8)
def _answers_by_group(study: Study, version: str) -> dict[str, list[Answer]]:
    mapper = WordMapper(word_table(study), study.labels, study.escape)
    counts = sorted(text_counts(study).items(), key=lambda item: (-item[1], item[0]))
    answers = [Answer(text, count, *mapper.read(text)) for text, count in counts]
    return {group: [answer for answer in answers if answer.status in statuses] for group, statuses in GROUPS.items()}
