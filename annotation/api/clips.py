from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request

from annotation.access import StudyAPIView
from annotation.models import Clip
from annotation.selectors import CLIP_COLUMNS, VIDEO_COLUMNS
from annotation.services.clips import clip_delete, clip_update
from annotation.views.clips import media_response
from foundation.accounts.acting import acting_user
from foundation.api import AnyAccept

ORIGIN = ("recording", "begin_s", "end_s", "parent")


class ClipSerializer(serializers.ModelSerializer[Clip]):
    has_video = serializers.BooleanField(source="video", read_only=True)
    columns = serializers.DictField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Clip
        fields = ["id", "name", *CLIP_COLUMNS, "columns", "has_video", *VIDEO_COLUMNS, *ORIGIN]
        read_only_fields = ["name", *VIDEO_COLUMNS, *ORIGIN]


class Clips(StudyAPIView):
    queryset = Clip.objects.none()
    serializer_class = ClipSerializer
    lookup_url_kwarg = "clip_id"

    def get_queryset(self) -> QuerySet[Clip]:
        return self.study.clips.all()


class ClipList(Clips, generics.ListAPIView[Clip]):
    """To add clips, upload videos or a clip table."""


class ClipDetail(Clips, generics.RetrieveUpdateDestroyAPIView[Clip]):
    """A clip that has judgements cannot be deleted."""

    http_method_names = ["get", "head", "patch", "delete"]

    def perform_update(self, serializer: serializers.BaseSerializer[Any]) -> None:
        clip_update(self.get_object(), **serializer.validated_data)
        serializer.instance = self.get_object()

    def perform_destroy(self, instance: Clip) -> None:
        clip_delete(instance, by=acting_user(self.request))


class ClipVideo(Clips):
    logged_as = "Videos of clips"
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "video/mp4"): bytes})
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        return media_response(request, self.get_object(), "video")
