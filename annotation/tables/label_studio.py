"""Label Studio's JSON, JSON-MIN and CSV exports, as a table with a row for each annotation."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import parse_qs, unquote

import numpy as np
import pandas as pd

from annotation.names import clip_stem, names_video
from annotation.tables.roles import JUDGEMENT_ROLES
from foundation.errors import InputError
from foundation.files import Source
from foundation.json_files import is_json, read_json
from foundation.tables import MISSING, Cells, Problems, Table, column_key, read_table
from foundation.tables.table import FrameTable
from foundation.tables.writer import as_text
from foundation.words import counted

MAX_FIELDS = 200
_FLAT_MARKS = {"annotator", "annotation_id"}
_BOOKKEEPING = {*_FLAT_MARKS, "id", "created_at", "updated_at", "lead_time", "agreement"}
_UPLOADED = re.compile(r"(?:^|/)upload/(?:\d+/)?(?:[0-9a-f]{8}-)?([^/]+)$")
_ANSWER_KINDS = ("choices", "rating", "number", "text")


class Annotation(NamedTuple):
    task: Any
    data: dict[str, Any]
    answers: dict[str, str]  # by the name of the control that took each
    choices: list[str]  # the controls that may hold the label
    coder: Any
    record: dict[str, Any]


class LabelStudioTable(FrameTable):
    """Its rows are numbered by task, as Label Studio lists them."""

    def __init__(self, annotations: list[Annotation], file: str) -> None:
        kept = [one for one in annotations if not (one.record.get("was_cancelled") or one.record.get("skipped"))]
        if not kept:
            raise InputError("This Label Studio export holds no finished annotation.", file=file)
        if len({name for one in kept for name in (*one.data, *one.answers)}) > MAX_FIELDS:
            raise InputError(f"The tasks have more than {MAX_FIELDS} fields. Keep only those needed.", file=file)
        super().__init__(_frame(kept))
        self.file, self.header_row = file, 0
        self.notes = [f"Left out {counted(n, 'cancelled annotation')}."] if (n := len(annotations) - len(kept)) else []
        self._tasks = np.array([int(t) if re.fullmatch(r"[0-9]{1,15}", t := str(one.task)) else 0 for one in kept])

    def load_noting(
        self, problems: Problems, text: Iterable[str], numbers: Iterable[str], missing: frozenset[str] = MISSING
    ) -> Cells:
        shown, before = problems.shown, len(problems.shown)
        cells = super().load_noting(problems, text, numbers, missing)
        shown[before:] = [replace(fault, row=int(self._tasks[(fault.row or 2) - 2])) for fault in shown[before:]]
        return replace(cells, rows=self._tasks[cells.rows - 2])


def judgement_file(source: Source | pd.DataFrame, known: Set[str]) -> Table:
    """The table in a file of judgements, be it Label Studio's or a plain one."""
    if isinstance(source, Source) and is_json(source):
        tasks = [task for part in read_json(source) for task in (part if isinstance(part, list) else [part])]
        try:
            annotations = [annotation for task in tasks for annotation in _annotations(task)]
        except (AttributeError, KeyError, TypeError) as error:
            message = "This JSON is not laid out as Label Studio's. Export as JSON or JSON-MIN, or send a table."
            raise InputError(message, file=source.name) from error
        return LabelStudioTable(annotations, source.name)
    table = read_table(source, known)
    if {*_FLAT_MARKS, "lead_time"} <= set(table.columns):
        rows = table.to_frame().fillna("").map(_unpacked).to_dict("records")
        return LabelStudioTable([_flat({str(k): v for k, v in row.items()}, []) for row in rows], table.file)
    return table


def _annotations(task: dict[str, Any]) -> Iterator[Annotation]:
    if "annotator" in task:  # JSON-MIN: the task's data, its id, then the answers
        names = list(task)
        yield _flat(task, names[names.index("id") :] if "id" in task else [])
    elif "task" in task and "result" in task:  # as cloud storage keeps them, a file each
        yield _full(task["task"], task)
    elif "data" in task:
        yield from (_full(task, record) for record in task.get("annotations") or task.get("completions") or ())
    elif "id" not in task:  # else JSON-MIN's task that nobody has annotated
        raise KeyError("id")


