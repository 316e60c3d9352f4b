from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, generics, pagination, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from evaluation.frames import read_frames
from evaluation.models import Classifier, Run, Score
from evaluation.selectors import runs_of
from evaluation.services.comparisons import CHANGES_A_PAGE, compare_runs
from evaluation.services.runs import run_choose, run_delete, runs_request_refresh
from foundation.accounts.acting import acting_user
from foundation.errors import InputError


class ClassifierSerializer(serializers.ModelSerializer[Classifier]):
    class Meta:
        model = Classifier
        fields = ["id", "name", "runs"]
        read_only_fields = fields


class RunSerializer(serializers.ModelSerializer[Run]):
    classifier = serializers.CharField(source="classifier.name")
    counts = serializers.BooleanField(
        help_text="Whether reports use it: of its classifier, it was added or chosen last."
    )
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


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    p = serializers.FloatField(allow_null=True)


class ComparisonSerializer(serializers.Serializer[Any]):
    reference = serializers.CharField(help_text="What counts as right: `intended` or `majority`.")
    majority_as_of = serializers.DateTimeField(allow_null=True, help_text="Later answers are not in the majority.")
    first = EstimateSerializer(help_text="Its accuracy, with the 95% interval.")
    second = EstimateSerializer()
    difference = EstimateSerializer(help_text="The second less the first, with the paired test.")
    count = serializers.IntegerField(help_text="How many clips' answers differ.")
    next = serializers.CharField(allow_null=True, help_text="The next page of them.")
    changed = serializers.ListField(
        child=serializers.DictField(), help_text="Each with `clip`, `reference`, `first`, `second`."
    )


class ChangePages(pagination.PageNumberPagination):
    page_size = CHANGES_A_PAGE


class BeingMatched(exceptions.APIException):
    status_code = 409
    default_detail = "The study has changed, and a job is matching this run to it. Ask again in a moment."


class ClassifierList(StudyAPIView, generics.ListAPIView[Classifier]):
    """To add a classifier, upload its outputs."""

    queryset = Classifier.objects.none()
    serializer_class = ClassifierSerializer

    def get_queryset(self) -> QuerySet[Classifier]:
        return self.study.classifiers.prefetch_related("runs")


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
        run_delete(instance, by=acting_user(self.request))


class RunChoice(Runs, generics.GenericAPIView[Run]):
    @extend_schema(request=None)
    def post(self, request: Request, **path: int) -> Response:
        """Make this the run of its classifier that counts."""
        run = self.get_object()
        run_choose(run)
        self.study.refresh_from_db()
        return Response(self.get_serializer(self.get_object()).data)


class RunComparison(Runs, generics.GenericAPIView[Run]):
    @extend_schema(parameters=[OpenApiParameter("page", int)], responses=ComparisonSerializer)
    def get(self, request: Request, other_id: int, **path: int) -> Response:
        """Two runs of one classifier, under the default pooling. Answers 409 while a job prepares them."""
        comparison = compare_runs(self.study, self.get_object(), get_object_or_404(runs_of(self.study), pk=other_id))
        if comparison is None:
            raise BeingMatched("A job is comparing these runs. Ask again in a moment.")
        pages = ChangePages()
        rows: Any = pages.paginate_queryset(comparison.changed.values("clip", "reference", "first", "second"), request)
        listed = pages.get_paginated_response([{name: cell or None for name, cell in row.items()} for row in rows]).data
        body = vars(comparison) | listed | {"reference": comparison.reference, "changed": listed["results"]}
        return Response(ComparisonSerializer(body).data)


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
