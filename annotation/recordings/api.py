from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.models import Recording, RecordingChunk, RecordingUpload
from annotation.recordings import services, uploads
from annotation.recordings.views import media_response
from annotation.selectors import VIDEO_COLUMNS
from foundation.accounts.acting import acting_user
from foundation.api import AnyAccept, JobSerializer, validated
from foundation.errors import InputError


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    has_screen_video = serializers.BooleanField(source="screen_video", read_only=True)

    class Meta:
        model = Recording
        fields = ["id", "name", "subject", "task", *VIDEO_COLUMNS, "has_screen_video", "screen_offset_s"]
        read_only_fields = ["name", *VIDEO_COLUMNS]


class RecordingUploadSerializer(serializers.ModelSerializer[RecordingUpload]):
    recording = serializers.IntegerField(
        source="recording_id", required=False, allow_null=True, help_text="Makes this that recording's second video."
    )
    size = serializers.IntegerField(help_text="Of the whole file, in bytes.")
    sha256 = serializers.RegexField("^[0-9a-fA-F]{64}$", required=False, help_text="Of the whole file, to check it by.")
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = RecordingUpload
        fields = [
            *("id", "file_name", "size", "sha256", "name", "subject", "task"),
            *("recording", "screen_offset_s", "received", "job"),
        ]
        read_only_fields = ["received"]


class RecordingChunkSerializer(serializers.ModelSerializer[RecordingChunk]):
    class Meta:
        model = RecordingChunk
        fields = ["offset", "size", "crc32"]


class RecordingUploadChunksSerializer(RecordingUploadSerializer):
    chunks = RecordingChunkSerializer(many=True, read_only=True)

    class Meta(RecordingUploadSerializer.Meta):
        fields = [*RecordingUploadSerializer.Meta.fields, "chunks"]


class Recordings(StudyAPIView):
    queryset = Recording.objects.none()
    serializer_class = RecordingSerializer
    lookup_url_kwarg = "recording_id"

    def get_queryset(self) -> QuerySet[Recording]:
        return self.study.recordings.all()


class RecordingList(Recordings, generics.ListAPIView[Recording]):
    """A recording appears once its upload is converted."""


class RecordingDetail(Recordings, generics.RetrieveUpdateAPIView[Recording]):
    http_method_names = ["get", "head", "patch", "delete"]

    def perform_update(self, serializer: serializers.BaseSerializer[Any]) -> None:
        services.recording_update(self.get_object(), **serializer.validated_data)
        serializer.instance = self.get_object()

    @extend_schema(parameters=[OpenApiParameter("confirmed_name", description="Its name, where work goes with it.")])
    def delete(self, request: Request, **path: int) -> Response:
        """Its clips stay."""
        services.recording_delete(
            self.get_object(), confirmed_name=request.query_params.get("confirmed_name", ""), by=acting_user(request)
        )
        return Response(status=204)


class RecordingVideo(Recordings):
    logged_as = "Videos of recordings"
    content_negotiation_class = AnyAccept
    kind = "video"

    @extend_schema(responses={(200, "video/mp4"): bytes})
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        return media_response(request, self.get_object(), self.kind)


class RecordingScreen(RecordingVideo):
    kind = "screen_video"

    def delete(self, request: Request, **path: int) -> Response:
        services.screen_delete(self.get_object(), by=acting_user(request))
        return Response(status=204)


class Uploads(StudyAPIView):
    queryset = RecordingUpload.objects.none()
    serializer_class = RecordingUploadSerializer
    lookup_url_kwarg = "upload_id"

    def get_queryset(self) -> QuerySet[RecordingUpload]:
        return self.study.recording_uploads.select_related("job")


class UploadList(Uploads, generics.ListAPIView[RecordingUpload]):
    """Uploads that are not yet converted."""

    @extend_schema(responses={201: RecordingUploadSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Announce a video, then send its chunks. Each call begins a new upload, whatever the file's name."""
        upload = uploads.upload_begin(self.study, **validated(RecordingUploadSerializer, request.data))
        return Response(RecordingUploadSerializer(upload).data, status=201)


class UploadDetail(Uploads, generics.RetrieveDestroyAPIView[RecordingUpload]):
    """To resume, compare `chunks` with your file, then send on from `received`."""

    serializer_class = RecordingUploadChunksSerializer

    def perform_destroy(self, instance: RecordingUpload) -> None:
        uploads.upload_remove(instance)


class UploadChunk(Uploads):
    streams = True  # see foundation.limits: its body is a file, under a limit of its own

    @extend_schema(request={"application/octet-stream": bytes})
    def put(self, request: Request, offset: int, **path: int) -> Response:
        """The file's bytes from `offset` on. Sending a chunk again changes nothing. The last one starts `job`."""
        content = request.read(uploads.MAX_CHUNK_BYTES + 1)
        if len(content) < min(int(request.headers.get("Content-Length") or 0), uploads.MAX_CHUNK_BYTES + 1):
            raise InputError("This chunk arrived incomplete. Send it again.")
        return Response(self.get_serializer(uploads.chunk_store(self.get_object(), offset, content)).data)
