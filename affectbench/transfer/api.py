from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from affectbench.transfer.erasure import archive_remove
from affectbench.transfer.exporting import archive_download, archive_of, archive_request
from affectbench.transfer.importing import import_remove, import_upload, imports_of
from affectbench.transfer.models import StudyArchive, StudyImport
from annotation.access import StudyAPIView
from annotation.models import Role
from foundation.accounts.acting import acting_user
from foundation.api import AnyAccept, JobSerializer
from foundation.uploads import named_files

STATES = "`working`, `ready` or `failed`. The job has the progress, or the reason."


class StudyArchiveSerializer(serializers.ModelSerializer[StudyArchive]):
    state = serializers.CharField(help_text=STATES)
    expires_at = serializers.DateTimeField()
    job = JobSerializer(allow_null=True)

    class Meta:
        model = StudyArchive
        fields = ["state", "size", "as_of", "expires_at", "unfinished_uploads", "job"]


class StudyImportSerializer(serializers.ModelSerializer[StudyImport]):
    state = serializers.CharField(help_text=STATES)
    study = serializers.SerializerMethodField(help_text="The new study's id, once it is ready.")
    job = JobSerializer()

    class Meta:
        model = StudyImport
        fields = ["id", "name", "state", "study", "job"]

    def get_study(self, incoming: StudyImport) -> int | None:
        return incoming.study_id if incoming.finished else None


class ArchiveFileSerializer(serializers.Serializer[Any]):
    files = serializers.FileField(help_text="One archive.")


class ForOwners(StudyAPIView):
    read_role = write_role = Role.OWNER


class Archive(ForOwners):
    serializer_class = StudyArchiveSerializer

    def get(self, request: Request, study_id: int) -> Response:
        """Where the study's archive stands. 404 if it has none."""
        if not (archive := archive_of(self.study)):
            raise Http404
        return Response(StudyArchiveSerializer(archive).data)

    @extend_schema(request=None, responses={202: StudyArchiveSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Start making an archive of the whole study, in place of any earlier one."""
        return Response(StudyArchiveSerializer(archive_request(self.study, by=acting_user(request))).data, status=202)

    def delete(self, request: Request, study_id: int) -> Response:
        archive_remove(self.study.pk)
        return Response(status=204)


class ArchiveFile(ForOwners):
    content_negotiation_class = AnyAccept

    @extend_schema(operation_id="studies_archive_download", responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int) -> HttpResponseBase:
        """The archive, once it is ready."""
        return archive_download(request, self.study)


class OwnImports(generics.GenericAPIView[StudyImport]):
    serializer_class = StudyImportSerializer
    queryset = StudyImport.objects.none()

    def get_queryset(self) -> QuerySet[StudyImport]:
        return imports_of(acting_user(self.request))


class ImportList(OwnImports, generics.ListAPIView[StudyImport]):
    """Your imports of the last week."""

    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=ArchiveFileSerializer, responses={202: StudyImportSerializer})
    def post(self, request: Request) -> Response:
        """Make a new study, with you as its owner, from an archive."""
        incoming = import_upload(acting_user(request), named_files(request))
        return Response(StudyImportSerializer(incoming).data, status=202)


class ImportDetail(OwnImports, generics.RetrieveDestroyAPIView[StudyImport]):
    """Deleting gives up an unfinished import. A finished one's study stays."""

    lookup_url_kwarg = "import_id"

    def perform_destroy(self, instance: StudyImport) -> None:
        import_remove(instance)
