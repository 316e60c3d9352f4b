from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.segments.api import Layers
from evaluation.recordings.export import eaf_download
from evaluation.recordings.suggestions import suggestions_for
from foundation.api import AnyAccept


class SuggestedSegmentSerializer(serializers.Serializer[Any]):
    begin_s = serializers.FloatField()
    end_s = serializers.FloatField()
    label = serializers.CharField(help_text="The score that rose most.")  # type: ignore[assignment]


class ClassifierSuggestionsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    segments = SuggestedSegmentSerializer(many=True)


class SuggestionsSerializer(serializers.Serializer[Any]):
    classifiers = ClassifierSuggestionsSerializer(many=True)


class Suggestions(Layers):
    serializer_class = SuggestionsSerializer

    def get(self, request: Request, **_: int) -> Response:
        """Stretches away from neutral, from each classifier that ran over the whole recording."""
        return Response(suggestions_for(self.recording))


class EafExport(Layers):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "application/xml"): str})
    def get(self, request: Request, **_: int) -> HttpResponse:
        """The layers, the clips, their consensus labels and each coder's labels, as ELAN tiers."""
        return eaf_download(self.recording)
