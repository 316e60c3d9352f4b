from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Invitation, Round, Subject
from annotation.rounds.api import RoundAPIView
from annotation.rounds.links import invitation_link
from annotation.self_report import serializers as shapes
from annotation.self_report.selectors import self_reports_download, subjects_progress, timelines
from annotation.self_report.services import self_round_create, self_round_update, self_rounds, settings_of
from annotation.self_report.subjects import link_issue, link_revoke, subject_erase
from foundation.accounts.acting import acting_user
from foundation.api import AnyAccept, validated


class SelfRoundAPIView(RoundAPIView):
    serializer_class = shapes.SelfRoundSerializer
    pagination_class = None

    def get_queryset(self) -> QuerySet[Round]:
        return self_rounds(self.study)

    def get_subject(self) -> Subject:
        return cast(Subject, get_object_or_404(self.get_object().subjects, pk=self.kwargs["subject_id"]))

    def respond_with(self, round_: Round, status: int = 200) -> Response:
        return Response(self.get_serializer({"id": round_.pk, **settings_of(round_)}).data, status=status)


class SelfRoundNew(SelfRoundAPIView):
    @extend_schema(responses={201: shapes.SelfRoundSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Make a draft round of self-annotation. Afzal and Robinson (2009) found such self-reports unreliable."""
        return self.respond_with(self_round_create(self.study, **validated(self.serializer_class, request.data)), 201)


class SelfRoundDetail(SelfRoundAPIView):
    def get(self, request: Request, **ids: Any) -> Response:
        return self.respond_with(self.get_object())

    def patch(self, request: Request, **ids: Any) -> Response:
        """Change what is given. Once the round has self-reports, only its name can change."""
        round_, given = self.get_object(), self.get_serializer(data=request.data, partial=True)
        given.is_valid(raise_exception=True)
        self_round_update(round_, **given.validated_data)
        return self.respond_with(round_)


class SubjectList(SelfRoundAPIView):
    @extend_schema(responses=shapes.SubjectSerializer(many=True))
    def get(self, request: Request, **ids: Any) -> Response:
        """Each subject's progress, consent and link."""
        subjects = subjects_progress(self.get_object())
        return Response(shapes.SubjectSerializer(subjects, many=True, context=self.get_serializer_context()).data)


class SubjectDetail(SelfRoundAPIView):
    def delete(self, request: Request, **ids: Any) -> Response:
        """Erase their self-reports, consent and link. It is logged."""
        subject_erase(self.get_subject(), by=acting_user(request))
        return Response(status=204)


class SubjectLink(SelfRoundAPIView):
    @extend_schema(request=None, responses={201: shapes.SubjectLinkSerializer})
    def post(self, request: Request, **ids: Any) -> Response:
        """Make a new link, which replaces any earlier one."""
        subject = self.get_subject()
        link_issue(subject, by=acting_user(request))
        return Response({"link": invitation_link(request, cast(Invitation, subject.invitation))}, status=201)

    def delete(self, request: Request, **ids: Any) -> Response:
        """Revoke the link. Self-reports stay."""
        link_revoke(self.get_subject(), by=acting_user(request))
        return Response(status=204)


class Timeline(SelfRoundAPIView):
    logged_as = "Self-reports"

    @extend_schema(responses=shapes.RatedIntervalSerializer(many=True))
    def get(self, request: Request, study_id: int, round_id: int, recording_id: int) -> Response:
        """Every interval of a recording, with its self-report and the observers' labels."""
        round_ = self.get_object()
        recording = get_object_or_404(self.study.recordings, raters__round=round_, pk=recording_id)
        return Response(shapes.RatedIntervalSerializer(timelines(round_, [recording])[recording.pk], many=True).data)


class Download(SelfRoundAPIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, **ids: Any) -> HttpResponseBase:
        return self_reports_download(self.get_object())
