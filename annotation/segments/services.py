"""Writes to a recording's layers. Each names the version that it changes, so that none overwrites work unseen."""

from collections.abc import Collection, Sequence

from django.db import transaction

from annotation.models import Layer, LogEntry, Recording, Segment
from annotation.segments.spans import Span, check_spans
from annotation.services.log import log
from foundation.errors import InputError
from foundation.models import User

FINAL_NAME = "Final set"
FIELDS = ("begin_s", "end_s", "label", "note")


class ConflictError(InputError):
    """The layer is no longer at the version that a save names."""

    def __init__(self, layer: Layer) -> None:
        super().__init__(f"“{layer.name}” was changed in the meantime, so nothing was saved. Look at it again first.")
        self.layer = layer


def spans_of(layer: Layer) -> list[Span]:
    return [Span(*row) for row in layer.segments.values_list(*FIELDS)]


@transaction.atomic
def layer_create(
    recording: Recording, kind: str, name: str, spans: Sequence[Span], *, segmenter: User | None = None
) -> Layer:
    return layer_save(recording.layers.create(kind=kind, name=name[:200], segmenter=segmenter), 0, spans)


@transaction.atomic
def layer_save(layer: Layer, version: int, spans: Sequence[Span]) -> Layer:
    """Replace the layer's segments. Saving what it already holds, as a retry does, is no conflict."""
    recording = layer.recording
    if recording.duration_s is None:
        raise InputError(f"“{recording.name}” has no video yet. Wait until it is converted.")
    check_spans(spans, recording.duration_s)
    layer.version = Layer.objects.select_for_update().get(pk=layer.pk).version
    rows = sorted((span.begin_s, span.end_s, span.label, span.note) for span in spans)
    if rows == sorted(layer.segments.values_list(*FIELDS)):
        return layer
    if version != layer.version:
        raise ConflictError(layer)
    layer.segments.all().delete()
    Segment.objects.bulk_create(Segment(layer=layer, **dict(zip(FIELDS, row, strict=True))) for row in rows)
    layer.version += 1
    layer.save(update_fields=["version"])
    return layer


@transaction.atomic
def own_layer_save(recording: Recording, version: int, spans: Sequence[Span], *, by: User) -> Layer:
    layer, _ = recording.layers.get_or_create(kind=Layer.Kind.OWN, segmenter=by, defaults={"name": by.username})
    return layer_save(layer, version, spans)


@transaction.atomic
def final_save(recording: Recording, version: int, spans: Sequence[Span]) -> Layer:
    """`version` is the final set's, and 0 while there is none."""
    layer, _ = recording.layers.get_or_create(kind=Layer.Kind.FINAL, defaults={"name": FINAL_NAME})
    return layer_save(layer, version, spans)


def final_pick(recording: Recording, version: int, segment_ids: Collection[int]) -> Layer:
    """Make these segments, from any of the recording's layers, the final set. Equal ones count once."""
    picked = list(Segment.objects.filter(layer__recording=recording, pk__in=segment_ids).values_list(*FIELDS))
    if len(picked) < len(set(segment_ids)):
        raise InputError("A layer was changed in the meantime, so nothing was saved. Pick again.")
    if not picked:
        raise InputError("Pick at least one segment.")
    return final_save(recording, version, [Span(*row) for row in set(picked)])


def final_adopt(layer: Layer, version: int) -> Layer:
    """Make a copy of a whole layer the final set."""
    if not (spans := spans_of(layer)):
        raise InputError(f"“{layer.name}” has no segments yet.")
    return final_save(layer.recording, version, spans)


@transaction.atomic
def layer_delete(layer: Layer, *, by: User) -> None:
    if layer.kind != Layer.Kind.IMPORTED:
        raise InputError("Only an imported layer can be deleted. Others are changed in the editor.")
    log(layer.recording.study, by, LogEntry.Action.DELETED, f"The layer “{layer.name}” of “{layer.recording.name}”")
    layer.delete()
