import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.vendors import parts, score_outputs
from evaluation.vendors.recordings import Cut, Whole
from foundation.errors import InputError
from foundation.files import Source

LABELS = ["anger", "fear", "happiness"]
STARTS = np.arange(90) * 1001 / 30000
CUTS = [Cut("a", STARTS[10], STARTS[20]), Cut("b", STARTS[20], STARTS[50]), Cut("b1", STARTS[20], STARTS[23])]


def frames(seed=1, count=90, **columns):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.dirichlet(np.ones(3), count), columns=LABELS)
    table[random.random(count) < 0.1] = np.nan
    return table.assign(**columns)


def score(table, cuts=CUTS, name="Alpha/s01.csv", starts=STARTS, others=()):
    whole = Whole("S01", starts[-1] + 1 / 30, cuts, lambda: starts)
    source = Source.from_bytes(name, table.to_csv(index=False).encode())
    return score_outputs([source], LABELS, [*others, *(cut.clip for cut in cuts)], recordings=[whole])


def as_clips(table, ranges):
    clips = pd.concat(table.iloc[slice(*own)].assign(clip=clip, frame=range(*own)) for clip, own in ranges.items())
    return score_outputs([clips[["clip", "frame", *LABELS]].assign(classifier="Alpha")], LABELS).outputs


@given(st.integers(0, 99), st.lists(st.tuples(st.integers(0, 250), st.integers(40, 150)), min_size=1, max_size=4))
def test_pooled_figures_are_those_of_plain_pandas(seed, spans):
    cuts = [Cut(f"c{at}", begin / 100, (begin + length) / 100) for at, (begin, length) in enumerate(spans)]
    table = frames(seed, time_s=STARTS).sample(frac=1, random_state=seed)
    outputs = score(table, cuts).outputs.set_index(["clip", "pooling"])
    for clip, begin, end in cuts:
        own = table[table["time_s"].between(begin, end, inclusive="left")]
        seen = own[LABELS].dropna()
        votes = seen.idxmax(axis=1).value_counts().reindex(LABELS, fill_value=0)
        for pooling, totals in {"mean": seen.mean(), "peak": seen.max(), "vote": votes}.items():
            row = outputs.loc[clip, pooling]
            assert (row["frames"], row["frames_with_face"]) == (len(own), len(seen))
            assert row[[f"share:{label}" for label in LABELS]].tolist() == pytest.approx(list(totals / totals.sum()))


@pytest.mark.parametrize(
    "columns",
    [
        {"time_s": STARTS},
        {"time_ms": np.floor(STARTS * 1000)},
        {"time_s": STARTS.round(3)},
        {"frame": np.arange(90)},
        {"frame": np.arange(90), "time_s": STARTS // 1},
        {"frame": np.arange(1, 91), "time": 5 * STARTS},
        {"time_s": STARTS, "video": "C:\\videos\\s01.avi"},
        {"time_s": STARTS, "recording": "s01"},
    ],
    ids=lambda columns: "+".join(columns),
)
def test_every_way_to_say_when_gives_the_frames_of_the_video(columns):
    name = "Alpha.csv" if columns.keys() & {"video", "recording"} else "Alpha/s01.csv"
    expected = as_clips(frames(), {"a": (10, 20), "b": (20, 50), "b1": (20, 23)})
    pd.testing.assert_frame_equal(score(frames(**columns), name=name).outputs, expected)


def test_py_feat_is_cut_by_its_frame_numbers_since_its_times_are_whole_seconds():
    others = dict.fromkeys(["disgust", "sadness", "surprise", "neutral", "FaceRectX"], 0.0) | {"FaceScore": 1}
    table = frames(frame=range(90), approx_time=[f"00:0{int(time)}" for time in STARTS], **others).dropna()
    counts = score(table).outputs.groupby("clip")["frames"].first()
    assert counts["a"] == table["frame"].between(10, 19).sum()


def test_a_long_table_read_in_parts_gives_the_same(monkeypatch):
    starts = np.arange(6000) / 30
    table, cuts = frames(count=6000, frame=range(6000)), [Cut("a", 10, 150)]
    whole = score(table, cuts, starts=starts).outputs
    monkeypatch.setattr(parts, "CELLS_READ_WHOLE", 10)
    monkeypatch.setattr(parts, "CELLS_PER_PART", 10)
    pd.testing.assert_frame_equal(score(table, cuts, starts=starts).outputs, whole)
    assert set(whole["frames"]) == {4200}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (frames(), "no frame times in a known unit"),
        (frames(timestamp=STARTS), "no frame times in a known unit"),
        (frames(time_s=STARTS // 1), "too coarse"),
        (frames(count=30, frame=range(30)), "0 to 29 do not clearly fit its 90 frames"),
        (frames(count=89, frame=range(1, 90)), "1 to 89 do not clearly fit"),
        (frames(time_s=STARTS * 1000), "row 91: .* Check the unit"),
        (frames(time_s=np.where(STARTS > 0, STARTS, np.nan)).fillna({"anger": 0, "fear": 0, "happiness": 1}), "row 2"),
        (pd.DataFrame({"clip": ["s01"], "label": ["fear"]}), "one answer for the whole recording"),
        (frames(time_s=STARTS, clip=["s01"] * 45 + ["S01.mp4"] * 45), "twice"),
    ],
)
def test_what_cannot_be_placed_in_time_is_refused_with_the_cause(table, cause):
    with pytest.raises(InputError, match=cause):
        score(table)


def test_clips_and_recordings_share_a_table_and_a_clip_without_frames_is_missing():
    table = frames(count=22, time_s=STARTS[:22], clip=["s01"] * 20 + ["own"] * 2)
    summary = score(table, name="Alpha.csv", others=["own"]).summary["classifiers"][0]
    assert (summary["recordings"], summary["clips_matched"], summary["missing"]) == (["S01"], 2, ["b", "b1"])
