from typing import Any
from urllib.parse import quote

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.models import Role
from evaluation.api.reports import FileView, FrozenSerializer, ReportView, documented, documented_file
from evaluation.figures.pages import PAGES
from evaluation.models import Share
from evaluation.publishing.downloads import document_download, figure_download, results_open
from evaluation.publishing.serializers import FigureSerializer, NewShareSerializer, ShareSerializer
from evaluation.publishing.services import document_request, share_create, share_revoke
from evaluation.reports.exports import Offer, report_offer
from evaluation.reports.options import Options, ReportOptions
from evaluation.reports.stored import StoredReport
from foundation.accounts.acting import acting_user
from foundation.api import validated
from foundation.errors import InputError
from foundation.models import Job


class FigureListSerializer(FrozenSerializer):
    figures = FigureSerializer(many=True)


class FigureList(ReportView):
    @documented(ReportOptions, FigureListSerializer)
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """The charts and tables of every result page, with the addresses of their files."""
        return self.respond()

    def body(self, stored: StoredReport, offer: Offer, options: Options) -> dict[str, Any]:
        folder, query = self.address(report=offer.report.pk).split("?", 1)
        with results_open(self.study, offer.report, options["condition"]) as results:
            figures = [
                {"page": page.slug, "slug": figure.slug, "title": figure.title, "how_to_read": figure.how_to_read}
                | {"files": {kind: f"{stem}.{kind}?{query}" for kind in figure.kinds}}
                for page in PAGES
                for figure in page.content(results).figures
                for stem in [f"{folder}{page.slug}/{quote(figure.slug)}"]
            ]
        return {"figures": figures}


class FigureFile(FileView):
    @documented_file(ReportOptions, "application/octet-stream")
    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        """A chart as `svg`, `png` or `pdf`, or its table as `csv` or `tex`."""
        return self.respond()

    def ready(self, offer: Offer, options: Options) -> HttpResponseBase:
        figure = {name: self.kwargs[name] for name in ("page", "slug", "kind")}
        query = self.request.query_params.urlencode()
        return figure_download(self.study, offer, options["condition"], query, **figure)


class ReportFile(FileView):
    @documented_file(ReportOptions, "text/html")
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """The whole report as one file that opens offline."""
        return self.respond()

    def awaited(self, offer: Offer, *, first: bool) -> Job | None:
        if not offer.ready:
            return offer.report.job
        document = document_request(offer.report, retry=first)
        return None if document.file else document.job

    def ready(self, offer: Offer, options: Options) -> HttpResponseBase:
        return document_download(self.study, offer, document_request(offer.report).file)


class ShareView(StudyAPIView):
    read_role = Role.EDITOR
    serializer_class = ShareSerializer
    queryset = Share.objects.none()

    def get_queryset(self) -> QuerySet[Share]:
        return self.study.shares.select_related("job")


class ShareList(ListModelMixin, ShareView):
    def get(self, request: Request, **path: int) -> Response:
        return self.list(request)

    @extend_schema(request=NewShareSerializer, responses={202: ShareSerializer})
    def post(self, request: Request, **path: int) -> Response:
        """Freeze a report behind a link. A job writes it, and the link opens once its `state` is `open`."""
        given = validated(NewShareSerializer, request.data)
        offer = report_offer(self.study, {}, str(given["report"]))
        if not offer.ready:
            raise InputError("This report is still being computed.")
        share = share_create(offer.report, by=acting_user(request), name=given["name"])
        return Response(self.get_serializer(share).data, status=202)


class ShareDetail(ShareView):
    def get(self, request: Request, share_id: int, **path: int) -> Response:
        return Response(self.get_serializer(get_object_or_404(self.get_queryset(), pk=share_id)).data)

    def delete(self, request: Request, share_id: int, **path: int) -> Response:
        """Revoke the link, and delete the frozen report."""
        share_revoke(get_object_or_404(self.get_queryset(), pk=share_id), by=acting_user(request))
        return Response(status=204)
