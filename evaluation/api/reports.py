from dataclasses import asdict
from threading import BoundedSemaphore
from time import monotonic, sleep
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.models import Role
from evaluation.reports.column_store import BLOCK_ROWS, PagedTable
from evaluation.reports.exports import Offer, labels_download, records, report_offer, try_again
from evaluation.reports.options import LabelOptions, Options, ReportOptions, read_options
from evaluation.reports.stored import StoredReport, stored_report_open
from evaluation.services.reports import report_request
from evaluation.stats.report import ALL
from foundation.api import AnyAccept, JobSerializer
from foundation.models import Job

WAITING = BoundedSemaphore(2)  # a download that waits takes a thread that could be serving coders
BY_ID = OpenApiParameter("report", int, description="That very report, even if it is no longer current.")


class WaitingSerializer(serializers.Serializer[Any]):
    """No current report exists. Follow `Location`: it gives 202 until the job ends, then 200, or 409 if it failed."""

    id = serializers.IntegerField()
    job = JobSerializer()


class FrozenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    current = serializers.BooleanField(help_text="False only for a report asked for by id, once the study has changed.")
    simulated = serializers.BooleanField()
    as_of = serializers.DateTimeField()
    fingerprint = serializers.CharField()


class ReportSerializer(FrozenSerializer):
    settings = serializers.DictField()
    conditions = serializers.ListField(child=serializers.CharField())
    counts = serializers.DictField(child=serializers.IntegerField())
    left_out = serializers.DictField(child=serializers.IntegerField())
    notes = serializers.ListField(child=serializers.CharField())
    tables = serializers.ListField(child=serializers.CharField())
    figures = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has statistic, condition, source, detail, value, low, high, p, n, and a note if undefined.",
    )


class ReportTableSerializer(FrozenSerializer):
    rows = serializers.ListField(child=serializers.DictField())


class LabelPageSerializer(ReportTableSerializer):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True, help_text="The next page of the same report.")


def documented(options: type[ReportOptions], ready: Any, kind: str = "application/json") -> Any:
    responses = {(200, kind): ready, 202: WaitingSerializer, 409: WaitingSerializer}
    return extend_schema(parameters=[options, BY_ID], responses=responses)


class ReportView(StudyAPIView):
    """Answers from the current report or, if there is none, starts its job."""

    write_role = Role.VIEWER
    options_class = ReportOptions

    def respond(self) -> HttpResponseBase:
        query = self.request.query_params
        options = read_options(query, self.options_class)
        offer = report_offer(self.study, options, query.get("report"))
        if offer.ready:
            return self.ready(offer, options)
        job = offer.report.job
        return Response(
            WaitingSerializer(offer.report).data,
            status=409 if job and job.state == Job.State.FAILED else 202,
            headers={"Location": self.address(report=offer.report.pk), "Retry-After": "1"},
        )

    def ready(self, offer: Offer, options: Options) -> HttpResponseBase:
        report = offer.report
        frozen = {"id": report.pk, "current": offer.current, "simulated": self.study.simulated, "as_of": report.as_of}
        with stored_report_open(report.file) as stored:
            stored.place_of(options["condition"])
            return Response(frozen | {"fingerprint": report.fingerprint} | self.body(stored, offer, options))

    def body(self, stored: StoredReport, offer: Offer, options: Options) -> dict[str, Any]:
        raise NotImplementedError

    def address(self, **changes: int) -> str:
        query = self.request.query_params.copy()
        for name, value in changes.items():
            query[name] = str(value)
        return self.request.build_absolute_uri(f"?{query.urlencode()}")


def documented_file(options: type[ReportOptions], kind: str) -> Any:
    unready = OpenApiResponse(description="Its job is still running. Ask again at `Location`.")
    return extend_schema(parameters=[options, BY_ID], responses={(200, kind): bytes, 409: JobSerializer, 503: unready})


class FileView(ReportView):
    """Waits for the job that makes its file. Clients save whatever a 2xx answer holds, so there is no 202."""

    content_negotiation_class = AnyAccept

    def respond(self) -> HttpResponseBase:
        query = self.request.query_params
        options = read_options(query, self.options_class)
        offer = report_offer(self.study, options, query.get("report"))
        deadline = monotonic() + settings.DOWNLOAD_WAIT_SECONDS
        job = self.awaited(offer, first=True)
        while job is not None:
            if job.state == Job.State.FAILED:
                return Response(JobSerializer(job).data, status=409)
            if monotonic() >= deadline or not WAITING.acquire(blocking=False):
                return try_again(Location=self.address(report=offer.report.pk))
            sleep(0.2)
            WAITING.release()
            offer = report_offer(self.study, options, str(offer.report.pk))
            job = self.awaited(offer, first=False)
        return self.ready(offer, options)

    def awaited(self, offer: Offer, *, first: bool) -> Job | None:
        return None if offer.ready else offer.report.job


def _rows(table: Any, condition: str) -> list[dict[str, Any]]:
    return records(table if condition == ALL or "condition" not in table else table[table["condition"] == condition])


class ReportFigures(ReportView):
    @documented(ReportOptions, ReportSerializer)
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """Every figure, for all clips and for each condition, or for the one `condition` that is asked for."""
        return self.respond()

    @extend_schema(parameters=[ReportOptions], request=None, responses={200: ReportSerializer, 202: WaitingSerializer})
    def post(self, request: Request, **path: int) -> HttpResponseBase:
        """Try a failed report again."""
        report_request(self.study, request.query_params, retry=True)
        return self.respond()

    def body(self, stored: StoredReport, offer: Offer, options: Options) -> dict[str, Any]:
        summary = stored.summary
        return {
            **{name: getattr(summary, name) for name in ("conditions", "counts", "left_out", "notes")},
            "settings": asdict(summary.settings),
            "tables": stored.table_names,
            "figures": _rows(summary.figures, options["condition"]),
        }


class ReportTable(ReportView):
    @documented(ReportOptions, ReportTableSerializer)
    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        """One of the report's `tables`, such as `leaderboard` or `roc`."""
        return self.respond()

    def body(self, stored: StoredReport, offer: Offer, options: Options) -> dict[str, Any]:
        if self.kwargs["name"] not in stored.table_names:
            raise Http404(f"The report's tables are: {', '.join(stored.table_names)}.")
        return {"rows": _rows(stored.table(self.kwargs["name"]), options["condition"])}


class Labels(ReportView):
    options_class: type[ReportOptions] = LabelOptions

    @documented(LabelOptions, LabelPageSerializer)
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """Each clip's votes, and its majority, confidence-weighted and Dawid-Skene label, 1,000 clips a page."""
        return self.respond()

    def clips(self, stored: StoredReport, options: Options) -> PagedTable:
        return stored.labels(options["condition"], options["show"])

    def body(self, stored: StoredReport, offer: Offer, options: Options) -> dict[str, Any]:
        clips: Any = self.clips(stored, options)
        pages, number = Paginator(clips, BLOCK_ROWS), options["page"]
        if number > pages.num_pages:
            raise Http404(f"The last page is {pages.num_pages}.")
        rows: Any = pages.page(number).object_list
        following = self.address(report=offer.report.pk, page=number + 1) if number < pages.num_pages else None
        return {"count": len(clips), "next": following, "rows": records(rows)}


class LabelsCsv(FileView):
    options_class = LabelOptions

    @documented_file(LabelOptions, "text/csv")
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """The labels as one file. The header `Report-Current` says whether the study has changed since."""
        return self.respond()

    def ready(self, offer: Offer, options: Options) -> HttpResponseBase:
        return labels_download(self.study, offer, options)
