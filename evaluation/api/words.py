from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from evaluation.free_text import GROUPS, answers_by_group, own_categories, shipped_categories
from evaluation.reports.exports import words_download
from evaluation.services.words import answers_decide, word_list_reset, word_list_save, word_list_upload
from foundation.api import AnyAccept, NumberedPages, validated
from foundation.uploads import named_files


class WordCategorySerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:  # as an attribute, `label` would hide the serializer's own
        return {
            "name": serializers.CharField(),
            "label": serializers.CharField(allow_blank=True, help_text="Empty while the category is not used."),
            "words": serializers.ListField(child=serializers.CharField(), help_text="A closing star makes a stem."),
        }


class WordListSerializer(serializers.Serializer[Any]):
    shipped = serializers.BooleanField(read_only=True, help_text="It is the shipped, model-written list.")
    categories = WordCategorySerializer(many=True)


class WordFileSerializer(serializers.Serializer[Any]):
    files = serializers.FileField()


class OtherAnswerSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            "text": serializers.CharField(),
            "judgements": serializers.IntegerField(),
            "status": serializers.CharField(help_text="negated, ambiguous, unknown, mapped or decided."),
            "label": serializers.CharField(allow_null=True),
            "candidates": serializers.ListField(child=serializers.CharField()),
        }


class AnswerGroupSerializer(serializers.Serializer[Any]):
    show = serializers.ChoiceField(list(GROUPS), default="waiting")


class WordDecisionsSerializer(serializers.Serializer[Any]):
    decisions = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text="A label for each text. An empty one takes it back."
    )


class Words(StudyAPIView):
    serializer_class = WordListSerializer

    def get(self, request: Request, **path: int) -> Response:
        """The word list that maps the free text of "other" answers."""
        own = own_categories(self.study)
        return Response({"shipped": own is None, "categories": shipped_categories(self.study) if own is None else own})

    def put(self, request: Request, **path: int) -> Response:
        """Replace the list."""
        word_list_save(self.study, validated(WordListSerializer, request.data)["categories"])
        return self.get(request)

    @extend_schema(request={"multipart/form-data": WordFileSerializer})
    def post(self, request: Request, **path: int) -> Response:
        """Replace the list with a file: a word and its label a row, or a category and its stems a row."""
        word_list_upload(self.study, named_files(request))
        return self.get(request)

    def delete(self, request: Request, **path: int) -> Response:
        """Go back to the shipped list."""
        word_list_reset(self.study)
        return Response(status=204)


class WordsCsv(StudyAPIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """The list and the decisions, as `affectbench evaluate --words` takes them."""
        return words_download(self.study)


class OtherAnswers(StudyAPIView):
    serializer_class = OtherAnswerSerializer
    pagination_class = NumberedPages

    @extend_schema(parameters=[AnswerGroupSerializer], responses=OtherAnswerSerializer(many=True))
    def get(self, request: Request, **path: int) -> Response:
        """The distinct free texts, commonest first: by default those that wait for review."""
        answers: Any = answers_by_group(self.study)[validated(AnswerGroupSerializer, request.query_params)["show"]]
        return self.get_paginated_response(OtherAnswerSerializer(self.paginate_queryset(answers), many=True).data)

    @extend_schema(request=WordDecisionsSerializer, responses={204: None})
    def post(self, request: Request, **path: int) -> Response:
        """Decide texts, each for every judgement that gave it."""
        answers_decide(self.study, validated(WordDecisionsSerializer, request.data)["decisions"])
        return Response(status=204)
