from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, generics, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from evaluation.frames import read_frames
from evaluation.models import Classifier, OutputUpload, Run, Score
from evaluation.selectors import runs_of
from evaluation.services.runs import run_delete, runs_request_refresh
from evaluation.services.uploads import outputs_upload, upload_discard, upload_state_scale
from evaluation.vendors import SCALES
from foundation.api import JobSerializer, validated
from foundation.errors import InputError
from foundation.uploads import named_files


class ClassifierSerializer(serializers.ModelSerializer[Classifier]):
    class Meta:
        model = Classifier
        fields = ["id", "name", "runs"]
        read_only_fields = fields


class RunSerializer(serializers.ModelSerializer[Run]):
    classifier = serializers.CharField(source="classifier.name")
    counts = serializers.BooleanField(help_text="Whether reports use it: it is its classifier's latest.")
    problem = serializers.CharField(source="upload.problem", help_text="Why it no longer fits the study, if so.")
    up_to_date = serializers.SerializerMethodField(help_text="False until a job has matched it to the changed study.")

    class Meta:
        model = Run
        fields = ["id", "classifier", "upload", "counts", "up_to_date", "problem", "summary"]

    def get_up_to_date(self, run: Run) -> bool:
        return run.upload.revision >= self.context["view"].study.revision


class ScoreSerializer(serializers.ModelSerializer[Score]):
    clip_name = serializers.CharField(source="clip.name")

    class Meta:
        model = Score
        exclude = ["id", "run", "frames_offset"]


class FramesSerializer(serializers.Serializer[Any]):
    names = serializers.ListField(child=serializers.CharField(), help_text="The classifier's names for its labels.")
    time = serializers.ListField(child=serializers.FloatField(allow_null=True), help_text="In seconds.")
    face = serializers.ListField(child=serializers.BooleanField())
    several_faces = serializers.ListField(child=serializers.BooleanField())
    scores = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField(allow_null=True)),
        help_text="Probabilities, frames by names, in single precision.",
    )


class OutputUploadSerializer(serializers.ModelSerializer[OutputUpload]):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = OutputUpload
        fields = ["id", "title", "state", "classifier", "scale", "problem", "job", "runs", "created_at"]


class OutputFilesSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), help_text="Tables, or zips.")
    paths = serializers.ListField(child=serializers.CharField(), required=False, help_text="With folders, one a file.")
    classifier = serializers.CharField(default="", allow_blank=True, help_text="For files that do not name theirs.")
    scale = serializers.ChoiceField(SCALES, required=False)


class StatedScaleSerializer(serializers.Serializer[Any]):
    scale = serializers.ChoiceField(SCALES)


class BeingMatched(exceptions.APIException):
    status_code = 409
    default_detail = "The study has changed, and a job is matching this run to it. Ask again in a moment."


class ClassifierList(StudyAPIView, generics.ListAPIView[Classifier]):
    """To add a classifier, upload its outputs."""

    queryset = Classifier.objects.none()
    serializer_class = ClassifierSerializer

    def get_queryset(self) -> QuerySet[Classifier]:
        return self.study.classifiers.prefetch_related("runs")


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
        """Upload outputs, then follow the upload until its `state` is no longer `reading`."""
        given = validated(OutputFilesSerializer, request.data)
        upload = outputs_upload(
            self.study, named_files(request), classifier=given["classifier"], scale=given.get("scale", "")
        )
        return Response(OutputUploadSerializer(upload).data, status=202)


class UploadDetail(Uploads, generics.RetrieveDestroyAPIView[OutputUpload]):
    @extend_schema(request=StatedScaleSerializer, responses={202: OutputUploadSerializer})
    def patch(self, request: Request, **path: int) -> Response:
        """State the scale of an upload whose `state` is `needs_scale`."""
        upload_state_scale(self.get_object(), validated(StatedScaleSerializer, request.data)["scale"])
        return Response(OutputUploadSerializer(self.get_object()).data, status=202)

    def perform_destroy(self, instance: OutputUpload) -> None:
        upload_discard(instance)


class Runs(StudyAPIView):
    queryset = Run.objects.none()
    serializer_class = RunSerializer
    lookup_url_kwarg = "run_id"

    def get_queryset(self) -> QuerySet[Run]:
        runs_request_refresh(self.study)
        return runs_of(self.study)


class RunList(Runs, generics.ListAPIView[Run]):
    """Every run of every classifier, with what was understood of its files."""


class RunDetail(Runs, generics.RetrieveDestroyAPIView[Run]):
    """Deleting a classifier's latest run makes the one before it count."""

    def perform_destroy(self, instance: Run) -> None:
        run_delete(instance)


class Scores(StudyAPIView):
    queryset = Score.objects.none()

    def get_queryset(self) -> QuerySet[Score]:
        run = get_object_or_404(runs_of(self.study), pk=self.kwargs["run_id"])
        if run.upload.revision < self.study.revision:
            runs_request_refresh(self.study)
            raise BeingMatched
        if run.upload.problem:
            raise InputError(run.upload.problem)
        return run.scores.select_related("clip")


class ScoreList(Scores, generics.ListAPIView[Score]):
    """A run's answer for each clip and pooling. Answers 409 while the run is matched to a changed study."""

    serializer_class = ScoreSerializer


class ClipFrames(Scores):
    serializer_class = FramesSerializer

    def get(self, request: Request, clip_id: int, **path: int) -> Response:
        """One clip's frame scores, in the order of their file."""
        scores = self.get_queryset().filter(clip=clip_id).exclude(frames_offset=None)
        place = scores.values_list("run__upload__frames_file", "frames_offset").first()
        if place is None:
            raise exceptions.NotFound("This run has no frames for this clip.")
        names, frames = read_frames(place[0], place[1] or 0)
        numbers = {
            name: np.where(np.isfinite(frames[name]), frames[name].astype(object), np.array(None))
            for name in ("time", "scores")
        }
        flags = {name: frames[name] for name in ("face", "several_faces")}
        return Response({"names": names} | {name: values.tolist() for name, values in (numbers | flags).items()})
