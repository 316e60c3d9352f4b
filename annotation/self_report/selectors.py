"""What researchers read of a round of self-annotation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.http import StreamingHttpResponse

from annotation.exports import csv_download
from annotation.models import Judgement, Recording, Round, SelfReport, Subject
from annotation.self_report.comparison import Interval, leaders
from annotation.self_report.protocol import SelfProtocol

CSV_COLUMNS = (
    *("round", "subject", "recording", "interval", "begin_s", "end_s", "emotion", "rating", "strongest", "text"),
    *("observer_votes", "observer_judgements", "outcome", "rated_at"),
)


@dataclass(frozen=True)
class RecordingProgress:
    id: int
    name: str
    rated: int
    intervals: int
    reassigned: bool  # it now names another subject, so this one cannot see it


@dataclass(frozen=True)
class SubjectProgress:
    subject: Subject
    recordings: list[RecordingProgress]

    @property
    def state(self) -> str:
        if not self.subject.consented_at:
            return "erased" if self.subject.erased else "not started"
        complete = self.recordings and all(one.rated >= one.intervals for one in self.recordings)
        return "finished" if complete else "started"


def subjects_progress(round_: Round) -> list[SubjectProgress]:
    protocol = SelfProtocol(**round_.protocol)
    rated = dict(SelfReport.objects.filter(subject__round=round_).values_list("recording").annotate(Count("pk")))
    recordings = defaultdict(list)
    owned = Recording.objects.filter(raters__round=round_).order_by("name")
    for pk, name, duration_s, whose, rater, rater_name in owned.values_list(
        "pk", "name", "duration_s", "subject", "raters", "raters__name"
    ):
        intervals = protocol.interval_count(duration_s)
        recordings[rater].append(RecordingProgress(pk, name, rated.get(pk, 0), intervals, whose != rater_name))
    subjects = round_.subjects.select_related("invitation").order_by("name")
    for subject in subjects:
        if subject.invitation:
            subject.invitation.round = round_  # or each link would read it again
    return [SubjectProgress(subject, recordings[subject.pk]) for subject in subjects]


def timelines(round_: Round, recordings: Sequence[Recording]) -> dict[int, list[Interval]]:
    """Every interval of each recording, with the usable judgements, from any round, of the clips that overlap it."""
    protocol = SelfProtocol(**round_.protocol)
    stored = SelfReport.objects.filter(subject__round=round_, recording__in=recordings)
    reports = {(report.recording_id, report.interval): report for report in stored}
    clips: dict[tuple[int, int], set[str]] = defaultdict(set)
    votes: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    durations = {one.pk: one.duration_s for one in recordings}
    judged = Judgement.objects.usable().filter(clip__recording__in=recordings, clip__end_s__isnull=False)
    counted = judged.values_list("clip__recording", "clip__name", "clip__begin_s", "clip__end_s", "label")
    for pk, clip, begin, end, label, count in counted.annotate(Count("pk")).order_by("label"):
        for number in protocol.overlapped(begin, end, durations[pk]):
            clips[pk, number].add(clip)
            votes[pk, number][label] += count

    def interval(pk: int, number: int, begin_s: float, end_s: float) -> Interval:
        report = reports.get((pk, number))
        ratings = {emotion: report.ratings[emotion] for emotion in protocol.emotions} if report else None
        return Interval(
            number=number,
            begin_s=begin_s,
            end_s=end_s,
            ratings=ratings,
            text=report.text if report else "",
            rated_at=report.created_at if report else None,
            strongest=leaders(ratings or {}, above=protocol.low),
            clips=sorted(clips[pk, number]),
            observed=dict(votes[pk, number].most_common()),
        )

    return {one.pk: [interval(one.pk, *span) for span in protocol.intervals(one.duration_s)] for one in recordings}


def self_reports_download(round_: Round) -> StreamingHttpResponse:
    return csv_download(round_.study, f"round-{round_.pk}-self-reports", CSV_COLUMNS, list(_rows(round_)))


def _rows(round_: Round) -> Iterator[tuple[Any, ...]]:
    """A row for each emotion of each rated interval."""
    raters = dict(round_.subjects.values_list("recordings", "name"))
    recordings = list(Recording.objects.filter(raters__round=round_).order_by("subject", "name"))
    intervals = timelines(round_, recordings)
    for recording in recordings:
        for one in intervals[recording.pk]:
            for emotion, rating in (one.ratings or {}).items():
                yield (
                    *(round_.name, raters[recording.pk], recording.name, one.number, one.begin_s, one.end_s),
                    *(emotion, rating, emotion in one.strongest, one.text),
                    *(one.observed.get(emotion, 0), sum(one.observed.values()), one.outcome, one.rated_at),
                )
