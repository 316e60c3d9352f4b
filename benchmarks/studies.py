"""Simulated studies to measure on. Import this inside `servers.installation`."""

import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.db import connection, transaction
from django.utils import timezone

from annotation.models import Coder, Judgement, Round, Study, Trial
from annotation.services.clips import clips_store
from annotation.services.rounds import round_create, round_open
from annotation.services.studies import study_create
from annotation.services.videos import stored_video
from annotation.video import encode_frames
from foundation.accounts.services import user_first
from foundation.bulk import insert_frame

SIDE, FRAME_RATE = 240, 25


@transaction.atomic
def study_of_white_clips(count: int, seconds: float = 0.4) -> Study:
    """All its clips share one plain white video."""
    study = study_create(user_first(), name=f"Benchmark of {count} clips", simulated=True)
    clips_store(study, pd.DataFrame({"clip": [f"clip-{number}" for number in range(count)]}))
    frames = [b"\xff" * SIDE * SIDE * 3] * round(seconds * FRAME_RATE)
    with tempfile.TemporaryDirectory() as folder:
        video = encode_frames(frames, Path(folder), size=(SIDE, SIDE), frame_rate=FRAME_RATE, duration_s=seconds)
        with stored_video(study, video) as fields:
            study.clips.update(**fields)
    return study


def open_round(study: Study, **protocol: Any) -> Round:
    round_ = round_create(study, name=f"Round {study.rounds.count() + 1}", **protocol)
    round_open(round_)
    return round_


def add_history(round_: Round, *, judgements_a_clip: int, clips_a_coder: int = 200) -> None:
    """Store the rows that earlier coders would have left, far faster than they could."""
    clip_ids = np.tile(list(round_.study.clips.values_list("id", flat=True)), judgements_a_clip)
    coder_numbers, trial_numbers = np.divmod(np.arange(len(clip_ids)), clips_a_coder)
    coders = pd.DataFrame({"name": [f"earlier-{number}" for number in range(coder_numbers[-1] + 1)]})
    with transaction.atomic():
        insert_frame(Coder, coders, study=round_.study, round=round_, answered=clips_a_coder)
        round_.coders.update(created_at=timezone.now() - timedelta(days=7))  # or they would use up the limit on joining
        coder_ids = np.array(list(round_.coders.order_by("id").values_list("id", flat=True)))[-len(coders) :]
        rows = pd.DataFrame({"clip_id": clip_ids, "coder_id": coder_ids[coder_numbers], "number": trial_numbers + 1})
        insert_frame(Trial, rows, round=round_, state=Trial.State.ANSWERED, holding=False)
        insert_frame(Judgement, rows, round=round_, label="fear", ratings={"genuineness": 4, "confidence": 7})
        round_.coverage.update(taken=judgements_a_clip)
    if connection.vendor == "postgresql":  # as autovacuum would have, over the weeks that such a history takes
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")
