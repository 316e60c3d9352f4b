"""Lets the clip's page show results, though its app knows nothing of this one."""

from typing import Any

from django import template
from django.urls import reverse

from annotation.models import Clip, Study
from evaluation.figures.one_clip import clip_figures
from evaluation.views.chart_library import LIBRARY_VERSION

register = template.Library()


@register.simple_tag
def chart_library_url() -> str:
    return reverse("chart-library", args=[LIBRARY_VERSION])


@register.simple_tag
def results_of_clip(study: Study, clip: Clip) -> dict[str, Any]:
    return dict(zip(("summaries", "timelines"), clip_figures(study, clip), strict=True))
