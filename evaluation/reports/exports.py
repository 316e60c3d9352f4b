"""Handing a report out, to a download or the API. What is out of date never passes as current."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pandas as pd
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.utils.text import slugify

from annotation.models import Study
from annotation.selectors import inputs_version
from evaluation.free_text import word_table
from evaluation.models import Report
from evaluation.reports.column_store import PagedTable
from evaluation.reports.options import FILTERS, Options
from evaluation.reports.stored import StoredReport, stored_report_open
from evaluation.services.reports import report_request
from evaluation.stats.report import ALL
from foundation.downloads import CSV, attachment
from foundation.tables import csv_chunks

PickClips = Callable[[StoredReport], PagedTable]


@dataclass(frozen=True)
class Offer:
    report: Report
    current: bool

    @property
    def ready(self) -> bool:
        return bool(self.report.file)


def report_offer(study: Study, options: Options, report_id: str | None) -> Offer:
    """The current report, or the one that is on its way.

    While coders answer, no report stays current. So whoever had to wait asks again by id, and gets that very report.
    """
    if report_id is None:
        state = report_request(study, options)
        report = state.latest if state.current else state.pending
    else:
        known = report_id.isdecimal() and len(report_id) < 19
        report = study.reports.filter(pk=int(report_id)).select_related("job").first() if known else None
    if report is None:
        raise Http404("This report has been replaced by a newer one. Ask again without `report`.")
    return Offer(report, bool(report.file) and report.inputs_version == inputs_version(study))


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def labels_download(study: Study, offer: Offer, options: Options) -> StreamingHttpResponse:
    condition, show = options["condition"], options["show"]
    with stored_report_open(offer.report.file) as stored:
        stored.place_of(condition)  # refuses before the response has begun
    return clips_download(study, offer, ["labels", condition, show], lambda stored: stored.labels(condition, show))


def clips_download(study: Study, offer: Offer, names: list[str], pick: PickClips) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _clip_chunks(offer.report, pick, {"simulated": True} if study.simulated else {}),
        content_type=CSV,
        headers=download_headers(study, offer, names, "csv"),
    )


def download_headers(study: Study, offer: Offer, names: list[str], extension: str) -> dict[str, str]:
    parts = [
        "simulated" if study.simulated else "",
        study.name[:80],
        *(name for name in names if name != ALL),
        "filtered" if any(offer.report.options.get(name) for name in FILTERS) else "",
        "" if offer.current else f"as-of-{offer.report.as_of:%Y-%m-%d-%H%M%S}",
    ]
    name = slugify(" ".join(parts), allow_unicode=True)
    return {
        **attachment(f"{name}.{extension}"),
        "Report-Current": str(offer.current).lower(),
        "Report-Fingerprint": offer.report.fingerprint,
    }


def _clip_chunks(report: Report, pick: PickClips, marks: dict[str, bool]) -> Iterator[bytes]:
    with stored_report_open(report.file) as stored:
        blocks = (block.assign(**marks) for block in pick(stored).blocks())
        first = next(blocks)
        rows = (row for block in chain([first], blocks) for row in block.to_numpy(dtype=object).tolist())
        yield from csv_chunks(list(first.columns), rows)


def try_again(**headers: str) -> HttpResponse:
    """An error with no body, so that no client saves it as if it were the file."""
    return HttpResponse(status=503, content_type="text/plain", headers={"Retry-After": "2", **headers})


def words_download(study: Study) -> StreamingHttpResponse:
    table = word_table(study)
    return StreamingHttpResponse(
        csv_chunks(list(table.columns), table.itertuples(index=False)),
        content_type=CSV,
        headers=attachment("words.csv"),
    )
