from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, Serializer

from annotation.access import StudyAPIView
from annotation.models import Role, Round
from annotation.rounds.links import link_to_paste
from annotation.rounds.progress import progress_of
from annotation.rounds.serializers import (
    InvitationSerializer,
    NewInvitationsSerializer,
    NewRoundSerializer,
    RecruitmentSerializer,
    RoundChangeSerializer,
    RoundProgressSerializer,
    RoundSerializer,
)
from annotation.services.recruitment import invitation_revoke, invitations_create, recruitment_of, recruitment_update
from annotation.services.rounds import (
    round_add_clips,
    round_close,
    round_copy,
    round_create,
    round_delete,
    round_open,
    round_update,
)
from foundation.accounts.acting import acting_user
from foundation.api import Pagination


def _arguments(serializer: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    """A service's keyword arguments, among which a protocol's settings stand singly."""
    given = serializer(data=request.data)
    given.is_valid(raise_exception=True)
    arguments = dict(given.validated_data)
    return dict(arguments.pop("protocol", {})) | arguments


class RoundAPIView(StudyAPIView):
    queryset = Round.objects.none()  # tells the OpenAPI document the model
    serializer_class: type[BaseSerializer[Any]] = RoundSerializer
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
        """Make a draft round. Labels and scales that the study lacks are added to it."""
        round_ = round_create(self.study, **_arguments(NewRoundSerializer, request))
        return Response(self.get_serializer(round_).data, status=201)


class RoundDetail(RoundAPIView):
    def get(self, request: Request, study_id: int, round_id: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(request=RoundChangeSerializer)
    def patch(self, request: Request, study_id: int, round_id: int) -> Response:
        """Change what is given. Once the round has judgements, only its name can change."""
        return self.respond_after(lambda round_: round_update(round_, **_arguments(RoundChangeSerializer, request)))

    @extend_schema(parameters=[OpenApiParameter("name", description="To confirm, where it has judgements.")])
    def delete(self, request: Request, study_id: int, round_id: int) -> Response:
        """Delete a round that is not open, with its coders and their judgements."""
        round_delete(self.get_object(), confirmed_name=request.query_params.get("name", ""), by=acting_user(request))
        return Response(status=204)


class RoundProgress(RoundAPIView):
    def get_queryset(self) -> QuerySet[Round]:
        return super().get_queryset().filter(kind=Round.Kind.CODING)

    @extend_schema(responses=RoundProgressSerializer)
    def get(self, request: Request, study_id: int, round_id: int) -> Response:
        return Response(RoundProgressSerializer(progress_of(self.get_object())).data)


class RoundOpen(RoundAPIView):
    @extend_schema(request=None)
    def post(self, request: Request, study_id: int, round_id: int) -> Response:
        """Let coders in. A draft takes in its clips now."""
        return self.respond_after(lambda round_: round_open(round_, by=acting_user(request)))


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


class RoundCopy(RoundAPIView):
    @extend_schema(request=None, responses={201: RoundSerializer})
    def post(self, request: Request, study_id: int, round_id: int) -> Response:
        """Make a draft with the same protocol and choice of clips."""
        return Response(self.get_serializer(round_copy(self.get_object())).data, status=201)


class RecruitingAPIView(RoundAPIView):
    read_role = Role.EDITOR  # links and codes let their reader join and claim payment

    def get_queryset(self) -> QuerySet[Round]:
        return super().get_queryset().filter(kind=Round.Kind.CODING).exclude(state=Round.State.IMPORTED)


class RoundRecruitment(RecruitingAPIView):
    serializer_class = RecruitmentSerializer

    def get(self, request: Request, study_id: int, round_id: int) -> Response:
        round_ = self.get_object()
        return Response(self.get_serializer(recruitment_of(round_) | {"link": link_to_paste(request, round_)}).data)

    def patch(self, request: Request, study_id: int, round_id: int) -> Response:
        """Change what is given, at any time."""
        recruitment_update(self.get_object(), **_arguments(RecruitmentSerializer, request))
        return self.get(request, study_id, round_id)


class InvitationList(RecruitingAPIView):
    serializer_class = InvitationSerializer

    @property
    def pagination_class(self) -> type[Pagination] | None:  # type: ignore[override]
        """Or the OpenAPI document would page the new invitations too."""
        return Pagination if self.request.method != "POST" else None

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, study_id: int, round_id: int) -> Response:
        invitations = self.paginate_queryset(self.get_object().invitations.select_related("coder"))
        return self.get_paginated_response(self.get_serializer(invitations, many=True).data)

    @extend_schema(request=NewInvitationsSerializer, responses={201: InvitationSerializer(many=True)})
    def post(self, request: Request, study_id: int, round_id: int) -> Response:
        """Make a personal link for each name."""
        made = invitations_create(
            self.get_object(), **_arguments(NewInvitationsSerializer, request), by=acting_user(request)
        )
        return Response(self.get_serializer(made, many=True).data, status=201)


class InvitationDetail(RecruitingAPIView):
    def delete(self, request: Request, study_id: int, round_id: int, invitation_id: int) -> Response:
        """Revoke the link. Judgements made with it stay."""
        invitation_revoke(get_object_or_404(self.get_object().invitations, pk=invitation_id), by=acting_user(request))
        return Response(status=204)
