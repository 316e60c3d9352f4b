"""A study's data as CSV. Each file but the payment list imports back, and knows coders by pseudonym alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from django.db.models import TextField
from django.db.models.functions import Cast
from django.http import StreamingHttpResponse
from django.utils.text import slugify

from annotation.models import Judgement, Round, Study
from annotation.quality.selectors import PAYMENT_COLUMNS, payment_rows
from annotation.selectors import ANSWER_COLUMNS, CLIP_COLUMNS, clip_table, coder_table, rating_columns
from foundation.bulk import row_batches
from foundation.downloads import CSV, attachment
from foundation.tables import csv_chunks

TIMING_COLUMNS = (
    *("decision_ms", "first_choice_ms", "clip_end_ms", "submit_ms", "hidden_ms"),
    *("replays", "dropped_frames", "stalls", "timing_flags"),
)
Rows = tuple[Sequence[str], Iterable[Sequence[Any]]]


def csv_download(
    study: Study, title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    """Simulated data says so on every row, since a file's name soon changes."""
    if study.simulated:
        header, rows = [*header, "simulated"], ((*row, True) for row in rows)
    name = f"{slugify(study.name, allow_unicode=True) or 'study'}-{title}.csv"
    return StreamingHttpResponse(csv_chunks(header, rows), content_type=CSV, headers=attachment(name))


def judgement_rows(study: Study) -> Rows:
    """Every stored judgement. Those that no report counts are marked `surplus` or `excluded`."""
    scales = [scale["name"] for scale in study.scales]
    header = ["clip", "coder", "round", *ANSWER_COLUMNS, *scales, *TIMING_COLUMNS, "created_at", "surplus", "excluded"]
    return [*header, "intended", *CLIP_COLUMNS[1:]], _judgement_rows(study)


def _judgement_rows(study: Study) -> Iterator[tuple[Any, ...]]:
    for round_id, round_name in study.rounds.order_by("id").values_list("id", "name"):
        judgements = Judgement.objects.filter(round=round_id).order_by("id")
        fields: list[Any] = [
            *ANSWER_COLUMNS[:-1],
            "mixed",
            *rating_columns(study),
            *TIMING_COLUMNS,
            Cast("created_at", TextField()),
        ]
        related = ["surplus", "coder__excluded_at", *(f"clip__{column}" for column in CLIP_COLUMNS)]
        for batch in row_batches(judgements.values_list("clip__name", "coder__name", *fields, *related)):
            for (
                clip,
                coder,
                label,
                second,
                text,
                mixed,
                *numbers,
                created,
                surplus,
                excluded,
                emotion,
                condition,
                subject,
            ) in batch:
                yield (
                    *(clip, coder, round_name, label, second, text, None if mixed is None else bool(mixed), *numbers),
                    *(
                        f"{created[:10]}T{created[11:19]}Z",
                        bool(surplus),
                        excluded is not None,
                        emotion,
                        condition,
                        subject,
                    ),
                )


def frame_rows(frame: pd.DataFrame) -> Rows:
    return list(frame.columns), frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)


EXPORTS: dict[str, Callable[[Study], Rows]] = {
    "judgements": judgement_rows,
    "clips": lambda study: frame_rows(clip_table(study)),
    "coders": lambda study: frame_rows(coder_table(study, with_excluded=True)),
}


def export_download(study: Study, table: str) -> StreamingHttpResponse:
    return csv_download(study, table, *EXPORTS[table](study))


def payment_download(round_: Round) -> StreamingHttpResponse:
    return csv_download(round_.study, f"round-{round_.pk}-payments", PAYMENT_COLUMNS, payment_rows(round_))
