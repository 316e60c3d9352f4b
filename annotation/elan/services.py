from dataclasses import replace

from annotation.elan.choices import Choices
from annotation.elan.files import read_spans
from annotation.models import Layer, Recording
from annotation.segments.services import layer_create
from foundation.files import Source


def layer_import(recording: Recording, source: Source, choices: Choices) -> tuple[Layer, list[str]]:
    """A new layer of the file's segments, and what the user should know about them."""
    found = read_spans(source, recording.duration_s, replace(choices, video=recording.name))
    name = f"{found.tier} ({source.name})" if found.tier else source.name
    return layer_create(recording, Layer.Kind.IMPORTED, name, found.spans), found.warnings
