"""The columns and first rows of a table in no known format, for a page that asks which column is what."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from annotation.names import ClipIndex
from evaluation.vendors import deepface, generic
from evaluation.vendors.base import Options, Upload
from evaluation.vendors.generic_columns import find_layout
from evaluation.vendors.labels import LabelMap
from evaluation.vendors.registry import HEADER_NAMES, recognise
from foundation.errors import InputError
from foundation.files import Source, expand
from foundation.tables import UnclearColumnsError, column_names

FILES_TRIED = 3
MAPPED_FORMATS = (generic.FORMAT, deepface.TABLE_FORMAT)  # their columns are the user's own


def first_table(sources: Sequence[Source], label_map: LabelMap, options: Options) -> dict[str, Any] | None:
    """Its `file`, `columns`, `sample` rows, the `proposal` of {role: column}, and whether that is `unclear`."""
    header_names = HEADER_NAMES | label_map.keys | column_names({}, options.mapping)
    for source in islice(expand(sources[:FILES_TRIED]), FILES_TRIED):
        with suppress(InputError):  # the reading itself says what is wrong
            upload = Upload(source, options, label_map, header_names, ClipIndex(()))
            if recognise(upload) not in MAPPED_FORMATS:
                return None
            table = max(upload.tables, key=lambda table: table.known)
            try:
                proposal = find_layout(upload, table).proposal
            except UnclearColumnsError as error:
                return table_in_question(error)
            return {"file": table.file, "columns": table.columns, "sample": table.sample, "proposal": proposal}
    return None


def table_in_question(error: UnclearColumnsError) -> dict[str, Any]:
    shown = {"columns": error.columns, "sample": error.sample, "proposal": error.proposal}
    return {"file": error.problems[0].file, **shown, "unclear": True}