def _full(task: dict[str, Any], record: dict[str, Any]) -> Annotation:
    values: dict[str, list[Any]] = {}
    choices = []
    for result in record.get("result") or ():
        value = result.get("value") or {}
        if any(kind in value for kind in _ANSWER_KINDS):
            values.setdefault(name := str(result["from_name"]), []).append(value)
            choices += [name] * ("choices" in value)
    answers = {name: _text(value) for name, value in values.items()}
    data = {name: value for name, value in task["data"].items() if not isinstance(value, dict | list)}
    return Annotation(task.get("id"), data, answers, choices, record.get("completed_by"), record)


def _flat(record: dict[str, Any], controls: list[str]) -> Annotation:
    fields = {name: _text(value) for name, value in record.items() if name not in _BOOKKEEPING}
    answers = {name: fields.pop(name) for name in controls if name in fields}
    choices = [name for name in answers if isinstance(record[name], str)]
    return Annotation(record.get("id"), fields, answers, choices, record["annotator"], record)


def _unpacked(cell: str) -> Any:
    """The CSV holds ratings and several choices as JSON."""
    with suppress(ValueError, RecursionError):
        if cell.startswith(('[{"', '{"')) and cell.count("[") + cell.count("{") < MAX_FIELDS:
            return json.loads(cell)
    return cell


def _text(value: Any) -> str:
    """Several choices stay together, since nothing says which came first."""
    if isinstance(value, dict):
        return next((_text(value[kind]) for kind in _ANSWER_KINDS if kind in value), "")
    return " + ".join(filter(None, map(_text, value))) if isinstance(value, list) else as_text(value)


def _frame(annotations: list[Annotation]) -> pd.DataFrame:
    index = range(len(annotations))
    answers = pd.DataFrame([one.answers for one in annotations], index=index, dtype=object)
    choices = {name for one in annotations for name in one.choices} - JUDGEMENT_ROLES.keys()
    if len(choices) == 1 and "label" not in answers:
        answers = answers.rename(columns={choices.pop(): "label"})
    own = pd.DataFrame(
        {
            "coder": [_coder(one.coder) for one in annotations],
            "lead_time": [_text(one.record.get("lead_time")) for one in annotations],
            "created_at": [_text(one.record.get("created_at")) for one in annotations],
        }
    )
    data = pd.DataFrame([one.data for one in annotations], index=index, dtype=object).map(as_text)
    files = [name for name in data if names_video(_file_name(data[name][0]))] or [
        name for name in data if "/" in data[name][0] and _has_extension(_file_name(data[name][0]))
    ]
    for name in files:
        data[name] = data[name].map(_file_name)
    if len(files) == 1 and "clip" not in data:
        data = data.rename(columns={files[0]: "clip"})
    taken = {column_key(name) for name in (*own, *answers)}
    data = data.rename(columns=lambda name: f"{name} (task)" if column_key(name) in taken else name)
    return pd.concat([data, own[["coder"]], answers, own.drop(columns="coder")], axis=1)


def _has_extension(name: str) -> bool:
    return not name.endswith(clip_stem(name))


def _coder(user: Any) -> str:
    return _text(user.get("id", user.get("email")) if isinstance(user, dict) else user)


def _file_name(address: str) -> str:
    """A file's own name and folders, from the address under which Label Studio serves it."""
    path, _, query = address.partition("?")
    parameters = parse_qs(query)
    if "d" in parameters:
        return parameters["d"][0]
    with suppress(KeyError, ValueError):
        return base64.urlsafe_b64decode(parameters["fileuri"][0]).decode()
    path = unquote(path)
    return uploaded[1] if (uploaded := _UPLOADED.search(path)) else path
