"""What the free text beside an "other" answer means. A text is mapped only when all of it points to one label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from evaluation.stats.lexicon import label_for, shipped_words

MAPPED, DECIDED, NEGATED, AMBIGUOUS, UNKNOWN = "mapped", "decided", "negated", "ambiguous", "unknown"
WAITING = (NEGATED, AMBIGUOUS, UNKNOWN)
WHOLE_ANSWER = "answer"  # in a list's `match` column: a person's decision on one text

# English and model-written, like the shipped list.
_NEGATION = re.compile(r"not?|non|never|neither|nor|without|hardly|barely|less|\w+n't|(is|was|does|do|did)nt")
_FILLER = re.compile(
    r"an?|and|or|bit|little|very|quite|rather|really|slight(ly)?|mild(ly)?|somewhat|kind|sort|of|just|"
    r"looks?|looking|looked|seems?|seemed|appears?|feels?|feeling|is|are|he|she|they|he's|she's|they're"
)
# A symbol is a word too, and an unknown one: "pleased?" and "pleased :(" are for a person to read.
_TOKEN = re.compile(r"""[^\W_]+(?:'[^\W_]+)*|[^\s.,;!/&"'“”()_-]""")


class Reading(NamedTuple):
    status: str
    label: str | None = None
    candidates: tuple[str, ...] = ()


def answer_key(text: str) -> str:
    """Texts that differ only in letter case, spacing or a closing stop are one answer."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())
    return plain.rstrip(".! ") or plain


class WordMapper:
    """`words` has `word` and `label`, and optionally `match`. None stands for the shipped list.

    >>> mapper = WordMapper(None, ["happiness", "fear"], "other")
    >>> [mapper.read(text).status for text in ("A bit amused.", "not amused", "glad/scared", "fake joy")]
    ['mapped', 'negated', 'ambiguous', 'unknown']
    """

    def __init__(self, words: pd.DataFrame | None, labels: Sequence[str], escape: str | None) -> None:
        table = (shipped_words(labels) if words is None else words).reindex(columns=["word", "label", "match"])
        table = table.dropna(subset=["word", "label"])
        meant = {name: label_for(name, [*labels, *filter(None, [escape])]) for name in table["label"].unique()}
        self.unused = sorted(name for name, label in meant.items() if label is None)
        self._decided: dict[str, set[str]] = defaultdict(set)
        self._words: dict[str, set[str]] = defaultdict(set)
        self._stems: dict[str, set[str]] = defaultdict(set)
        for word, category, match in table.to_numpy(dtype=object).tolist():
            if (label := meant[category]) is None:
                continue
            if match == WHOLE_ANSWER:
                self._decided[answer_key(word)].add(label)
            elif phrase := " ".join(_tokens(word.rstrip("* "))):
                (self._stems if word.endswith("*") else self._words)[phrase].add(label)
        self._words.update({" ".join(_tokens(label)): {label} for label in labels})
        self._longest = max((phrase.count(" ") + 1 for phrase in [*self._words, *self._stems]), default=1)
        self._stem_lengths = sorted({len(stem) for stem in self._stems})

    def read(self, text: str) -> Reading:
        if len(decided := self._decided.get(answer_key(text), ())) == 1:
            return Reading(DECIDED, min(decided))
        tokens = _tokens(text)
        found, unmatched, at = set(decided), [], 0
        while at < len(tokens):
            size, labels = self._longest_match(tokens[at : at + self._longest])
            if not labels and not _FILLER.fullmatch(tokens[at]):
                unmatched.append(tokens[at])
            found |= labels
            at += size
        candidates = tuple(sorted(found))
        if any(_NEGATION.fullmatch(token) for token in unmatched):
            return Reading(NEGATED, None, candidates)
        if len(found) > 1:
            return Reading(AMBIGUOUS, None, candidates)
        return Reading(UNKNOWN, None, candidates) if unmatched or not found else Reading(MAPPED, candidates[0])

    def _longest_match(self, tokens: list[str]) -> tuple[int, set[str]]:
        """How many of these tokens an entry covers, and its labels. A whole word overrules stems."""
        for size in range(len(tokens), 0, -1):
            phrase = " ".join(tokens[:size])
            if phrase in self._words:
                return size, self._words[phrase]
            if size == 1 and (_NEGATION.fullmatch(phrase) or _FILLER.fullmatch(phrase)):
                break
            last_word_starts = len(phrase) - len(tokens[size - 1])
            stems = [phrase[:length] for length in self._stem_lengths if last_word_starts < length <= len(phrase)]
            # "fear*" must not reach "fearless".
            reaching = (stem for stem in stems if "less" in stem or not phrase.endswith(("less", "lessness", "lessly")))
            if labels := {label for stem in reaching for label in self._stems.get(stem, ())}:
                return size, labels
        return 1, set()


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(answer_key(text))
