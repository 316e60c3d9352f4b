"""The bar above each result page: what is chosen, and what there is to filter by."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from annotation.access import study_view
from annotation.models import Round, Study
from evaluation.reports.options import FILTERS, SELECTIONS, WHERE, Options, ReportOptions, query_pairs, read_options
from evaluation.reports.stored import stored_report_open
from evaluation.stats.filters import VALUES_TABLE
from foundation.errors import InputError

TITLES = {"emotion": "intended label"}


@dataclass(frozen=True)
class FilterGroup:
    """`offered` holds each value with its number of clips, if that is known."""

    parameter: str
    offered: dict[str, int | None]
    chosen: list[str]
    typed: bool = False

    @property
    def title(self) -> str:
        return _title(self.parameter)


def options_bar(options: Options) -> dict[str, Any]:
    pairs = query_pairs(options)
    fields = {name: field for name, field in ReportOptions().fields.items() if name not in (*SELECTIONS, *FILTERS)}
    chips = [
        {"title": _title(name), "value": value, "without": urlencode([pair for pair in pairs if pair != (name, value)])}
        for name, value in pairs
        if name not in SELECTIONS
    ]
    return {
        "query": urlencode(pairs),
        "chips": chips,
        "choices": [{"name": name, "field": field, "value": options[name]} for name, field in fields.items()],
        "kept": [(name, value) for name, value in pairs if name not in fields],
    }


@require_GET
@study_view()
def filter_choices(request: HttpRequest, study: Study) -> HttpResponse:
    """The inside of the filter form. Columns' values come from the newest report, so no clip is read."""
    try:
        options = read_options(request.GET)
    except InputError:
        options = read_options({})
    offered: dict[str, dict[Any, int | None]] = {column: {} for column in options["where"]}
    typed = set()
    if report := study.reports.exclude(file="").order_by("-as_of").first():
        with stored_report_open(report.file) as stored:
            table = stored.table(VALUES_TABLE)
        typed = set(table["column"][table["value"].isna()])
        offered |= {column: {} for column in table["column"]}
        for column, value, clips in table.dropna().to_numpy().tolist():
            offered[column][value] = clips
    rounds = study.rounds.filter(kind=Round.Kind.CODING).exclude(state=Round.State.DRAFT)
    rounds_named = rounds.order_by("id").values_list("name", flat=True)
    groups = [
        FilterGroup("round", dict.fromkeys([*rounds_named, *options["round"]]), options["round"]),
        *(
            FilterGroup(WHERE + column, values | {v: values.get(v) for v in chosen}, chosen, column in typed)
            for column, values in offered.items()
            for chosen in [options["where"].get(column, [])]
        ),
    ]
    kept = query_pairs(options | {"where": {}, "round": []})
    return render(
        request, "reports/filters.html", {"kept": kept, "groups": [g for g in groups if g.offered or g.typed]}
    )


def _title(parameter: str) -> str:
    if parameter.startswith(WHERE):
        column = parameter.removeprefix(WHERE)
        return TITLES.get(column, column)
    return parameter.replace("_", " ")
