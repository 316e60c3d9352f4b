"""Data in and out: uploads with their jobs, and judgements."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.exports import TIMING_COLUMNS, export_download
from annotation.models import Judgement, Role, Upload
from annotation.selectors import ANSWER_COLUMNS
from annotation.services.judgements import import_delete
from annotation.services.uploads import clip_files_upload, jobs_dismiss, upload_create, upload_resume, waiting_tables
from foundation.accounts.acting import acting_user
from foundation.api import AnyAccept, JobSerializer, validated
from foundation.jobs import job_retry
from foundation.models import Job
from foundation.uploads import named_files


class ReadingSerializer(serializers.Serializer[Any]):
    mapping = serializers.JSONField(required=False, help_text='A table\'s columns by role: {"coder": "Pt.id"}.')
    spellings = serializers.JSONField(required=False, help_text='What words mean: {"1": "anger", "skip": null}.')
    wide = serializers.JSONField(required=False, help_text="The coders' columns, or true for all without a role.")
    repeats = serializers.ChoiceField(["first", "last"], required=False, help_text="Which of repeated rows to keep.")
    new_clips = serializers.BooleanField(required=False, help_text="Add the judged clips that the study lacks.")

    def validate_mapping(self, mapping: Any) -> Any:
        return serializers.DictField(child=serializers.CharField(allow_null=True)).run_validation(mapping)

    validate_spellings = validate_mapping

    def validate_wide(self, wide: Any) -> Any:
        columns = serializers.ListField(child=serializers.CharField())
        return wide if isinstance(wide, bool) else columns.run_validation(wide)


class UploadSerializer(ReadingSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    ask = serializers.BooleanField(required=False, help_text="Import no table before its columns are confirmed.")


class QuestionSerializer(ReadingSerializer):
    columns = serializers.ListField(child=serializers.CharField())
    sample = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    words = serializers.JSONField(help_text="The distinct cells of each column that could hold labels.")


class Uploads(StudyAPIView):
    """Each file gets a job: poll it until it is done or failed. Clips take videos, clip tables and zips of them."""

    parser_classes = [MultiPartParser]
    pagination_class = None

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer(many=True)})
    def post(self, request: Request, study_id: int, kind: Upload.Kind) -> Response:
        options = {name: value for name, value in validated(UploadSerializer, request.data).items() if name != "files"}
        options["by"] = acting_user(request)
        if kind == Upload.Kind.CLIPS:
            jobs = clip_files_upload(self.study, named_files(request), **options)
        else:
            jobs = [upload_create(self.study, kind, name, content, **options) for name, content in named_files(request)]
        return Response(JobSerializer(jobs, many=True).data, status=202)


class Jobs(StudyAPIView):
    queryset = Job.objects.none()
    serializer_class = JobSerializer
    lookup_url_kwarg = "job_id"

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.filter(scope=self.study.scope, dismissed=False)


class JobList(Jobs, generics.ListAPIView[Job]):
    """Background work, oldest first."""


class JobDetail(Jobs, generics.RetrieveDestroyAPIView[Job]):
    """Deleting dismisses a failed job, with the file that waited for it."""

    def perform_destroy(self, instance: Job) -> None:
        jobs_dismiss(Job.objects.filter(pk=instance.pk))


class JobRetry(Jobs):
    @extend_schema(request=None)
    def post(self, request: Request, **path: int) -> Response:
        job_retry(self.get_object())
        return Response(JobSerializer(self.get_object()).data)


class JobColumns(Jobs):
    """A refused table waits here, so that it need not be sent again."""

    read_role = Role.EDITOR

    def waiting(self) -> Upload:
        return get_object_or_404(waiting_tables(self.study), job=self.get_object())

    @extend_schema(responses=QuestionSerializer)
    def get(self, request: Request, **path: int) -> Response:
        """The table's columns and first rows, with a proposal."""
        return Response(QuestionSerializer(self.waiting().question).data)

    @extend_schema(request=ReadingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, **path: int) -> Response:
        """Import it with these choices, and remember them for tables with the same columns."""
        upload_resume(self.waiting(), by=acting_user(request), **validated(ReadingSerializer, request.data))
        return Response(JobSerializer(self.get_object()).data, status=202)


class JudgementSerializer(serializers.ModelSerializer[Judgement]):
    clip = serializers.CharField(source="clip.name")
    coder = serializers.CharField(source="coder.name")
    excluded = serializers.BooleanField()
    ratings = serializers.DictField(child=serializers.FloatField(allow_null=True))

    class Meta:
        model = Judgement
        fields = [
            "id",
            "round",
            "clip",
            "coder",
            *ANSWER_COLUMNS,
            "ratings",
            *TIMING_COLUMNS,
            "surplus",
            "excluded",
            "created_at",
        ]


class JudgementList(StudyAPIView, generics.ListAPIView[Judgement]):
    """Every stored judgement. For many, `judgements.csv` is far faster."""

    logged_as = "The judgements"
    queryset = Judgement.objects.none()
    serializer_class = JudgementSerializer

    def get_queryset(self) -> QuerySet[Judgement]:
        return Judgement.objects.filter(round__in=self.study.rounds.all())

    def paginate_queryset(self, queryset: Any) -> Any:
        """The ids are found first. With the joins, SQLite sorts the whole study for each page."""
        ids = [row["id"] for row in super().paginate_queryset(queryset.values("id")) or ()]
        page = Judgement.objects.filter(pk__in=ids).select_related("clip", "coder").order_by("id")
        return page.annotate(excluded=Q(coder__excluded_at__isnull=False))


class ImportDetail(StudyAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, study_id: int, round_id: int) -> Response:
        """Remove an imported round with its judgements."""
        import_delete(get_object_or_404(self.study.rounds, pk=round_id), by=acting_user(request))
        return Response(status=204)


class Export(StudyAPIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, study_id: int, table: str) -> HttpResponseBase:
        return export_download(self.study, table)
