"""Reading an upload's kept files against the study as it is now, and storing the scores."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import orjson
import pandas as pd
from django.db import transaction

from annotation.models import Study
from evaluation.frames import FramePacker
from evaluation.models import OutputUpload, Run, Score
from evaluation.recordings.cuts import recordings_of
from evaluation.stats import Settings
from evaluation.vendors import Options, Scored, score_outputs
from evaluation.vendors.recordings import Whole
from foundation.bulk import insert_frame
from foundation.files import Source
from foundation.jobs import Progress
from foundation.storage import discard, store, stored_source

SHARE = "share:"
ANSWERS_SHOWN = 5


@dataclass(frozen=True)
class Basis:
    """All that a reading depends on, beside the files."""

    revision: int
    labels: list[str]
    escape: str
    clips: dict[str, int]
    recordings: dict[int, Whole]

    @classmethod
    def of(cls, study: Study) -> Self:
        revision, labels, escape = Study.objects.values_list("revision", "labels", "escape").get(pk=study.pk)
        clips = dict(study.clips.order_by("name").values_list("name", "id"))
        return cls(revision, labels, escape, clips, recordings_of(study))

    @cached_property
    def digest(self) -> str:
        cuts = [(pk, whole.name, whole.cuts) for pk, whole in self.recordings.items()]
        return hashlib.sha256(json.dumps([self.labels, self.escape, self.clips, cuts]).encode()).hexdigest()


@dataclass(frozen=True)
class Reading:
    """`summaries` and the classifier column of `scores` use the names that the files give."""

    summaries: dict[str, dict[str, Any]]
    scores: pd.DataFrame
    frames_file: str


def sources_of(upload: OutputUpload) -> list[Source]:
    return [stored_source(kept["file"], kept["name"]) for kept in upload.files]


def options_of(upload: OutputUpload) -> Options:
    return Options(
        classifier=upload.classifier or None,
        scale=upload.scale or None,
        mapping=upload.columns,
        label_map=upload.label_map,
        preset=upload.preset or None,
    )


@contextmanager
def reading_of(upload: OutputUpload, basis: Basis, progress: Progress) -> Iterator[Reading]:
    """Its frames file is dropped again, unless the upload has taken it by the end."""
    with tempfile.TemporaryFile() as file:
        packer, wholes = FramePacker(file), FramePacker(file)
        scored = score_outputs(
            sources_of(upload),
            basis.labels,
            basis.clips,
            options_of(upload),
            escape=basis.escape or None,
            progress=lambda done, total: progress(0.9 * done / total),
            sink=packer.add,
            recordings=list(basis.recordings.values()),
            recording_sink=wholes.add,
        )
        scores = _score_rows(scored.outputs, basis, packer.offsets)
        frames_file = store(f"{upload.study.scope}/frames", file) if packer.offsets or wholes.offsets else ""
    try:
        yield Reading(_summaries(scored, basis, wholes.offsets), scores, frames_file)
    finally:
        if not OutputUpload.objects.filter(pk=upload.pk, frames_file=frames_file).exists():
            discard(frames_file)


def reading_save(upload: OutputUpload, reading: Reading, basis: Basis, runs: Mapping[str, Run]) -> None:
    """Make it the upload's, with `runs` under the names that the files give. The caller holds the study's row."""
    Score.objects.filter(run__upload=upload).delete()
    scores = reading.scores.assign(
        run_id=reading.scores["classifier"].map({name: run.pk for name, run in runs.items()})
    )
    still_there = scores["clip_id"].isin(list(upload.study.clips.values_list("id", flat=True)))
    insert_frame(Score, scores[still_there & scores["run_id"].notna()].astype({"run_id": "int64"}))
    transaction.on_commit(partial(discard, upload.frames_file))
    upload.state, upload.problem, upload.frames_file = OutputUpload.State.READ, "", reading.frames_file
    upload.basis, upload.revision = basis.digest, basis.revision
    upload.save()


def _summaries(scored: Scored, basis: Basis, offsets: Mapping[tuple[str, str], int]) -> dict[str, dict[str, Any]]:
    """Each with its `first_answers`, under the default pooling, and where its `recording_frames` lie, by id."""
    outputs = scored.outputs[scored.outputs["pooling"].fillna(Settings.pooling) == Settings.pooling]
    shown = outputs.groupby("classifier").head(ANSWERS_SHOWN).set_index("classifier")[["clip", "label", "confidence"]]
    shown = shown.astype(object).where(shown.notna(), None)
    summaries = {
        summary["name"]: summary | {"first_answers": shown[shown.index == summary["name"]].to_dict("records")}
        for summary in scored.summary["classifiers"]
    }
    ids = {whole.name: str(pk) for pk, whole in basis.recordings.items()}
    for (name, recording), offset in offsets.items():
        summaries[name].setdefault("recording_frames", {})[ids[recording]] = offset
    return summaries


def _score_rows(outputs: pd.DataFrame, basis: Basis, offsets: Mapping[tuple[str, str], int]) -> pd.DataFrame:
    shares = outputs[[SHARE + label for label in basis.labels]]
    scored = shares.notna().all(axis=1)
    as_json = [
        orjson.dumps(dict(zip(basis.labels, row, strict=True))).decode() for row in shares[scored].to_numpy().tolist()
    ]
    keys = zip(outputs["classifier"].tolist(), outputs["clip"].tolist(), strict=True)
    return outputs.drop(columns=shares.columns).assign(
        clip_id=outputs["clip"].map(basis.clips),
        shares=pd.Series(as_json, index=outputs.index[scored], dtype=object),
        frames_offset=pd.array([offsets.get(key) for key in keys], dtype="Int64"),
    )
