"""The whole report as one HTML file that needs no script and no network. It uses no database and no settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version

from django.template import Context, Engine
from django.utils.safestring import SafeString, mark_safe

from evaluation.figures.pages import PAGES, Page
from evaluation.figures.parts import Content, Figure
from evaluation.figures.results import Results
from evaluation.publishing.drawing import draw
from evaluation.publishing.methods import methods_paragraph, notes
from evaluation.stats.report import ALL
from foundation.assets import ASSETS

STYLES = ("css/base.css", "css/parts.css", "reports/reports.css", "publishing/document.css")
SHORT_LIST = 15
MOST_FIGURES = 500  # past this, the file takes minutes to draw and is too long to read
SVG_IDS = re.compile(r'( id="|="url\(#)')


@dataclass
class Shown:
    figure: Figure
    svg: SafeString | None = None

    @property
    def folded(self) -> bool:
        """Long lists of clips or coders would bury the results."""
        return not self.figure.table_shown or (self.figure.private and len(self.figure.table.rows) > SHORT_LIST)


@dataclass(frozen=True)
class Section:
    anchor: str
    page: Page
    content: Content
    figures: list[Shown]


def report_document(results: Results, title: str, *, as_of: datetime | None = None, shared: bool = False) -> str:
    """Every page, for all clips and, if they fit, for each condition. A `shared` one names no clip and no coder."""
    whole = list(_sections(replace(results, condition=ALL), shared))
    room = MOST_FIGURES // max(sum(len(section.figures) for section in whole), 1) - 1
    parts = [("All clips", whole)]
    if len(results.conditions) <= room:
        parts += [(name, list(_sections(replace(results, condition=name), shared))) for name in results.conditions]
    charts = [shown for _, sections in parts for section in sections for shown in section.figures if shown.figure.spec]
    for place, svg in enumerate(draw([shown.figure.spec or {} for shown in charts], "svg")):
        charts[place].svg = mark_safe(SVG_IDS.sub(rf"\g<1>chart{place}-", svg.decode()))  # Vega has escaped the text
    context = {
        "title": title,
        "as_of": as_of and f"{as_of.astimezone(UTC):%d %b %Y, %H:%M} UTC",
        "shared": shared,
        "results": results,
        "methods": methods_paragraph(results, shared=shared),
        "notes": notes(results.report, shared=shared),
        "parts": parts,
        "conditions_left_out": len(parts) < len(results.report.conditions),
        "version": version("affectbench"),
        "styles": mark_safe("\n".join((ASSETS / "static" / name).read_text("utf-8") for name in STYLES)),
    }
    engine = Engine([str(ASSETS / "templates")], libraries={"swatches": "evaluation.templatetags.swatches"})
    html = engine.get_template("publishing/document.html").render(Context(context, use_l10n=False, use_tz=False))
    return re.sub(r"\n\s+", "\n", html)


def _sections(results: Results, shared: bool) -> Iterator[Section]:
    for page in PAGES:
        content = page.content(results)
        figures = [Shown(figure) for figure in content.figures if not (shared and figure.private)]
        if figures or (results.condition == ALL and not content.figures):  # what the study lacks is said once
            yield Section(f"{page.slug}-{results.stored.place_of(results.condition)}", page, content, figures)
