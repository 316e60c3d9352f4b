from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.models import Round
from annotation.rounds.progress import progress_of
from annotation.rounds.serializers import NewRoundSerializer, RoundProgressSerializer, RoundSerializer
from annotation.services.rounds import round_add_clips, round_close, round_create, round_delete, round_open


class RoundAPIView(StudyAPIView):
    queryset = Round.objects.none()  # tells the OpenAPI document the model
    serializer_class = RoundSerializer
    lookup_url_kwarg = "round_id"

    def get_queryset(self) -> QuerySet[Round]:
        return self.study.rounds.all()

    def get_serializer_context(self) -> dict[str, Any]:
        context = dict(super().get_serializer_context())
        if not getattr(self, "swagger_fake_view", False):
            context["role"] = self.study.memberships.get(user=self.request.user.pk).role
        return context

    def respond_after(self, service: Callable[[Round], object]) -> Response:
        round_ = self.get_object()
        service(round_)
        return Response(self.get_serializer(round_).data)


class RoundList(ListModelMixin, RoundAPIView):
    def get(self, request: Request, study_id: int) -> Response:
        return self.list(request)

    @extend_schema(request=NewRoundSerializer, responses={201: RoundSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Make a draft round."""
        given = NewRoundSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        data = given.validated_data
        round_ = round_create(self.study, name=data["name"], conditions=data["conditions"], **data["protocol"])
        return Response(self.get_serializer(round_).data, status=201)


class RoundDetail(RoundAPIView):
    def get(self, request: Request, study_id: int, round_id: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(parameters=[OpenApiParameter("name", description="To confirm, where it has judgements.")])
    def delete(self, request: Request, study_id: int, round_id: int) -> Response:
        """Delete a round that is not open, with its coders and their judgements."""
        round_delete(self.get_object(), confirmed_name=request.query_params.get("name", ""))
        return Response(status=204)


class RoundProgress(RoundAPIView):
    @extend_schema(responses=RoundProgressSerializer)
    def get(self, request: Request, study_id: int, round_id: int) -> Response:
        return Response(RoundProgressSerializer(progress_of(self.get_object())).data)


class RoundOpen(RoundAPIView):
    @extend_schema(request=None)
    def post(self, request: Request, study_id: int, round_id: int) -> Response:
        """Let coders in. A draft takes in its clips now."""
        return self.respond_after(round_open)


class RoundClose(RoundAPIView):
    @extend_schema(request=None)
    def post(self, request: Request, study_id: int, round_id: int) -> Response:
        """Show no more clips. Answers that are on their way are still stored."""
        return self.respond_after(round_close)


class RoundAddClips(RoundAPIView):
    @extend_schema(request=None)
    def post(self, request: Request, study_id: int, round_id: int) -> Response:
        """Take in the clips that came after the round opened."""
        return self.respond_after(round_add_clips)
