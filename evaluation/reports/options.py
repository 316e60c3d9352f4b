"""What a researcher can choose about a report. Pages, downloads and the API all read it from the query string."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from evaluation.stats import Settings
from evaluation.stats.inputs import METHODS, OTHER_ANSWERS, POOLINGS, REFERENCES
from evaluation.stats.report import ALL
from foundation.errors import InputError, Problem

Options = dict[str, Any]
# These pick from a finished report, so changing them needs no new evaluation.
SELECTIONS = ("condition",)
FILTERS = ("where", "round")
WHERE = "where."
MOST_VALUES = 500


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
    other_answers = serializers.ChoiceField(
        OTHER_ANSWERS,
        default=Settings.other_answers,
        help_text="Mapped counts an “other” answer as the label that its free text means.",
    )
    where = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(), max_length=MOST_VALUES),
        default=dict,
        help_text="Written as `where.COLUMN=VALUE`, for any clip column. Repeat it for more values or columns.",
    )
    round = serializers.ListField(
        child=serializers.CharField(),
        max_length=MOST_VALUES,
        default=list,
        help_text="Only this round's judgements, and the clips that they are about. May be repeated.",
    )
    quorum = serializers.IntegerField(
        min_value=1, max_value=10_000, default=Settings.quorum, help_text="The fewest votes for a majority label."
    )
    seed = serializers.IntegerField(
        min_value=0, max_value=2**32 - 1, default=Settings.seed, help_text="For everything that is resampled."
    )


def read_options(query: Mapping[str, Any], kind: type[ReportOptions] = ReportOptions) -> Options:
    """From a query string, or from options that were read before."""
    data = {name: value for name, value in query.items() if value != ""}
    if isinstance(query, QueryDict):
        if "where" in data:
            raise InputError("Write a filter as where.COLUMN=VALUE, such as where.subject=s01.")
        filled = {name: sorted(set(values) - {""}) for name, values in sorted(query.lists()) if any(values)}
        data["where"] = {name.removeprefix(WHERE): values for name, values in filled.items() if name.startswith(WHERE)}
        data["round"] = filled.get("round", [])
    given = kind(data=data)
    if not given.is_valid():
        raise InputError.of([Problem(f"{name}: {_first(errors)}") for name, errors in given.errors.items()])
    if "\0" in "".join(given.validated_data["where"]):
        raise InputError("A column's name must be plain text.")
    return dict(given.validated_data)


def _first(errors: Any) -> str:
    return _first(next(iter(errors.values()))) if isinstance(errors, dict) else errors[0]


def query_pairs(options: Options) -> list[tuple[str, str]]:
    """The shortest query string that gives the same report and condition."""
    defaults = read_options({})
    return [
        *((WHERE + column, value) for column, values in options["where"].items() for value in values),
        *(("round", name) for name in options["round"]),
        *((name, str(options[name])) for name in defaults if name not in FILTERS and options[name] != defaults[name]),
    ]


def evaluation_options(options: Mapping[str, Any]) -> Options:
    """Those that decide the figures, with defaults filled in."""
    return {name: value for name, value in read_options(options).items() if name not in SELECTIONS}


class LabelOptions(ReportOptions):
    show = serializers.ChoiceField(
        ["all", "ties", "differing"], default="all", help_text="Every clip, ties, or where consensus labels differ."
    )
    page = serializers.IntegerField(min_value=1, default=1)
