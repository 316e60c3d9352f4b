"""The formats that can be read, the most particular first."""

from evaluation.vendors import generic
from evaluation.vendors.base import Format, Upload

FORMATS = (generic.FORMAT,)
HEADER_NAMES: frozenset[str] = frozenset().union(*(form.header_names for form in FORMATS))


def recognise(upload: Upload) -> Format:
    """The generic table comes last and takes what is left."""
    return next(form for form in FORMATS if form.recognises(upload))
