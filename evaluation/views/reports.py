"""The result pages. They show the latest stored report, and never compute one."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import retarget

from annotation.access import study_view
from annotation.models import Role, Study
from evaluation.figures.pages import PAGES, Page
from evaluation.figures.results import Results
from evaluation.models import Report
from evaluation.reports.exports import labels_download, report_offer
from evaluation.reports.options import LabelOptions, Options, read_options
from evaluation.reports.stored import stored_report_open
from evaluation.selectors import colour_slots
from evaluation.services.reports import ReportState, report_request, report_state
from evaluation.stats.report import ALL
from evaluation.views.chart_library import LIBRARY_VERSION
from evaluation.views.clip_lists import clip_list_context
from evaluation.views.options_bar import options_bar
from foundation.errors import InputError
from foundation.models import Job


@require_http_methods(["GET", "POST"])
@study_view(write=Role.VIEWER)
def result_page(request: HttpRequest, study: Study, page: Page) -> HttpResponse:
    """Also answers its own polling, which says in headers what the browser shows and whether it was waiting."""
    context: dict[str, Any] = {"study": study, "result_page": page, "library_version": LIBRARY_VERSION}
    try:
        options = read_options(request.GET, LabelOptions)
        if request.method == "POST":
            report_request(study, options, retry=True)
            return redirect(request.get_full_path())
        context |= _status(study, options, waited="Report-Awaited" in request.headers)
    except InputError as error:
        return refusal_page(request, study, error)
    report = context["state"].latest
    shown = request.headers.get("Report-Shown")
    if shown == str(report.pk if report else ""):
        return render(request, "reports/status.html", context)
    bar = options_bar(options)
    context |= {"options": options, "bar": bar, "nav_queries": {each.slug: bar["query"] for each in PAGES}}
    if report:
        context |= _results(study, report, page, options, request.GET.urlencode())
    if shown is None:
        return render(request, "reports/page.html", context)
    return retarget(render(request, "reports/results.html", context), "#results")


@require_GET
@study_view()
def labels_csv(request: HttpRequest, study: Study) -> HttpResponseBase:
    try:
        options = read_options(request.GET, LabelOptions)
        offer = report_offer(study, options, request.GET.get("report"))
        if offer.ready:
            return labels_download(study, offer, options)
    except InputError as error:
        return refusal_page(request, study, error)
    job = offer.report.job
    response = render(request, "reports/preparing.html", {"study": study, "job": job}, status=202)
    if job and job.state in Job.UNFINISHED:
        query = request.GET.copy()
        query["report"] = str(offer.report.pk)
        response["Refresh"] = f"1; url={request.path}?{query.urlencode()}"
    return response


def refusal_page(request: HttpRequest, study: Study, error: InputError) -> HttpResponse:
    return render(request, "reports/refused.html", {"study": study, "error": error}, status=400)


def _status(study: Study, options: Options, *, waited: bool) -> dict[str, Any]:
    importing = Job.objects.filter(scope=study.scope, state__in=Job.UNFINISHED, report=None).exists()
    state: ReportState = report_state(study, options)
    # A report that is out of date on arrival would be so again. The page then waits to be asked, or for the import.
    overtaken = waited and state.latest is not None and (state.only_answers_are_new or importing)
    if state.needs_job and not overtaken:
        state = report_request(study, options)
    return {"state": state, "importing": importing}


def _results(study: Study, report: Report, page: Page, options: Options, query: str) -> dict[str, Any]:
    with stored_report_open(report.file) as stored:
        known = options["condition"] in stored.summary.conditions
        condition = options["condition"] if known else ALL
        results = Results(stored, condition, study.simulated, colour_slots(study), query, linked=True)
        content = page.content(results)
        context = {"report": report, "results": results, "content": content, "condition_unknown": not known}
        return context | clip_list_context(study, page, results, content, options)
