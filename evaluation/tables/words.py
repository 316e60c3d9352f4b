"""Reads a word list: a word and its label a row, or a category and all its words a row, as GALC is laid out."""

import re
from collections.abc import Sequence

import pandas as pd

from evaluation.stats.lexicon import label_for
from evaluation.stats.words import WHOLE_ANSWER
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import Table, column_key, quoted, read_table

MAX_WORDS = 20_000
MAX_WORD_LENGTH = 100
MAX_WORDS_IN_A_PHRASE = 8
HEADINGS = {
    "word": re.compile(r"(pertinent)?(words?|stems?|terms?|wordstems?)(orwordstems)?|text"),
    "label": re.compile(r"(affect|emotion)?(labels?|category|categories)|emotions?"),
    "match": re.compile("match"),
}

Rows = list[tuple[int, list[str]]]


def read_words(source: Source | pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """`word`, `label` (the category, as the file names it) and `match`. `labels` help where there is no header."""
    table = read_table(source)
    rows = _every_row(table)
    header = next((at for at, (_, cells) in enumerate(rows) if {"word", "label"} <= _places(cells).keys()), None)
    if header is None:
        rows = [(number, cells) for number, cells in rows if sum(map(bool, cells)) > 1]  # not titles
        places, named = _guess_places(rows, labels, table.file), []
    else:
        named = rows[header][1]
        places, rows = _places(named), [row for row in rows[header + 1 :] if row[1] != named]
    # Words run on to the right of their column, unless another heading stands there.
    first = places["word"]
    runs_on = first > places["label"] and all(
        re.sub(r"\d", "", a) == re.sub(r"\d", "", named[first]) for a in filter(None, named[first:])
    )
    entries = []
    for number, cells in rows:
        label, match = (cells[places[role]] if role in places else "" for role in ("label", "match"))
        typed = cells[first:] if runs_on else [cells[first]]
        whole = match.casefold() == WHOLE_ANSWER
        try:
            words = list(filter(None, typed)) if whole else split_words("\n".join(typed))
            if label.endswith("*"):
                raise InputError(f"{quoted(label)} is a stem, where a label belongs. Begin each row with its category.")
            if words and not label:
                raise InputError(f"{quoted(words[0])} has no label. Give it one, or delete the row.")
        except InputError as error:
            raise InputError(str(error), file=table.file, row=number) from None
        entries += [(word, label, WHOLE_ANSWER if whole else "word") for word in words]
    if not 0 < len(entries) <= MAX_WORDS:
        message = f"A word list needs 1 to {MAX_WORDS:,} words, under the headings “word” and “label”."
        raise InputError(message, file=table.file)
    return pd.DataFrame(entries, columns=["word", "label", "match"]).drop_duplicates(ignore_index=True)


def split_words(text: str) -> list[str]:
    """Entries are parted by commas, semicolons or lines. A star ends one too."""
    words = [" ".join(part.split()).casefold() for part in re.split(r"[,;\n]|(?<=\*)\s", text)]
    for word in filter(None, words):
        if len(word) > MAX_WORD_LENGTH or word.count(" ") >= MAX_WORDS_IN_A_PHRASE:
            raise InputError(f"{quoted(word)} is too long for one entry. Put commas between entries.")
        if "*" in word[:-1] or word == "*":
            raise InputError(f"{quoted(word)} has a star that ends no stem. Write stems like “amus*”.")
    return list(dict.fromkeys(filter(None, words)))


def _every_row(table: Table) -> Rows:
    """With their numbers. What was taken for the header may be a list's longest category, so it is a row too."""
    taken = [re.sub(r" \(\d+\)$", "", name) if key else "" for name, key in zip(table.columns, table.keys, strict=True)]
    above = [[cell.strip() for cell in row] + [""] * (len(taken) - len(row)) for row in table.preamble]
    below = table.to_frame().fillna("")
    rows = [*enumerate([*above, taken], 1), *zip(below.index, below.to_numpy().tolist(), strict=True)]
    return [(int(number), cells) for number, cells in rows if any(cells)]


def _places(cells: list[str]) -> dict[str, int]:
    keys = [column_key(cell).rstrip("0123456789") for cell in cells]
    return {
        role: at for role, pattern in HEADINGS.items() for at, key in [*enumerate(keys)][::-1] if pattern.fullmatch(key)
    }


def _guess_places(rows: Rows, labels: Sequence[str], file: str) -> dict[str, int]:
    if not rows or any(any(cells[2:]) for _, cells in rows):
        return {"label": 0, "word": 1}
    # A column of categories has no stars and no lists, and names the scheme's labels.
    first, second = (
        (not any(re.search("[*,]", cell) for cell in column), sum(bool(label_for(cell, labels)) for cell in column))
        for column in zip(*(cells[:2] for _, cells in rows[:1_000]), strict=True)
    )
    if first == second:
        raise InputError("It is not clear which column holds the words. Head them “word” and “label”.", file=file)
    return {"label": 0, "word": 1} if first > second else {"word": 0, "label": 1}
