"""Opens a file of segments of either kind. No Django."""

from dataclasses import replace

from annotation.elan.choices import PER_SECOND, Choices, SpanFile
from annotation.elan.eaf import Document
from annotation.elan.table import table_spans
from annotation.segments.spans import check_spans
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import listed

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20
_BEFORE_XML = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and white space


def read_spans(source: Source, duration_s: float | None = None, choices: Choices | None = None) -> SpanFile:
    """An .eaf file's or a table's segments, checked against the recording's length, in order of time.

    Raises InputError; `ChoiceNeededError` asks for a tier or a media file.
    """
    choices = choices or Choices()
    if choices.unit and choices.unit not in PER_SECOND:
        raise InputError(f"The unit must be one of {listed(list(PER_SECOND))}.")
    with source.open() as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"This is larger than {MAX_MEGABYTES} MB. Keep only the tier you need.", file=source.name)
    if source.name.lower().endswith(".eaf") or data.lstrip(_BEFORE_XML).startswith(b"<"):
        found = Document(data, source.name).spans(choices)
    else:
        found = table_spans(source, choices)
    check_spans(found.spans, duration_s, file=source.name, advice=found.advice)
    return replace(found, spans=sorted(found.spans, key=lambda span: (span.begin_s, span.end_s)))
