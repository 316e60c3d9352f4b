"""Lets the clip's page show results, though its app knows nothing of this one."""

from typing import Any

from django import template
from django.urls import reverse

from annotation.models import Clip, Study
from evaluation.clip_figures import clip_figures
from evaluation.publishing.downloads import kinds_of
from evaluation.views.chart_library import LIBRARY_VERSION

register = template.Library()


@register.simple_tag
def chart_library_url() -> str:
    return reverse("chart-library", args=[LIBRARY_VERSION])


@register.simple_tag
def results_of_clip(study: Study, clip: Clip) -> dict[str, Any]:
    """Each figure with the kinds of file that it downloads as."""
    groups = zip(("summaries", "timelines"), clip_figures(study, clip), strict=True)
    return {name: [(figure, kinds_of(figure)) for figure in figures] for name, figures in groups}
