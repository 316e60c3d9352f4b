"""Users' JSON files: one document, or several in a row, as in JSON lines."""

import json
import re
from typing import Any

from foundation.errors import InputError
from foundation.files import Source

MAX_BYTES = 256 * 1024**2
MAX_NESTING = 64
START_BYTES = 4096
_GAP = r"(?:[\s,\ufeff]|```(?:jsonl?)?)*+"  # language models put their JSON between two fences
_OPENING = re.compile(_GAP + r"""(\{\s*["'}]|\[\s*(["\[\]{]|null))""")  # a table's title may start with a bracket too
_ODD_ESCAPE = re.compile(r"\\u(0000|[dD][89a-fA-F])")
_NOT_TEXT = re.compile(r"\\u0000|[\ud800-\udfff]")  # JSON allows these; a database does not
_BETWEEN = re.compile(_GAP)


def is_json(source: Source) -> bool:
    """Whether the file opens as a JSON object or list does, whatever its name."""
    with source.open() as stream:
        start = stream.read(START_BYTES)
    return bool(_OPENING.match(start.decode(json.detect_encoding(start), errors="replace")))


def read_json(source: Source) -> list[Any]:
    """The file's documents: one for plain JSON, one a line for JSON lines."""
    text, decoder, documents = _text(source), json.JSONDecoder(), []
    too_deep = InputError(f"The JSON is nested more than {MAX_NESTING} deep. Export it again.", file=source.name)
    end = 0
    try:
        while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
            document, end = decoder.raw_decode(text, gap.end())
            documents.append(document)
    except json.JSONDecodeError as error:
        message = f"The JSON is damaged or cut off at character {error.colno} ({error.msg}). Export it again."
        raise InputError(message, file=source.name, row=error.lineno) from error
    except ValueError as error:
        raise InputError("The JSON holds a number that is too long. Export it again.", file=source.name) from error
    except RecursionError as error:
        raise too_deep from error
    if nests_too_deep(documents):
        raise too_deep
    if _ODD_ESCAPE.search(text) and _NOT_TEXT.search(json.dumps(documents, ensure_ascii=False).replace("\\\\", "")):
        raise InputError("The JSON holds a null character or half a character. Remove it.", file=source.name)
    return documents


def _text(source: Source) -> str:
    with source.open() as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"This JSON file is larger than {MAX_BYTES // 1024**2} MB. Split it.", file=source.name)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError as error:
        raise InputError("This JSON file is not Unicode text. Save it as UTF-8.", file=source.name) from error


def nests_too_deep(documents: list[Any]) -> bool:
    level: list[Any] = [documents]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    return bool(level)
