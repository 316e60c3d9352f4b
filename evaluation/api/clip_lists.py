from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request

from evaluation.api.reports import LabelPageSerializer, Labels, documented
from evaluation.reports.clip_lists import CELL, DISPUTED, LISTS, ClipList
from evaluation.reports.column_store import PagedTable
from evaluation.reports.options import Options, ReportOptions
from evaluation.reports.stored import StoredReport

CELL_PARTS = {"source": "whose matrix it is in", "actual": "the reference label", "given": "the answer"}


class ClipListOptions(ReportOptions):
    page = serializers.IntegerField(min_value=1, default=1)

    def get_fields(self) -> dict[str, Any]:
        """As a class attribute, `source` would hide that of the serializer itself."""
        lists = "The most disputed clips, those that humans get right and classifiers wrong, or a confusion cell's."
        return {
            **super().get_fields(),
            "list": serializers.ChoiceField(LISTS, default=DISPUTED, help_text=lists),
            **{
                name: serializers.CharField(default="", help_text=f"For a cell: {meaning}.")
                for name, meaning in CELL_PARTS.items()
            },
        }

    def validate(self, attrs: Options) -> Options:
        if attrs["list"] == CELL and not all(attrs[name] for name in CELL_PARTS):
            raise serializers.ValidationError({"list": "A cell needs `source`, `actual` and `given`."})
        return dict(super().validate(attrs))


class ClipLists(Labels):
    options_class = ClipListOptions

    @documented(ClipListOptions, LabelPageSerializer)
    def get(self, request: Request, **path: int) -> HttpResponseBase:
        """A list of clips, each with its reference, its votes and every source's answer, 1,000 clips a page."""
        return self.respond()

    def clips(self, stored: StoredReport, options: Options) -> PagedTable:
        return stored.clips(options["condition"], ClipList(*(options[name] for name in ("list", *CELL_PARTS))))
