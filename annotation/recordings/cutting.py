"""Turning a recording's segments into clips, and clips into parts. Cutting only ever adds clips."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypedDict

from django.db import transaction

from annotation.models import Clip, Layer, Recording
from annotation.names import clip_key
from annotation.recordings.frame_times import stored_frame_times
from annotation.segments.cuts import check_frames, clip_name, kept_s, span_columns
from annotation.segments.services import spans_of
from annotation.segments.spans import Span, seconds
from annotation.services.studies import column_order_extend, study_touch
from annotation.services.videos import stored_video
from annotation.video import Converted, cut, frames_in, on_all_cores, read_timeline
from annotation.video.encoding import VIDEO as VIDEO_FILE
from annotation.video.encoding import finish
from foundation.errors import InputError
from foundation.jobs import VIDEO, Progress, enqueue
from foundation.models import Job
from foundation.storage import local_path
from foundation.words import counted

CUTTING = "annotation.cut_recording"
CUT_COLUMN = "cut"
MAX_CUT_NAME_LENGTH = 60


class Order(TypedDict):
    """One clip to make. A job carries its orders, so editing the final set meanwhile changes nothing."""

    begin_s: float
    end_s: float
    label: str
    note: str
    emotion: str
    parent_id: int | None


@dataclass(frozen=True)
class Summary:
    clips: int
    kept_s: float
    kept_share: float
    uncut_segments: int
    next_cut: str
    cuts: list[dict[str, Any]]


class _AlreadyCutError(Exception):
    """Another job made the same clip meanwhile."""


class _Clips:
    """A recording's clips, by the frames that they hold."""

    def __init__(self, recording: Recording) -> None:
        self.times_s = stored_frame_times(recording.frame_times)
        self.rows = list(recording.clips.order_by("id").values_list("id", "begin_s", "end_s", "columns"))
        self.ids = {self.frames(begin_s, end_s): pk for pk, begin_s, end_s, _ in self.rows}
        names = self.cuts()
        self.next_cut = str(1 + max([len(names), *(int(name) for name in names if name.isdecimal())]))

    def frames(self, begin_s: Any, end_s: Any) -> range:
        return frames_in(self.times_s, begin_s, end_s)

    def cuts(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for _, begin_s, end_s, columns in self.rows:
            found.setdefault(columns.get(CUT_COLUMN, "")[:MAX_CUT_NAME_LENGTH], []).append((begin_s, end_s))
        return found

    def uncut(self, spans: Sequence[Span]) -> list[Span]:
        """Those whose frames are no clip yet; of several with the same frames, the first."""
        firsts: dict[range, Span] = {}
        for span in spans:
            firsts.setdefault(self.frames(span.begin_s, span.end_s), span)
        return [span for frames, span in firsts.items() if frames not in self.ids]

    def parent_id(self, span: Span) -> int | None:
        """The shortest clip that holds all of the span's frames."""
        part = self.frames(span.begin_s, span.end_s)
        around = [frames for frames in self.ids if frames.start <= part.start and part.stop <= frames.stop]
        return self.ids[min(around, key=len)] if around else None


def recording_cut(recording: Recording, *, name: str = "", intended_labels: bool = False) -> Job:
    """Start cutting the final segments that are no clips yet. One that lies within an earlier clip becomes its part.

    `name` goes in the clips' `cut` column. With `intended_labels`, a segment's label that is one of the study's
    becomes its clip's intended label.
    """
    if not (spans := _final_spans(recording)):
        raise InputError("The final set has no segments yet. Mark or choose some, then cut.")
    clips = _Clips(recording)
    check_frames(spans, clips.times_s)
    labels = {label.casefold(): label for label in recording.study.all_labels} if intended_labels else {}
    orders = [
        _order(span, labels.get(span.label.strip().casefold(), ""), clips.parent_id(span))
        for span in clips.uncut(spans)
    ]
    return _enqueue(recording, orders, name.strip() or clips.next_cut)


def clip_split(clip: Clip, times_s: Sequence[float], *, name: str = "") -> Job:
    """Start cutting the clip's parts from its recording. The times count from the clip's first frame."""
    if clip.recording is None:
        raise InputError(f"“{clip.name}” has no recording to cut from. Upload its video as a recording, and cut that.")
    assert clip.begin_s is not None
    assert clip.end_s is not None
    if not times_s:
        raise InputError("Give at least one time to split at.")
    clips = _Clips(clip.recording)
    first_s = float(clips.times_s[clips.frames(clip.begin_s, clip.end_s).start])
    for time_s in times_s:
        if not 0 < time_s < clip.end_s - first_s:
            raise InputError(
                f"{seconds(time_s)} is not inside the clip, which ends at {seconds(clip.end_s - first_s)}."
            )
    edges = [clip.begin_s, *(first_s + time_s for time_s in sorted(set(times_s))), clip.end_s]
    label = clip.columns.get("segment_label", "")
    spans = [Span(*times, label, origin=f"Part {number}") for number, times in enumerate(pairwise(edges), 1)]
    check_frames(spans, clips.times_s)
    orders = [_order(span, clip.emotion, clip.pk) for span in clips.uncut(spans)]
    return _enqueue(clip.recording, orders, name.strip() or clips.next_cut)


def cutting_summary(recording: Recording) -> Summary:
    clips, duration_s = _Clips(recording), recording.duration_s or 0
    by_cut = clips.cuts()
    kept = kept_s((span for spans in by_cut.values() for span in spans), duration_s)
    cuts = [{"name": name, "clips": len(spans), "kept_s": kept_s(spans, duration_s)} for name, spans in by_cut.items()]
    uncut = len(clips.uncut(_final_spans(recording)))
    return Summary(len(clips.rows), kept, kept / duration_s, uncut, clips.next_cut, cuts)


def orders_cut(recording: Recording, orders: Sequence[Order], name: str, progress: Progress) -> str:
    """Each clip is committed as it is made, so another attempt carries on where this one stopped."""
    clips = _Clips(recording)
    waiting = [order for order in orders if clips.frames(order["begin_s"], order["end_s"]) not in clips.ids]
    with ExitStack() as stack:
        timeline = read_timeline(stack.enter_context(local_path(recording.video)), name=recording.name)
        scratch = stack.enter_context(tempfile.TemporaryDirectory())

        def make(order: Order) -> Converted:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            cut(timeline, order["begin_s"], order["end_s"], folder / VIDEO_FILE)
            return finish(folder)

        made = stack.enter_context(on_all_cores(make, waiting))
        for done, (order, converted) in enumerate(zip(waiting, made, strict=True), len(orders) - len(waiting) + 1):
            with suppress(_AlreadyCutError), stored_video(recording.study, converted) as fields:
                _clip_add(recording, order, name, fields)
            shutil.rmtree(converted.video.parent)
            progress(done / len(orders))
    return f"Cut {counted(len(orders), 'clip')} from {recording.name}, as the cut “{name}”."


def _final_spans(recording: Recording) -> list[Span]:
    final = recording.layers.filter(kind=Layer.Kind.FINAL).first()
    return spans_of(final) if final else []


def _order(span: Span, emotion: str, parent_id: int | None) -> Order:
    return Order(
        begin_s=span.begin_s, end_s=span.end_s, label=span.label, note=span.note, emotion=emotion, parent_id=parent_id
    )


def _enqueue(recording: Recording, orders: list[Order], name: str) -> Job:
    if not orders:
        raise InputError("There is nothing new to cut: each of these is a clip already.")
    arguments = {"recording_id": recording.pk, "orders": orders, "name": name}
    return enqueue(CUTTING, arguments, scope=recording.study.scope, title=f"Cutting {recording.name}", queue=VIDEO)


@transaction.atomic
def _clip_add(recording: Recording, order: Order, cut_name: str, video_fields: dict[str, Any]) -> None:
    study = recording.study
    study_touch(study)
    recording = study.recordings.get(pk=recording.pk)  # it may have been renamed or deleted meanwhile
    span = Span(order["begin_s"], order["end_s"], order["label"], order["note"])
    if recording.clips.filter(begin_s=span.begin_s, end_s=span.end_s).exists():
        raise _AlreadyCutError
    parent = recording.clips.filter(pk=order["parent_id"]).first() if order["parent_id"] else None
    columns = {
        **(parent.columns if parent else {}),
        **span_columns(span, recording.name),
        "task": recording.task,
        CUT_COLUMN: cut_name,
        "parent": parent.name if parent else "",
    }
    column_order_extend(study, "clips", columns)
    study.clips.create(
        name=clip_name(recording.name, span, lambda name: study.clips.filter(key=clip_key(name)).exists()),
        emotion=order["emotion"] if order["emotion"] in study.all_labels else "",
        condition=parent.condition if parent else "",
        subject=(parent and parent.subject) or recording.subject,
        columns={column: value for column, value in columns.items() if value},
        recording=recording,
        begin_s=span.begin_s,
        end_s=span.end_s,
        parent=parent,
        **video_fields,
    )
