"""The formats that can be read, the most particular first."""

from evaluation.vendors import affdex, facereader, fer, generic, hume_csv, imotions, libreface, pyfeat, unscored
from evaluation.vendors.base import Format, Upload
from foundation.errors import InputError

FORMATS = (
    imotions.FORMAT,
    affdex.FORMAT,
    facereader.FORMAT,
    pyfeat.FORMAT,
    fer.FORMAT,
    hume_csv.FORMAT,
    libreface.FORMAT,
    unscored.FORMAT,
    generic.FORMAT,
)
HEADER_NAMES: frozenset[str] = frozenset().union(*(form.header_names for form in FORMATS))


def recognise(upload: Upload) -> Format:
    """The generic table comes last and takes what is left."""
    is_json = upload.documents is not None
    for form in FORMATS:
        if form.is_json == is_json and form.recognises(upload):
            return form
    raise InputError("This JSON is in no known format. Save the scores as a table.", file=upload.source.name)
