from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.models import Layer, Recording, Segment
from annotation.segments import selectors, services
from annotation.segments.spans import MAX_SPANS, Span
from foundation.accounts.acting import acting_user
from foundation.api import validated


class LayerSegmentSerializer(serializers.ModelSerializer[Segment]):
    class Meta:
        model = Segment
        fields = ["id", *services.FIELDS]
        extra_kwargs = {"label": {"trim_whitespace": False}, "note": {"trim_whitespace": False}}


class LayerStateSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(min_value=0, help_text="The version that was read: 0 for a new layer.")
    segments = serializers.ListField(child=LayerSegmentSerializer(), max_length=MAX_SPANS)


class LayerSerializer(serializers.ModelSerializer[Layer]):
    kind = serializers.CharField(help_text="`own`, `imported` or `final`.")
    segment_count = serializers.IntegerField()

    class Meta:
        model = Layer
        fields = ["id", "name", "kind", "version", "segment_count"]


class ComparedLayerSerializer(LayerSerializer):
    segments = LayerSegmentSerializer(many=True)

    class Meta(LayerSerializer.Meta):
        fields = ["id", "name", "kind", "version", "segments"]


class LayerAgreementSerializer(serializers.Serializer[Any]):
    first = serializers.IntegerField(source="first.pk")
    second = serializers.IntegerField(source="second.pk")
    matched = serializers.IntegerField(help_text="One-to-one pairs that share at least half of their joint time.")
    only_first = serializers.IntegerField()
    only_second = serializers.IntegerField()
    matched_share = serializers.FloatField()
    temporal_overlap = serializers.FloatField(help_text="The time that both marked, over the time that either did.")
    begin_difference_s = serializers.FloatField(allow_null=True, help_text="Mean absolute, in matched pairs.")
    end_difference_s = serializers.FloatField(allow_null=True)


class LayerComparisonSerializer(serializers.Serializer[Any]):
    layers = ComparedLayerSerializer(many=True)
    agreement = LayerAgreementSerializer(many=True)


class FinalPickSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(min_value=0, help_text="The final set's version: 0 while there is none.")
    layer = serializers.IntegerField(required=False, help_text="A whole layer; or else give `segments`.")
    segments = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), default=list, max_length=MAX_SPANS
    )


class Layers(StudyAPIView):
    pagination_class = None

    @cached_property
    def recording(self) -> Recording:
        return get_object_or_404(self.study.recordings, pk=self.kwargs["recording_id"])


class LayerList(Layers):
    @extend_schema(responses=LayerSerializer(many=True))
    def get(self, request: Request, **_: int) -> Response:
        """The recording's layers, without their segments."""
        return Response(LayerSerializer(selectors.layers_counted(self.recording), many=True).data)


class LayerDetail(Layers):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, layer_id: int, **_: int) -> Response:
        """Delete an imported layer."""
        services.layer_delete(get_object_or_404(self.recording.layers, pk=layer_id), by=acting_user(request))
        return Response(status=204)


class EditedLayer(Layers):
    serializer_class = LayerStateSerializer

    def get(self, request: Request, kind: str, **_: int) -> Response:
        return Response(selectors.layer_state(selectors.layer_edited(self.recording, kind, acting_user(request))))

    @extend_schema(responses={200: LayerStateSerializer, 409: LayerStateSerializer})
    def put(self, request: Request, kind: str, **_: int) -> Response:
        """Replace the segments. If the layer has moved on from `version`, 409 gives what it holds now."""
        given = validated(LayerStateSerializer, request.data)
        version, spans = given["version"], [Span(**segment) for segment in given["segments"]]
        try:
            if kind == Layer.Kind.OWN:
                layer = services.own_layer_save(self.recording, version, spans, by=acting_user(request))
            else:
                layer = services.final_save(self.recording, version, spans)
        except services.ConflictError:
            return Response(self.get(request, kind).data, status=409)
        return Response({"version": layer.version, "segments": given["segments"]})


class Comparison(Layers):
    serializer_class = LayerComparisonSerializer

    def get(self, request: Request, **_: int) -> Response:
        """Everyone's segments, and how far they agree. A segmenter who reads this is no longer blind."""
        layers = selectors.layers_compared(self.recording)
        return Response(self.get_serializer({"layers": layers, "agreement": selectors.agreements(layers)}).data)


class FinalPick(Layers):
    @extend_schema(request=FinalPickSerializer, responses=LayerStateSerializer)
    def post(self, request: Request, **_: int) -> Response:
        """Replace the final set with a whole layer, or with segments named by their ids in the comparison."""
        given = validated(FinalPickSerializer, request.data)
        if "layer" in given:
            final = services.final_adopt(get_object_or_404(self.recording.layers, pk=given["layer"]), given["version"])
        else:
            final = services.final_pick(self.recording, given["version"], given["segments"])
        return Response(selectors.layer_state(final))
