from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView, membership_of
from annotation.models import Role, Study
from annotation.presets import DEFAULT_PRESET, PRESETS
from annotation.scheme import Scale, Scheme
from annotation.services.deletion import study_delete
from annotation.services.studies import scheme_of, study_create, study_update
from foundation.accounts.acting import acting_user
from foundation.api import validated


class ScaleSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=40)
    question = serializers.CharField(max_length=200)
    low = serializers.IntegerField(min_value=-1_000_000, max_value=1_000_000)
    high = serializers.IntegerField(min_value=-1_000_000, max_value=1_000_000)
    low_anchor = serializers.CharField(max_length=60, allow_blank=True, required=False)
    high_anchor = serializers.CharField(max_length=60, allow_blank=True, required=False)


class StudySerializer(serializers.ModelSerializer[Study]):
    """`labels`, `escape` and `scales` come from the preset where they are left out."""

    preset = serializers.ChoiceField(list(PRESETS), default=DEFAULT_PRESET)
    labels = serializers.ListField(child=serializers.CharField(), required=False)
    scales = ScaleSerializer(many=True, required=False)

    class Meta:
        model = Study
        fields = ["id", "name", "description", "preset", "labels", "escape", "scales", "simulated", "created_at"]
        read_only_fields = ["simulated"]


class StudyChangeSerializer(StudySerializer):
    """What is left out stays as it is."""

    name = serializers.CharField(max_length=200, required=False)

    class Meta(StudySerializer.Meta):
        fields = ["name", "description", "labels", "escape", "scales"]


def _scheme(given: dict[str, Any], base: Scheme) -> Scheme:
    scales = [Scale(**scale) for scale in given["scales"]] if "scales" in given else base.scales
    return Scheme(given.get("labels", base.labels), given.get("escape", base.escape), scales)


class StudyList(generics.ListCreateAPIView[Study]):
    """The studies that you are a member of."""

    serializer_class = StudySerializer

    def get_queryset(self) -> QuerySet[Study]:
        return Study.objects.filter(memberships__user=self.request.user.pk)

    def perform_create(self, serializer: serializers.BaseSerializer[Study]) -> None:
        given = serializer.validated_data
        serializer.instance = study_create(
            acting_user(self.request),
            name=given["name"],
            description=given.get("description", ""),
            preset=given["preset"],
            scheme=_scheme(given, PRESETS[given["preset"]].scheme),
        )


class StudyDetail(StudyAPIView):
    serializer_class = StudySerializer

    def get(self, request: Request, study_id: int) -> Response:
        return Response(StudySerializer(self.study).data)

    @extend_schema(request=StudyChangeSerializer)
    def patch(self, request: Request, study_id: int) -> Response:
        study, given = self.study, validated(StudyChangeSerializer, request.data)
        name, description = given.get("name", study.name), given.get("description", study.description)
        study_update(study, name=name, description=description, scheme=_scheme(given, scheme_of(study)))
        return Response(StudySerializer(study).data)

    @extend_schema(parameters=[OpenApiParameter("name", required=True, description="The study's name, to confirm.")])
    def delete(self, request: Request, study_id: int) -> Response:
        """Remove the study and its files for good. Only an owner may."""
        membership_of(request, study_id, read=Role.OWNER, write=Role.OWNER)
        study_delete(self.study, confirmed_name=request.query_params.get("name", ""))
        return Response(status=204)
