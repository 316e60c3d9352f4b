"""The checks that clip, judgement and coder tables share."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from annotation.names import ClipIndex, clip_key, namesakes
from annotation.synonyms import synonym_among
from foundation.errors import InputError
from foundation.tables import MISSING, Problems, Table, Text, listed, quoted

Repeats = Literal["first", "last"] | None
TRUE = {"true", "t", "yes", "y", "1", "1.0", "wahr", "vrai"}
FALSE = {"false", "f", "no", "n", "0", "0.0", "falsch", "faux"}


def text_key(text: str) -> str:
    """What spellings that differ only in letter case and spacing share."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label_reader(labels: Sequence[str], spellings: Mapping[str, str | None] | None) -> Callable[[str], str | None]:
    """Tells the label that a word means: "" for no answer, such as R's NA, and None where it is unknown."""
    spelled = {text_key(label): label for label in labels}
    told = {
        text_key(word): spelled.get(text_key(label or ""), label or "") for word, label in (spellings or {}).items()
    }
    known = told | spelled

    def meaning(word: str) -> str | None:
        if word in labels:
            return word
        return known.get(text_key(word), "" if word in MISSING else synonym_among(word, labels))

    return meaning


class Cleaner:
    """Reads the columns in `found` ({role: column}) and cleans them in place, noting every problem."""

    def __init__(self, table: Table, found: Mapping[str, str], numeric: Collection[str] = ()) -> None:
        self.found = dict(found)
        self.problems = Problems(table.file)
        self.warnings: list[str] = []
        self.left_out: dict[str, int] = {}
        text = [column for role, column in found.items() if role not in numeric]
        self.cells = table.load_noting(self.problems, text, [found[role] for role in numeric])
        if not len(self.cells.rows):
            raise InputError("There are no rows below the header.", file=table.file, row=table.header_row)

    def text(self, role: str) -> Text:
        return self.cells.text[self.found[role]]

    def numbers(self, role: str) -> np.ndarray:
        return self.cells.numbers[self.found[role]]

    def rename(self, role: str, rename: Callable[[str], str]) -> None:
        self.cells.text[self.found[role]] = self.text(role).map(rename)

    def refuse(self, role: str, wrong: np.ndarray, message: str | Callable[[int], str]) -> None:
        self.problems.add(self.cells.rows, wrong, self.found[role], message)

    def warn(self, message: str) -> None:
        if (warning := f"{self.problems.file}: {message}") not in self.warnings:
            self.warnings.append(warning)

    def leave_out(self, unwanted: np.ndarray, reason: str) -> None:
        if count := int(unwanted.sum()):
            self.left_out[reason] = count
            self.cells = self.cells.take(~unwanted)

    def require(self, role: str) -> None:
        self.refuse(role, self.text(role).is_empty(), f"The {role} is missing. Fill it in or delete the row.")

    def flags(self, role: str) -> np.ndarray:
        """1 for yes, 0 for no and NaN for an empty cell."""
        text = self.text(role)
        known = text.each(lambda value: value.lower() in TRUE or value.lower() in FALSE)
        wrong = ~known & ~text.each(MISSING.__contains__)
        self.refuse(role, wrong, lambda at: f"{quoted(text[at])} is neither yes nor no. Write TRUE or FALSE.")
        return np.where(known, text.each(lambda value: value.lower() in TRUE), np.nan)

    def unify(self, role: str, key: Callable[[str], str] = text_key, keep: Collection[str] = ()) -> None:
        """Give values with one `key` their first spelling, except those in `keep`."""
        first: dict[str, str] = {}
        spelling = {v: first.setdefault(key(v), v) for v in self.text(role).values if v not in keep}
        if merged := [value for value, kept in spelling.items() if value != kept]:
            more = f", and likewise {len(merged) - 1:,} more" if len(merged) > 1 else ""
            self.warn(f"The {role} {quoted(merged[0])} was read as {quoted(spelling[merged[0]])}{more}.")
            self.rename(role, lambda value: spelling.get(value, value))

    def respell_labels(
        self, role: str, labels: Sequence[str] | None, spellings: Mapping[str, str | None] | None
    ) -> None:
        """Respell labels as the scheme does, and refuse those that it lacks."""
        meaning, exact = label_reader(labels or (), spellings), set(labels or ())
        meant = {word: meaning(word) for word in self.text(role).values}
        told = set(map(text_key, spellings or ()))
        for word, label in meant.items():
            if label and text_key(word) not in (text_key(label), *told):
                self.warn(f"The label {quoted(word)} was read as {quoted(label)}.")
        self.rename(role, lambda word: word if (label := meant[word]) is None else label)
        if labels is not None:
            text = self.text(role)
            advice = "Correct it, say which it means, or add it to the labels."
            fault = f"is not one of the labels {listed(list(labels), 30)}. {advice}"
            wrong = text.each(lambda value: value and value not in exact)
            self.refuse(role, wrong, lambda at: f"{quoted(text[at])} {fault}")

    def match_labels(self, role: str, labels: Sequence[str] | None, spellings: Mapping[str, str | None] | None) -> None:
        """Without a scheme, the first spelling of each label is taken."""
        self.respell_labels(role, labels, spellings)
        if labels is None:
            self.unify(role)

    def match_clips(self, clips: Iterable[str] | None, new_clips: bool) -> set[str]:
        """Respell clips as the known ones are spelled, and return those."""
        self.require("clip")
        if clips is None:
            return set()
        index, text = ClipIndex(clips), self.text("clip")
        matches: dict[str, str] = {}
        faults: dict[str, str] = {}
        for name in filter(None, text.values):
            try:
                if match := index.match(name):
                    matches[name] = match
                elif not new_clips:
                    faults[name] = f"There is no clip named {quoted(name)}. Correct the name, or add the clip first."
            except InputError as error:
                faults[name] = str(error)
        self.refuse("clip", text.each(faults.__contains__), lambda at: faults[text[at]])
        self.rename("clip", lambda name: matches.get(name, name))
        return set(matches.values())

    def unify_clips(self, clips: Iterable[str] | None, new_clips: bool) -> list[str]:
        """Give each clip one spelling. Unknown names that differ only in their folders stay apart, and are returned."""
        known = self.match_clips(clips, new_clips)
        apart = namesakes(name for name in self.text("clip").values if name not in known)
        self.unify("clip", clip_key, keep={*known, *apart})
        return apart

    def settle_repeats(self, roles: Sequence[str], repeats: Repeats, describe: Callable[[int], str]) -> None:
        """Rows that agree in all `roles` are refused, unless `repeats` says which of them to keep."""
        if repeats not in (None, "first", "last"):
            raise InputError(f"Repeated rows can keep the “first” or the “last”, not {quoted(str(repeats))}.")
        keys = pd.DataFrame({role: self.text(role).codes for role in roles})
        named = ~np.any([self.text(role).is_empty() for role in roles if role != "round"], axis=0)
        repeated = keys.duplicated(keep=repeats or "first").to_numpy() & named
        if repeats:
            self.leave_out(repeated, "repeated")
            return
        codes, rows = keys.to_numpy(), self.cells.rows

        def message(at: int) -> str:
            first = rows[(codes == codes[at]).all(axis=1).argmax()]
            advice = "Delete one of them, or choose to keep the first or the last."
            return f"{describe(at)} in rows {first} and {rows[at]}. {advice}"

        self.refuse(roles[0], repeated, message)

    def finish(self, columns: Mapping[str, Text | np.ndarray | pd.api.extensions.ExtensionArray]) -> pd.DataFrame:
        self.problems.raise_any()
        data = {name: values.to_array() if isinstance(values, Text) else values for name, values in columns.items()}
        frame = pd.DataFrame(data, index=self.cells.rows)
        frame.attrs = {"warnings": self.warnings, "left_out": self.left_out}
        return frame


def with_other_columns(table: Table, found: Mapping[str, str], roles: Collection[str]) -> dict[str, str]:
    """`found`, and every other named column as a role of its own. One that has a role's name gets a suffix."""
    others = [c for c, key in zip(table.columns, table.keys, strict=True) if key and c not in found.values()]
    in_order = {role: found[role] for role in roles if role in found}
    return in_order | {f"{column} (file)" if column in roles else column: column for column in others}
