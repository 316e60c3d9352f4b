"""Segments that classifiers' runs over a whole recording suggest, for a person to accept or drop."""

from typing import Any

from annotation.models import Recording
from evaluation.frames import read_frames
from evaluation.models import Run
from evaluation.selectors import runs_of
from evaluation.services.runs import runs_request_refresh
from evaluation.stats.suggestions import stretches
from evaluation.vendors.labels import emotion_of


def suggestions_for(recording: Recording) -> dict[str, Any]:
    """From each classifier's run that counts, if that covers the recording."""
    runs_request_refresh(recording.study)
    runs = runs_of(recording.study).filter(counts=True).order_by("classifier__name")
    return {
        "classifiers": [
            {"name": run.classifier.name, "segments": _segments(run, offset, recording)}
            for run in runs
            if (offset := run.summary.get("recording_frames", {}).get(str(recording.pk))) is not None
        ]
    }


def _segments(run: Run, offset: int, recording: Recording) -> list[dict[str, Any]]:
    names, frames = read_frames(run.upload.frames_file, offset)
    labels = [run.summary["label_map"].get(name) or name for name in names]
    neutral = next((at for at, name in enumerate(names) if emotion_of(name) == "neutral"), None)
    found = stretches(frames["time"], frames["scores"], labels, neutral, recording.duration_s or 0)
    return [stretch._asdict() for stretch in found]
