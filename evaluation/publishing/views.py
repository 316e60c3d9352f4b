"""Downloads from the result pages, the page that manages links, and what a link opens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST, require_safe

from annotation.access import study_view
from annotation.models import Role, Study
from evaluation.models import Share
from evaluation.publishing.downloads import HTML, document_download, figure_download
from evaluation.publishing.serializers import NewShareSerializer, share_address
from evaluation.publishing.services import REPLACED, document_request, share_create, share_revoke
from evaluation.reports.exports import Offer, report_offer
from evaluation.stats.report import ALL
from evaluation.views.reports import refusal_page
from foundation.accounts.acting import acting_user
from foundation.errors import InputError
from foundation.forms import refusals_shown
from foundation.storage import file_response

LINKS_A_PAGE = 50
SHARED_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
}


@require_GET
@study_view()
def figure_file(request: HttpRequest, study: Study, **figure: str) -> HttpResponseBase:
    try:
        offer = _shown(study, request.GET.get("report", ""))
        condition = request.GET.get("condition") or ALL
        return figure_download(study, offer, condition, request.GET.urlencode(), **figure)
    except InputError as error:
        return refusal_page(request, study, error)


@require_GET
@study_view()
def report_file(request: HttpRequest, study: Study) -> HttpResponseBase:
    try:
        offer = _shown(study, request.GET.get("report", ""))
        document = document_request(offer.report, retry="waiting" not in request.GET)
    except InputError as error:
        return refusal_page(request, study, error)
    if document.file:
        return document_download(study, offer, document.file)
    response = render(request, "publishing/writing.html", {"study": study, "document": document}, status=202)
    if not document.failed:
        response["Refresh"] = f"1; url={request.path}?report={offer.report.pk}&waiting"
    return response


@require_http_methods(["GET", "POST"])
@study_view(read=Role.EDITOR)
def share_list(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        given = NewShareSerializer(data=request.POST)
        with refusals_shown(request):
            if not given.is_valid():
                raise InputError("Share a report from one of its pages, under a name of at most 200 characters.")
            report = _shown(study, str(given.validated_data["report"])).report
            share_create(report, by=acting_user(request), name=given.validated_data["name"])
        return redirect("shares", study.pk)
    shares = study.shares.select_related("job", "created_by").order_by("-id")
    page: Any = Paginator(shares, LINKS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "study": study,
        "page": page,
        "links": [(share, share_address(request, share)) for share in page],
        "preparing": any(share.state == "preparing" for share in page),
    }
    return render(request, "publishing/shares.html", context)


@require_POST
@study_view()
def share_end(request: HttpRequest, study: Study, share_id: int) -> HttpResponse:
    share_revoke(get_object_or_404(study.shares, pk=share_id), by=acting_user(request))
    messages.success(request, "The link opens nothing any more.")
    return redirect("shares", study.pk)


@login_not_required
@require_safe
def shared_report(request: HttpRequest, secret: str) -> HttpResponseBase:
    share = Share.objects.filter(secret=secret, ended="").exclude(file="").first()
    if share is None:
        return render(request, "publishing/unknown.html", status=404)
    return file_response(request, share.file, HTML, headers=SHARED_HEADERS)


def _shown(study: Study, report_id: str) -> Offer:
    """The very report that the page showed."""
    try:
        offer = report_offer(study, {}, report_id)
    except Http404:
        raise InputError(REPLACED) from None
    if not offer.ready:
        raise InputError("This report is still being computed.")
    return offer
