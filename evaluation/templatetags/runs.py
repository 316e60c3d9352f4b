from typing import Any

from django import template

from evaluation.figures.parts import decimals, percent

register = template.Library()
register.filter("percent", percent)


@register.filter
def points(difference: float) -> str:
    """A difference of proportions in percentage points, with its sign."""
    return ("+" if round(difference, 4) > 0 else "") + decimals(100 * difference)


@register.filter
def without_name(warning: str, classifier: str) -> str:
    return warning.removeprefix(f"{classifier}: ")


@register.filter
def faceless(summary: dict[str, Any]) -> int:
    return summary["frames"] - summary["frames_with_face"]


@register.filter
def label_pairs(summary: dict[str, Any]) -> list[tuple[str, str | None]]:
    """Scored names first."""
    return sorted(summary["label_map"].items(), key=lambda pair: (pair[1] is None, pair[1] or "", pair[0]))
