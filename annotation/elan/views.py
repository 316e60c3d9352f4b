"""Importing a file of segments, from the recording's page and through the API."""

from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import study_view
from annotation.elan.choices import PER_SECOND, ChoiceNeededError, Choices
from annotation.elan.files import MAX_BYTES
from annotation.elan.services import layer_import
from annotation.models import Study
from annotation.segments.api import Layers
from foundation.api import validated
from foundation.errors import InputError
from foundation.files import Source
from foundation.words import counted


class SegmentFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="An .eaf file, or a table of begin and end times.")
    tier = serializers.CharField(required=False, trim_whitespace=False, help_text="Needed where there are several.")
    unit = serializers.ChoiceField(list(PER_SECOND), required=False, help_text="Of a table's bare numbers.")
    media = serializers.CharField(required=False, help_text="The linked file whose offset applies, where they differ.")


class ImportedLayerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    segment_count = serializers.IntegerField(source="segments.count")
    warnings = serializers.SerializerMethodField(help_text="What was left out, joined or moved.")

    def get_warnings(self, _: object) -> list[str]:
        return self.context["warnings"]


class LayerImport(Layers):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=SegmentFileSerializer, responses={201: ImportedLayerSerializer})
    def post(self, request: Request, **_: int) -> Response:
        """Make a new layer of a file's segments. Other layers stay as they are."""
        recording, given = self.recording, validated(SegmentFileSerializer, request.data)
        layer, warnings = layer_import(recording, _source(given.pop("file")), Choices(**given))
        return Response(ImportedLayerSerializer(layer, context={"warnings": warnings}).data, status=201)


@require_POST
@study_view()
def segment_import(request: HttpRequest, study: Study, recording_id: int) -> HttpResponse:
    """A question or a refusal is shown inside the form, which keeps its file."""
    recording = get_object_or_404(study.recordings, pk=recording_id)
    given = {name: request.POST.get(name) or None for name in ("tier", "unit", "media")}
    try:
        if not (file := next(iter(request.FILES.getlist("file")), None)):
            raise InputError("Choose a file.")
        layer, warnings = layer_import(recording, _source(file), Choices(**given))
    except ChoiceNeededError as question:
        kept = given["tier"] if question.choice == "media" else None
        return render(request, "elan/question.html", {"question": question, "tier": kept})
    except InputError as error:
        return render(request, "elan/question.html", {"error": error})
    messages.success(request, f"Imported {counted(layer.segments.count(), 'segment')} as the layer “{layer.name}”.")
    for warning in warnings:
        messages.warning(request, warning)
    return HttpResponseClientRefresh()


def _source(file: UploadedFile) -> Source:
    return Source.from_bytes(str(file.name), file.read(MAX_BYTES + 1))
