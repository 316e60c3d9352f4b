"""Editing a study's word list, and deciding free texts. No judgement is ever changed."""

from collections.abc import Mapping, Sequence
from functools import partial

from django.db import transaction

from annotation.models import Study
from annotation.services.studies import study_touch
from evaluation.free_text import Category, text_counts
from evaluation.models import WordDecision, WordList
from evaluation.stats.lexicon import label_for
from evaluation.stats.words import WHOLE_ANSWER, answer_key
from evaluation.tables.words import MAX_WORDS, read_words, split_words
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import listed, quoted
from foundation.uploads import NamedFile

MAX_CATEGORIES = 200
MAX_NAME_LENGTH = 100
MAX_FILE_BYTES = 2_000_000


@transaction.atomic
def word_list_save(study: Study, categories: Sequence[Category]) -> None:
    study_touch(study)
    kept = [Category(name=c["name"], label=c["label"], words=split_words("\n".join(c["words"]))) for c in categories]
    if len(kept) > MAX_CATEGORIES or sum(len(category["words"]) for category in kept) > MAX_WORDS:
        raise InputError(f"A word list may have up to {MAX_CATEGORIES} categories and {MAX_WORDS:,} words.")
    for category in kept:
        _check_label(study, category["label"])
        if not 0 < len(category["name"]) <= MAX_NAME_LENGTH or "\0" in "".join([category["name"], *category["words"]]):
            raise InputError(f"A category needs a name of up to {MAX_NAME_LENGTH} characters, and plain text words.")
    WordList.objects.update_or_create(study=study, defaults={"categories": kept})


@transaction.atomic
def word_list_reset(study: Study) -> None:
    """Go back to the shipped list. Decisions stay."""
    study_touch(study)
    WordList.objects.filter(study=study).delete()


def word_list_upload(study: Study, files: Sequence[NamedFile]) -> None:
    """Replace the list. A category gets the label that it names; the others wait for a person to choose one."""
    (name, file), *more = files
    if more or (file.size or 0) > MAX_FILE_BYTES:
        raise InputError(f"Send one word list of up to {MAX_FILE_BYTES // 10**6} MB.")
    table = read_words(Source.from_bytes(name, file.read()), study.labels)
    meant = partial(label_for, labels=study.all_labels)
    whole = table["match"] == WHOLE_ANSWER
    categories = [
        Category(name=str(category), label=meant(str(category)) or "", words=list(words))
        for category, words in table[~whole].groupby("label", sort=False)["word"]
    ]
    decided = {answer_key(text): meant(label) for text, label in table[whole][["word", "label"]].to_numpy()}
    with transaction.atomic():
        word_list_save(study, categories)
        if decided:  # another study's texts are not this one's to keep
            given = text_counts(study)
            answers_decide(study, {text: label for text, label in decided.items() if label and text in given})


@transaction.atomic
def answers_decide(study: Study, labels: Mapping[str, str]) -> None:
    """Give each text a label. The escape label keeps it as it is, and an empty one takes the decision back."""
    study_touch(study)
    decided, given = {answer_key(text): label for text, label in labels.items()}, text_counts(study, only_usable=False)
    for text, label in decided.items():
        _check_label(study, label)
        if text not in given:
            raise InputError(f"No coder has answered {quoted(text)}. Reload the list of answers.")
    _delete([pk for pk, text in study.word_decisions.values_list("pk", "text") if text in decided])
    WordDecision.objects.bulk_create(
        WordDecision(study=study, text=text, label=label) for text, label in decided.items() if label
    )


def decisions_prune(study: Study) -> None:
    """Forget each text that no remaining judgement holds."""
    if decisions := list(study.word_decisions.values_list("pk", "text")):
        given = text_counts(study, only_usable=False)
        _delete([pk for pk, text in decisions if text not in given])


def _delete(ids: list[int], at_a_time: int = 500) -> None:
    for start in range(0, len(ids), at_a_time):
        WordDecision.objects.filter(pk__in=ids[start : start + at_a_time]).delete()


def _check_label(study: Study, label: str) -> None:
    if label and label not in study.all_labels:
        raise InputError(f"This study has no label {quoted(label)}. Choose one of {listed(study.all_labels, 60)}.")
