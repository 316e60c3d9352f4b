from contextlib import suppress

import pandas as pd
from django.db import DataError, transaction

from annotation.models import Clip
from foundation import bulk


def test_rows_keep_their_order_and_share_constants_across_statements(study, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_ROWS", 5)
    monkeypatch.setattr(bulk, "STATEMENT_ROWS", 2)
    names, awkward = [f"{number}%s?" for number in range(7, 0, -1)], "100% 'é' %s \\ ?"
    frame = pd.DataFrame({"name": names, "duration_s": [0.1 + 0.2, None, *range(5)], "subject": ["007", *[None] * 6]})
    bulk.insert_frame(Clip, frame, study=study, condition=awkward, subject="none", columns={"note": awkward})
    clips = list(study.clips.order_by("id"))
    assert [clip.name for clip in clips] == names
    assert [clip.duration_s for clip in clips] == [0.1 + 0.2, None, 0, 1, 2, 3, 4]
    assert [clip.subject for clip in clips] == ["007", *["none"] * 6]
    assert {(clip.condition, clip.columns["note"], clip.width) for clip in clips} == {(awkward, awkward, None)}


def test_text_that_is_too_long_is_never_cut_short(study):
    with suppress(DataError), transaction.atomic():  # SQLite has no limit
        bulk.insert_frame(Clip, pd.DataFrame({"name": ["x" * 501]}), study=study)
    assert not study.clips.filter(name="x" * 500).exists()
