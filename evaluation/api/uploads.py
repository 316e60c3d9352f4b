from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from evaluation.models import OutputUpload
from evaluation.services.uploads import outputs_upload, upload_change, upload_confirm, upload_discard
from evaluation.vendors import SCALES
from evaluation.vendors.presets import PRESETS
from foundation.accounts.acting import acting_user
from foundation.api import JobSerializer, validated
from foundation.uploads import named_files


class OutputUploadSerializer(serializers.ModelSerializer[OutputUpload]):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = OutputUpload
        fields = [
            "id",
            "title",
            "state",
            *OutputUpload.CHOICES,
            "understood",
            "table",
            "problem",
            "job",
            "runs",
            "created_at",
        ]


class OutputChoicesSerializer(serializers.Serializer[Any]):
    classifier = serializers.CharField(required=False, allow_blank=True, help_text="For files that do not name theirs.")
    scale = serializers.ChoiceField(SCALES, required=False, allow_blank=True)
    preset = serializers.CharField(required=False, allow_blank=True, help_text=f"One of: {', '.join(PRESETS)}.")
    columns = serializers.JSONField(required=False, help_text="{role: column, or null for none}")
    label_map = serializers.JSONField(required=False, help_text="{name in the files: label, or null for none}")
    confirm = serializers.BooleanField(default=False, help_text="Make what is read count at once.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name in attrs.keys() & {"columns", "label_map"}:
            names = attrs[name]
            texts = (
                [*names, *(value for value in names.values() if value is not None)] if isinstance(names, dict) else [0]
            )
            if not all(isinstance(text, str) and "\0" not in text for text in texts):
                raise serializers.ValidationError({name: "Give a JSON object whose values are text or null."})
        return attrs


class OutputFilesSerializer(OutputChoicesSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), help_text="Outputs, or zips.")
    paths = serializers.ListField(child=serializers.CharField(), required=False, help_text="With folders, one a file.")
    upload = serializers.IntegerField(required=False, help_text="An upload that is `receiving`, to add these files to.")
    last = serializers.BooleanField(default=True, help_text="False if more files follow. Send `confirm` with the last.")


class Uploads(StudyAPIView):
    queryset = OutputUpload.objects.none()
    serializer_class = OutputUploadSerializer
    lookup_url_kwarg = "upload_id"

    def get_queryset(self) -> QuerySet[OutputUpload]:
        return self.study.output_uploads.defer("files").select_related("job").prefetch_related("runs")


class UploadList(Uploads, generics.ListAPIView[OutputUpload]):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=OutputFilesSerializer, responses={202: OutputUploadSerializer})
    def post(self, request: Request, **path: int) -> Response:
        """Upload outputs, and follow the upload until it is no longer `reading`. Once `ready`, confirm it."""
        given = validated(OutputFilesSerializer, request.data)
        upload = outputs_upload(
            self.study,
            named_files(request),
            user=acting_user(request),
            upload=get_object_or_404(self.study.output_uploads, pk=given["upload"]) if "upload" in given else None,
            **{name: value for name, value in given.items() if name not in ("files", "paths", "upload")},
        )
        return _accepted(upload)


class UploadDetail(Uploads, generics.RetrieveDestroyAPIView[OutputUpload]):
    @extend_schema(request=OutputChoicesSerializer, responses={202: OutputUploadSerializer})
    def patch(self, request: Request, **path: int) -> Response:
        """Read the kept files again with other choices. For an upload that has runs, the answer is a new upload."""
        return _accepted(
            upload_change(
                self.get_object(), user=acting_user(request), **validated(OutputChoicesSerializer, request.data)
            )
        )

    def perform_destroy(self, instance: OutputUpload) -> None:
        upload_discard(instance)


class UploadConfirm(Uploads, generics.GenericAPIView[OutputUpload]):
    @extend_schema(request=None, responses={202: OutputUploadSerializer})
    def post(self, request: Request, **path: int) -> Response:
        """Make an upload that is `ready` count, and follow it until it is `read`."""
        upload = self.get_object()
        upload_confirm(upload)
        return _accepted(upload)


def _accepted(upload: OutputUpload) -> Response:
    return Response(OutputUploadSerializer(upload).data, status=202)
