from dataclasses import asdict
from itertools import combinations
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from annotation.models import Layer, Recording
from annotation.segments.agreement import agreement, stretches
from annotation.segments.services import FIELDS
from foundation.models import User


def layers_counted(recording: Recording) -> QuerySet[Layer]:
    return recording.layers.annotate(segment_count=Count("segments")).order_by("id")


def layer_edited(recording: Recording, kind: str, user: User) -> Layer | None:
    """The user's own layer or the final set: the editor reaches no other."""
    layers = recording.layers.filter(kind=kind)
    return (layers.filter(segmenter=user) if kind == Layer.Kind.OWN else layers).first()


@transaction.atomic
def layer_state(layer: Layer | None) -> dict[str, Any]:
    """A version with the segments that belong to it. A layer that nobody has saved yet is empty, at version 0."""
    if layer is None:
        return {"version": 0, "segments": []}
    version = Layer.objects.select_for_update().get(pk=layer.pk).version
    return {"version": version, "segments": list(layer.segments.values(*FIELDS))}


def layers_compared(recording: Recording) -> list[Layer]:
    """Layers that hold segments, with those loaded. The final set comes last."""
    layers = recording.layers.order_by("id").prefetch_related("segments")
    return sorted((layer for layer in layers if layer.segments.all()), key=lambda layer: layer.kind == Layer.Kind.FINAL)


def agreements(layers: list[Layer]) -> list[dict[str, Any]]:
    """Each pair of layers, but for the final set, which is no independent opinion."""
    times = {
        layer: [(segment.begin_s, segment.end_s) for segment in layer.segments.all()]
        for layer in layers
        if layer.kind != Layer.Kind.FINAL
    }
    return [{"first": a, "second": b, **asdict(agreement(times[a], times[b]))} for a, b in combinations(times, 2)]


def picking_rows(layers: list[Layer]) -> list[dict[str, Any]]:
    """A row for each stretch of overlapping segments, with a cell for each layer."""
    segments = [segment for layer in layers for segment in layer.segments.all()]
    rows = []
    for group in stretches([(segment.begin_s, segment.end_s) for segment in segments]):
        held = [segments[index] for index in group]
        cells = [(layer, [segment for segment in held if segment.layer_id == layer.pk]) for layer in layers]
        rows.append({"begin_s": held[0].begin_s, "cells": cells})
    return rows
