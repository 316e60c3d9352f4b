from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.recordings.cutting import MAX_CUT_NAME_LENGTH, clip_split, cutting_summary, recording_cut
from annotation.segments.spans import MAX_SPANS
from foundation.api import JobSerializer


class NamedCutSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_CUT_NAME_LENGTH,
        help_text="For the new clips' `cut` column. By default, the recording's next number.",
    )


class CutStartSerializer(NamedCutSerializer):
    intended_labels = serializers.BooleanField(
        default=False, help_text="Make a segment's label its clip's intended label, where it is one of the study's."
    )


class ClipSplitSerializer(NamedCutSerializer):
    times_s = serializers.ListField(
        child=serializers.FloatField(), max_length=MAX_SPANS, help_text="Seconds from the clip's first frame."
    )


class CutSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    clips = serializers.IntegerField()
    kept_s = serializers.FloatField()


class CuttingSerializer(serializers.Serializer[Any]):
    clips = serializers.IntegerField()
    kept_s = serializers.FloatField(help_text="How much of the recording is in a clip. Overlaps count once.")
    kept_share = serializers.FloatField()
    uncut_segments = serializers.IntegerField()
    cuts = CutSerializer(many=True)


class Cutting(StudyAPIView):
    serializer_class = CutStartSerializer

    @extend_schema(responses=CuttingSerializer)
    def get(self, request: Request, study_id: int, recording_id: int) -> Response:
        recording = get_object_or_404(self.study.recordings, pk=recording_id)
        return Response(CuttingSerializer(cutting_summary(recording)).data)

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, recording_id: int) -> Response:
        """Cut the final segments that are no clips yet. Earlier clips stay as they are."""
        job = recording_cut(get_object_or_404(self.study.recordings, pk=recording_id), **_asked(self))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class ClipSplit(StudyAPIView):
    serializer_class = ClipSplitSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, clip_id: int) -> Response:
        """Cut a clip's parts from its recording, as new clips. The clip and its judgements stay."""
        job = clip_split(get_object_or_404(self.study.clips, pk=clip_id), **_asked(self))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


def _asked(view: StudyAPIView) -> dict[str, Any]:
    serializer = view.get_serializer(data=view.request.data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
