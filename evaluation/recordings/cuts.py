"""A study's recordings, as the scoring of outputs takes them."""

from collections import defaultdict
from functools import partial
from typing import Any

from annotation.models import Recording, Study
from annotation.recordings.frame_times import stored_frame_times
from evaluation.selectors import runs_of
from evaluation.vendors.recordings import Cut, Whole
from foundation.errors import InputError
from foundation.tables import listed


def recordings_of(study: Study) -> dict[int, Whole]:
    cuts: dict[int | None, list[Cut]] = defaultdict(list)
    clips = study.clips.filter(recording__isnull=False, begin_s__isnull=False).order_by("name")
    for recording, name, begin_s, end_s in clips.values_list("recording", "name", "begin_s", "end_s"):
        cuts[recording].append(Cut(name, begin_s or 0, end_s or 0))
    rows = study.recordings.order_by("id").values_list("id", "name", "duration_s", "frame_times")
    return {
        pk: Whole(name, duration_s, cuts[pk], partial(stored_frame_times, file))
        for pk, name, duration_s, file in rows
        if duration_s and file
    }


def refuse_losing_scores(instance: Recording, origin: Any = None, **_: Any) -> None:
    """Before a recording is deleted: its clips stay, but could no longer be found in outputs that name it."""
    if origin is not instance or not instance.clips.exists():
        return
    runs = runs_of(instance.study).values_list("classifier__name", "summary")
    if names := sorted({name for name, summary in runs if str(instance.pk) in summary.get("recording_frames", {})}):
        raise InputError(
            f"Its clips would lose their scores from {listed(names)}, which ran over the whole recording. "
            "Delete those runs first."
        )
