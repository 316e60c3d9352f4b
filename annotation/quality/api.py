from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.exports import payment_download
from annotation.models import Coder, LogEntry, Role
from annotation.quality import serializers as shapes
from annotation.quality.checks import quality_request
from annotation.quality.resuming import resume_link_issue
from annotation.quality.selectors import coders_identified, coders_listed
from annotation.services.coders import coder_erase, coder_set_excluded
from foundation.accounts.acting import acting_user
from foundation.api import AnyAccept, NumberedPages, validated


class Coders(StudyAPIView):
    queryset = Coder.objects.none()
    serializer_class = shapes.CoderSerializer
    lookup_url_kwarg = "coder_id"

    def get_queryset(self) -> QuerySet[Coder]:
        return coders_listed(self.study)

    def quality_headers(self) -> dict[str, str]:
        freshness = quality_request(self.study)
        as_of = {"Quality-As-Of": freshness.as_of.isoformat()} if freshness.as_of else {}
        return {"Quality-Current": str(freshness.current).lower(), **as_of}


class CoderList(Coders):
    logged_as = "The coders"
    pagination_class = NumberedPages

    @extend_schema(
        operation_id="studies_coders_list",
        parameters=[shapes.CoderQuerySerializer],
        responses=shapes.CoderSerializer(many=True),
    )
    def get(self, request: Request, study_id: int) -> Response:
        """Asking refreshes `quality` in the background. The header `Quality-Current` says if it is up to date."""
        coders = coders_listed(self.study, **validated(shapes.CoderQuerySerializer, request.query_params))
        headers = self.quality_headers()  # first, so that it never vouches for older figures
        response = self.get_paginated_response(self.get_serializer(self.paginate_queryset(coders), many=True).data)
        return Response(response.data, headers=headers)


class CoderDetail(Coders):
    def get(self, request: Request, study_id: int, coder_id: int) -> Response:
        headers = self.quality_headers()
        return Response(self.get_serializer(self.get_object()).data, headers=headers)


class CoderStanding(Coders):
    @extend_schema(request=shapes.ReasonSerializer)
    def post(self, request: Request, study_id: int, coder_id: int, excluded: bool) -> Response:
        """Exclude or reinstate a coder. Reports follow, and the reason goes into the log."""
        coder, given = self.get_object(), validated(shapes.ReasonSerializer, request.data)
        coder_set_excluded(coder, excluded=excluded, by=acting_user(request), **given)
        return Response(self.get_serializer(coder).data)


class CoderErase(Coders):
    @extend_schema(request=shapes.ErasureSerializer, responses={204: None})
    def post(self, request: Request, study_id: int, coder_id: int) -> Response:
        """Remove a coder for good, with the study's stored reports and its waiting judgement and coder tables."""
        coder_erase(self.get_object(), by=acting_user(request), **validated(shapes.ErasureSerializer, request.data))
        return Response(status=204)


class CoderResumeLink(Coders):
    @extend_schema(request=None, responses=shapes.ResumeLinkSerializer)
    def post(self, request: Request, study_id: int, coder_id: int) -> Response:
        """A link with which this coder carries on in another browser."""
        return Response({"link": resume_link_issue(request, self.get_object())})


class CoderSearch(Coders):
    pagination_class = None

    @extend_schema(request=shapes.IdentitySerializer, responses=shapes.CoderSerializer(many=True))
    def post(self, request: Request, study_id: int) -> Response:
        """Find a participant's coders. It is a POST to keep their id out of addresses and access logs."""
        coders = coders_identified(self.study, **validated(shapes.IdentitySerializer, request.data))
        return Response(self.get_serializer(coders, many=True).data)


class Payments(StudyAPIView):
    read_role = Role.EDITOR
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, study_id: int, round_id: int) -> HttpResponseBase:
        """The only download that holds participant ids and invitation names."""
        return payment_download(get_object_or_404(self.study.rounds, pk=round_id))


class Log(StudyAPIView, generics.ListAPIView[LogEntry]):
    """Who excluded, reinstated, erased or exported what, oldest first. For owners."""

    read_role = Role.OWNER
    queryset = LogEntry.objects.none()
    serializer_class = shapes.LogEntrySerializer

    def get_queryset(self) -> QuerySet[LogEntry]:
        return self.study.log.select_related("user")
