from typing import Any

from django import template

from annotation.models import Layer, Recording
from annotation.segments.selectors import layers_counted

register = template.Library()


@register.simple_tag
def layers_of(recording: Recording) -> dict[str, Any]:
    layers = sorted(layers_counted(recording), key=lambda layer: layer.kind == Layer.Kind.FINAL)
    return {"layers": layers, "final": next((layer for layer in layers if layer.kind == Layer.Kind.FINAL), None)}


@register.filter
def timecode(time_s: float) -> str:
    """`01:02.500`, or `1:01:02.500`."""
    minutes, milliseconds = divmod(round(time_s * 1000), 60_000)
    hours = f"{minutes // 60}:" if minutes >= 60 else ""
    return f"{hours}{minutes % 60:02}:{milliseconds / 1000:06.3f}"
