"""What the result pages add to their lists of clips: a page at a time, and a link to each clip."""

from dataclasses import replace
from typing import Any

from django.urls import reverse

from annotation.models import Study
from evaluation.figures import clip_lists, labels
from evaluation.figures.pages import CLIP_LISTS, LABELS, Page
from evaluation.figures.parts import Content, Table
from evaluation.figures.results import Results
from evaluation.reports.options import Options


def clip_list_context(study: Study, page: Page, results: Results, content: Content, options: Options) -> dict[str, Any]:
    if page is LABELS and content.figures:
        shown, figure = labels.clip_page(results, options["show"], options["page"])
        return {"page": shown, "clip_table": _linked(study, figure.table), "clip_table_slug": figure.slug}
    if page is CLIP_LISTS and content.figures:
        chosen, shown = clip_lists.chosen_page(results)
        figures = [replace(figure, table=_linked(study, figure.table)) for figure in content.figures]
        tabs = [
            (title, results.link(page.slug, list=name), name == chosen.name)
            for name, title in clip_lists.TITLES.items()
        ]
        return {"page": shown, "content": replace(content, figures=figures), "list_tabs": tabs}
    return {}


def _linked(study: Study, table: Table) -> Table:
    """A clip that has been deleted since the report was made has no link."""
    clips = study.clips.filter(name__in=[row[0].text for row in table.rows]).values_list("name", "pk")
    links = {name: reverse("clip", args=[study.pk, pk]) for name, pk in clips}
    return replace(table, rows=[[replace(first, link=links.get(first.text, "")), *rest] for first, *rest in table.rows])
