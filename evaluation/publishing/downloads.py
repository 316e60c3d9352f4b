"""One figure of one report as a file, and the whole report as a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from threading import BoundedSemaphore

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase, QueryDict

from annotation.models import Study
from evaluation.figures import labels
from evaluation.figures.clip_lists import chosen_list
from evaluation.figures.pages import CLIP_LISTS, LABELS, PAGES
from evaluation.figures.parts import Figure
from evaluation.figures.results import Results
from evaluation.models import Report
from evaluation.publishing.drawing import draw
from evaluation.publishing.tables import as_csv, as_latex
from evaluation.reports.exports import Offer, clips_download, download_headers, try_again
from evaluation.reports.options import LabelOptions, read_options
from evaluation.reports.stored import stored_report_open
from evaluation.selectors import colour_slots
from evaluation.stats.report import ALL
from foundation.downloads import CSV

HTML = "text/html; charset=utf-8"
CONTENT_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "csv": CSV,
    "tex": "application/x-tex; charset=utf-8",
}
DRAWING = BoundedSemaphore(2)  # each takes a process, and a thread that could be serving coders


@contextmanager
def results_open(study: Study, report: Report, condition: str = ALL, query: str = "") -> Iterator[Results]:
    with stored_report_open(report.file) as stored:
        stored.place_of(condition)
        yield Results(stored, condition, study.simulated, colour_slots(study), query)


def figure_download(
    study: Study, offer: Offer, condition: str, query: str, *, page: str, slug: str, kind: str
) -> HttpResponseBase:
    with results_open(study, offer.report, condition, query) as results:
        figures = [figure for known in PAGES if known.slug == page for figure in known.content(results).figures]
        if figures and (page, slug) == (LABELS.slug, labels.CLIPS_SLUG):
            options = read_options(QueryDict(query), LabelOptions)
            figures = [labels.clip_page(results, options["show"], options["page"])[1]]
    figure = next((figure for figure in figures if figure.slug == slug), None)
    if figure is None or kind not in figure.kinds:
        raise Http404("This report has no such figure, or not in this format.")
    if page == CLIP_LISTS.slug and kind == "csv":  # the figure holds only a page of the list
        chosen = chosen_list(query)
        names = [slug, *astuple(chosen), condition]
        return clips_download(study, offer, names, lambda stored: stored.clips(condition, chosen))
    title = figure.title if condition == ALL else f"{figure.title} ({condition})"
    return figure_response(study, figure, title, kind, download_headers(study, offer, [slug, condition], kind))


def figure_response(study: Study, figure: Figure, title: str, kind: str, headers: dict[str, str]) -> HttpResponse:
    if kind == "csv":
        content = as_csv(figure.table, simulated=study.simulated)
    elif kind == "tex":
        content = as_latex(figure, title, simulated=study.simulated).encode()
    elif DRAWING.acquire(timeout=1):
        try:
            [content] = draw([figure.spec or {}], kind)
        finally:
            DRAWING.release()
    else:
        return try_again(Refresh="2")
    return HttpResponse(content, content_type=CONTENT_TYPES[kind], headers=headers)


def document_download(study: Study, offer: Offer, file: str) -> HttpResponseBase:
    response = FileResponse(default_storage.open(file), content_type=HTML)
    for name, value in download_headers(study, offer, ["report"], "html").items():
        response[name] = value
    return response
