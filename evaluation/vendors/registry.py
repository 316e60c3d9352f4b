"""The formats that can be read, the most particular first."""

from evaluation.vendors import (
    affdex,
    azure,
    deepface,
    facereader,
    fer,
    generic,
    hume_csv,
    hume_json,
    imotions,
    json_empty,
    json_records,
    libreface,
    morphcast,
    pyfeat,
    rekognition,
    unscored,
)
from evaluation.vendors.base import Format, Upload

FORMATS = (
    imotions.FORMAT,
    affdex.FORMAT,
    facereader.FORMAT,
    pyfeat.FORMAT,
    fer.FORMAT,
    hume_csv.FORMAT,
    libreface.FORMAT,
    unscored.FORMAT,
    deepface.TABLE_FORMAT,
    generic.FORMAT,
    json_empty.FORMAT,
    hume_json.FORMAT,
    rekognition.VIDEO_FORMAT,
    azure.VIDEO_FORMAT,
    azure.IMAGE_FORMAT,
    deepface.JSON_FORMAT,
    morphcast.FORMAT,
    rekognition.IMAGE_FORMAT,
    json_records.FORMAT,
)
HEADER_NAMES: frozenset[str] = frozenset().union(*(form.header_names for form in FORMATS))


def recognise(upload: Upload) -> Format:
    """The generic table takes the tables that are left, and the list of records the JSON."""
    is_json = upload.documents is not None
    return next(form for form in FORMATS if form.is_json == is_json and form.recognises(upload))
