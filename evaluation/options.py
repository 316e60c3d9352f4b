"""What a researcher can choose about a report. Pages, downloads and the API all read it from the query string."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from evaluation.stats import Settings
from evaluation.stats.inputs import METHODS, POOLINGS, REFERENCES
from evaluation.stats.report import ALL
from foundation.errors import InputError, Problem

Options = dict[str, Any]
# These pick from a finished report, so changing them needs no new evaluation.
SELECTIONS = ("condition",)


class ReportOptions(serializers.Serializer[Any]):
    condition = serializers.CharField(default=ALL, help_text="`all`, or one of the report's conditions.")
    reference = serializers.ChoiceField(
        REFERENCES, default=Settings.reference, help_text="The label that counts as right."
    )
    pooling = serializers.ChoiceField(
        POOLINGS, default=Settings.pooling, help_text="How a clip's frames become one answer."
    )
    method = serializers.ChoiceField(
        METHODS, default=Settings.method, help_text="How intervals are made. Published follows Dupré et al. 2020."
    )
    quorum = serializers.IntegerField(
        min_value=1, max_value=10_000, default=Settings.quorum, help_text="The fewest votes for a majority label."
    )
    seed = serializers.IntegerField(
        min_value=0, max_value=2**32 - 1, default=Settings.seed, help_text="For everything that is resampled."
    )


def read_options(query: Mapping[str, Any], kind: type[ReportOptions] = ReportOptions) -> Options:
    given = kind(data={name: value for name, value in query.items() if value != ""})
    if not given.is_valid():
        raise InputError.of([Problem(f"{name}: {errors[0]}") for name, errors in given.errors.items()])
    return dict(given.validated_data)


def evaluation_options(options: Mapping[str, Any]) -> Options:
    """Those that decide the figures, with defaults filled in."""
    return {name: value for name, value in read_options(options).items() if name not in SELECTIONS}


class LabelOptions(ReportOptions):
    show = serializers.ChoiceField(
        ["all", "ties", "differing"], default="all", help_text="Every clip, ties, or where the two labels differ."
    )
    page = serializers.IntegerField(min_value=1, default=1)
