import io

import numpy as np
import pandas as pd
import pytest
from django.core.files.storage import default_storage

from evaluation.frames import FramePacker, read_frames
from evaluation.vendors import UnclearScaleError, parts, score_outputs
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import delimited, reader, table

LABELS = ["anger", "fear", "happiness"]


def simulated(clips=5, frames=90):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.dirichlet([1, 2, 3], clips * frames).round(5), columns=LABELS)
    rows[random.random(len(rows)) < 0.1] = np.nan
    clip, frame = np.divmod(rows.index, frames)
    return rows.assign(clip=[f"c{number}" for number in clip], frame=frame, time_s=frame / 25)


def two_faces():
    rows = simulated(frames=270)
    return rows.assign(frame=rows["frame"] // 3, face_id=rows["frame"] % 3, face_size=rows.index * 7 % 11)


def long_layout():
    rows = simulated().dropna().melt(["clip", "frame", "time_s"], var_name="label", value_name="score")
    return rows.sort_values(["clip", "frame"])


@pytest.fixture
def score(monkeypatch):
    for module in (delimited, reader):
        monkeypatch.setattr(module, "BLOCK_BYTES", 4096)
    for module in (delimited, table):
        monkeypatch.setattr(module, "CELLS_PER_BLOCK", 150)
    monkeypatch.setattr(parts, "CELLS_PER_PART", 400)
    monkeypatch.setattr(parts, "MARGIN_ROWS", 6)

    def score(rows, *, in_parts, **more):
        monkeypatch.setattr(parts, "CELLS_READ_WHOLE", 0 if in_parts else 10**9)
        text = rows if isinstance(rows, str) else rows.to_csv(index=False)
        return score_outputs([Source.from_bytes("c0.csv", text.encode())], LABELS, **more)

    return score


TABLES = {
    "in order": (simulated, True),
    "shuffled": (lambda: simulated().sample(frac=1, random_state=0), True),
    "one clip": (lambda: simulated(1, 450).drop(columns="clip"), True),
    "no frame column": (lambda: simulated().drop(columns=["frame", "time_s"]), True),
    "two classifiers": (lambda: pd.concat([simulated().assign(classifier=name) for name in "ab"]), True),
    "several faces": (two_faces, True),
    "labels": (lambda: simulated().drop(columns=LABELS).assign(label=(LABELS + ["fear"] * 2) * 90), True),
    "a late repeated header": (lambda: simulated().to_csv(index=False) + simulated(7)[450:].to_csv(index=False), True),
    "faces far apart": (lambda: two_faces().sort_values("face_id", kind="stable"), False),
    "long": (long_layout, None),
    "answers": (lambda: simulated(450, 1).drop(columns=["frame", "time_s"]), False),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("clips", [None, ["c0", "c3", "absent"]])
def test_parts_say_what_the_whole_says(score, name, clips):
    make, is_split = TABLES[name]
    seen = []
    split = score(make(), in_parts=True, clips=clips, sink=seen.append)
    whole = score(make(), in_parts=False, clips=clips)
    pd.testing.assert_frame_equal(split.outputs, whole.outputs, rtol=1e-12)
    assert split.summary == whole.summary
    assert is_split in (None, any(frames.continued for frames in seen))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: pd.concat([rows, rows[:1]]), "given twice, in rows 2 and 452"),
        (lambda rows: rows.replace({"clip": {"c4": "C0.mp4"}}), "gives the clip “c0” twice"),
        (lambda rows: rows.astype(str).replace({"frame": {"89": "x"}}), "row 451, column “frame”"),
        (lambda rows: rows.assign(fear=rows["fear"].where(rows.index < 200)), "score for fear is missing"),
    ],
)
def test_faults_across_parts_are_named(score, spoil, message):
    with pytest.raises(InputError, match=message):
        score(spoil(simulated()), in_parts=True)


def test_parts_may_not_differ_in_scale(score):
    rows = simulated()
    rows.loc[300:, LABELS] *= 100
    with pytest.raises(InputError):
        score(rows, in_parts=True)
    with pytest.raises(UnclearScaleError):
        score(simulated().assign(fear=lambda rows: rows["fear"] + 5), in_parts=True)


def test_a_long_recording_comes_back_from_storage_with_its_times(score):
    rows, packer, shares = simulated(1, 450), FramePacker(io.BytesIO()), []
    score(rows, in_parts=True, sink=packer.add, progress=lambda done, total: shares.append(done / total))
    [offset] = packer.offsets.values()
    names, frames = read_frames(default_storage.save("frames", packer.file), offset)
    np.testing.assert_allclose(frames["time"], rows["time_s"], rtol=1e-12)
    np.testing.assert_allclose(frames["scores"], rows[names], rtol=1e-6)
    assert len(shares) > 3
    assert shares == sorted(shares)
