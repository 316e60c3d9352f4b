import io

import numpy as np
import pandas as pd
import pytest
from django.core.files.storage import default_storage

from evaluation.frames import FramePacker, read_frames
from evaluation.vendors import UnclearScaleError, parts, score_outputs
from foundation.errors import InputError
from foundation.files import Source
from foundation.tables import delimited, reader, regular, table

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
    for module in (regular, table):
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


def facet(**columns):
    rows = simulated()
    evidence = {f"{name} Evidence": rows[label] for name, label in zip(("Anger", "Fear", "Joy"), LABELS, strict=True)}
    return pd.DataFrame({**{name: make(rows) for name, make in columns.items()}, **evidence})


def new_imotions():
    """Only the row where a stimulus starts names it."""
    return facet(
        Row=lambda rows: rows.index,
        Timestamp=lambda rows: rows.index * 40,
        SlideEvent=lambda rows: rows["frame"].map({70: "StartMedia", 60: "EndMedia"}),
        SourceStimuliName=lambda rows: rows["clip"].where(rows["frame"] == 70),
    )


def old_imotions(varying):
    constant = "Name" if varying == "StimulusName" else "StimulusName"
    rows = facet(**{varying: lambda rows: rows["clip"]}, Timestamp=lambda rows: rows.index // 2 * 40)
    return rows.assign(**{constant: "test"}, EventSource="FACET")


EXPORTS = {
    "iMotions, new": new_imotions,
    "iMotions, live": lambda: old_imotions("StimulusName"),
    "iMotions, imported": lambda: old_imotions("Name"),
    "fer": lambda: simulated().dropna()[LABELS].set_axis(["angry0", "fear0", "happy0"], axis=1),
    "LibreFace": lambda: pd.DataFrame(
        {"frame_idx": range(450), "frame_time_in_ms": np.arange(450) * 40, "facial_expression": LABELS * 150}
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("clips", [None, ["c0", "c3"]])
def test_exports_are_read_in_parts(score, name, clips):
    rows, split, whole = EXPORTS[name](), [], []
    if name == "iMotions, new":
        rows = "#Respondent Name,P1\n" + rows.to_csv(index=False)
    outputs = score(rows, in_parts=True, clips=clips, sink=split.append).outputs
    pd.testing.assert_frame_equal(outputs, score(rows, in_parts=False, clips=clips, sink=whole.append).outputs)
    assert all(frames.continued for frames in split)
    if whole[0].time is not None:
        np.testing.assert_allclose(np.concatenate([frames.time for frames in split]), whole[0].time)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pd.concat([simulated(), simulated()[:1]]), "“c0” is given twice, in rows 2 and 452"),
        (lambda: two_faces().sort_values("face_id", kind="stable"), "sort the table by clip and frame"),
        (lambda: simulated().astype(str).replace({"frame": {"89": "x"}}), "row 91, column “frame”"),
        (lambda: pd.concat([EXPORTS["fer"]()] * 2), "given twice"),
    ],
)
def test_a_very_long_table_is_refused_without_being_read_whole(score, monkeypatch, make, message):
    monkeypatch.setattr(parts, "ROWS_READ_AGAIN", 0)
    monkeypatch.setattr(parts, "MARGIN_ROWS", 10)
    with pytest.raises(InputError, match=message) as caught:
        score(make(), in_parts=True)
    assert caught.value.total == 1
