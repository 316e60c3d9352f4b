"""What the mapper needs to know about a clip, coder or judgement table, so that its page reads no file."""

import re
from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

from annotation.models import Study, Upload
from annotation.scheme import MAX_LABELS
from annotation.synonyms import synonym_among
from annotation.tables.cleaning import text_key
from annotation.tables.judgements import judgement_roles
from annotation.tables.label_studio import judgement_file
from annotation.tables.roles import CLIP_ROLES, CODER_ROLES, WIDE_ROLES
from annotation.tables.wide import numbered_coders
from foundation.files import Source
from foundation.tables import Problems, Roles, Table, UnclearColumnsError, column_names, find_columns, read_table

LONGEST_CELL = 200
MOST_WORDS = 2 * MAX_LABELS  # a column with more holds no labels
_SOUNDS_LIKE = {
    "label": re.compile("label|resp|answer|choice|chosen"),
    "intended": re.compile("emotion|expression|intend|target|truth"),
}


class Question(TypedDict):
    columns: list[str]
    sample: list[list[str]]
    words: dict[str, list[str]]  # the distinct cells of each column that could hold labels
    is_faulty: NotRequired[bool]  # refused for more than its header
    mapping: dict[str, str | None]  # this and the rest are proposals
    wide: list[str]
    spellings: dict[str, str | None]


def roles_of(upload: Upload) -> Roles:
    if upload.kind == Upload.Kind.JUDGEMENTS:
        return judgement_roles(scale["name"] for scale in upload.study.scales)
    return CLIP_ROLES if upload.kind == Upload.Kind.CLIPS else CODER_ROLES


def table_of(upload: Upload, source: Source) -> Table:
    read = judgement_file if upload.kind == Upload.Kind.JUDGEMENTS else read_table
    return read(source, column_names(roles_of(upload)))


def shown_texts(study: Study) -> dict[str, str | None]:
    """{the text that coders read: its label}, where the study's rounds agree on it."""
    meanings: dict[str, set[str]] = {}
    for protocol in study.rounds.values_list("protocol", flat=True):
        for label in (protocol or {}).get("labels", ()):
            meanings.setdefault(text_key(label["text"]), set()).add(label["name"])
    return {text: names.pop() for text, names in meanings.items() if len(names) == 1}


def question_about(upload: Upload, table: Table, choices: Mapping[str, Any]) -> Question:
    """`choices` are the reader's options so far. They come before any guess."""
    cells = table.load_noting(Problems(table.file), table.columns, ())
    words = {
        column: sorted(filter(None, text.values))
        for column, text in cells.text.items()
        if len(text.values) <= MOST_WORDS and max(map(len, text.values), default=0) <= LONGEST_CELL
    }
    roles, labels = roles_of(upload), upload.study.all_labels
    chosen = {role: column for role, column in (choices.get("mapping") or {}).items() if role in roles}
    mapping = _proposal(table, roles, chosen)
    wide: list[str] = []
    if upload.kind == Upload.Kind.JUDGEMENTS:
        keys = set(map(text_key, labels))
        labelled = [c for c in words if any(text_key(w) in keys or synonym_among(w, labels) for w in words[c])]
        if isinstance(choices.get("wide"), list):
            wide = choices["wide"]
        elif not mapping["coder"]:
            wide = numbered_coders(table) or _named_coders(table, labelled)
        mapping = _proposal(table, WIDE_ROLES, chosen) if wide else _guessed(table, mapping, labelled, chosen)
    return {
        "columns": table.columns,
        "sample": [[cell[:LONGEST_CELL] for cell in row] for row in table.sample],
        "words": words,
        "mapping": mapping,
        "wide": wide,
        "spellings": dict(choices.get("spellings") or {}),
    }


def _proposal(table: Table, roles: Roles, chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    try:
        found = find_columns(table, roles, mapping={role: chosen[role] for role in roles if role in chosen})
    except UnclearColumnsError as error:
        return error.proposal
    return {role: found.get(role) for role in roles}


def _named_coders(table: Table, labelled: list[str]) -> list[str]:
    """Several columns of labels whose names say nothing about labels are probably people."""
    key = dict(zip(table.columns, table.keys, strict=True))
    people = [column for column in labelled if not any(name.search(key[column]) for name in _SOUNDS_LIKE.values())]
    return people if len(people) > 1 else []


def _guessed(
    table: Table, mapping: dict[str, str | None], labelled: list[str], chosen: Mapping[str, str | None]
) -> dict[str, str | None]:
    """Bolder than the reader may be, since the researcher sees it before anything counts."""
    key = dict(zip(table.columns, table.keys, strict=True))
    guess = dict(mapping)
    if "label" not in chosen and len(labelled) > 1 and key.get(guess["label"] or "") in ("label", "emotion"):
        guess["label"] = None
    candidates = {role: [c for c in labelled if name.search(key[c])] for role, name in _SOUNDS_LIKE.items()}
    candidates["coder"] = [column for column in table.columns if key[column].endswith("id")]
    for role, columns in candidates.items():
        free = [column for column in columns if column not in guess.values()]
        if not guess[role] and role not in chosen and len(free) == 1:
            guess[role] = free[0]
    return guess
