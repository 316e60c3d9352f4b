"""Small files that are read as one table say what they say one by one. The files are simulated."""

from random import Random
from unittest.mock import patch

import pandas as pd
import pytest

from benchmarks.outputs.files import LAYOUTS, clip_lines
from evaluation.vendors import Options, batches, score_outputs
from foundation.errors import InputError
from foundation.files import Source

CLIPS = [f"c{number}" for number in range(5)]
FER = 'angry0,box0,happy0,sad0\n0.1{n},"[1, 2, 30, 40]",0.5,0.3\n0.2,"[1, 2, 30, 41]",0.5,0.2{n}\n'
PYFEAT = (
    "input,frame,FaceRectX,FaceRectY,FaceRectWidth,FaceRectHeight,FaceScore,anger,fear\n"
    "c{n}.mp4,0,1,1,50,50,1,0.1{n},0.5\nc{n}.mp4,1,2,1,50,50,1,0.3,0.5\nc{n}.mp4,1,90,1,60,60,1,0.4,0.5\n"
)
MARKED = "frame,anger,fear,best,pitch\n0,0.2,0.8,fear,0.{n}\n1,0.6,0.4,anger,1.5\n"
OTHERS = {"fer": FER, "pyfeat": PYFEAT, "unread columns": MARKED}
KINDS = [*LAYOUTS, *OTHERS]


def corpus(kind):
    if kind in OTHERS:
        return [OTHERS[kind].format(n=number) for number in range(len(CLIPS))]
    texts = ("\n".join([LAYOUTS[kind].top, *clip_lines(seed, kind)[:12], ""]) for seed in range(len(CLIPS)))
    return [text.replace("{clip}", clip) for text, clip in zip(texts, CLIPS, strict=True)]


def outcome(texts, clips=None, scale=None, sink=None):
    sources = [Source.from_bytes(f"net/c{number}.csv", text.encode()) for number, text in enumerate(texts)]
    try:
        scored = score_outputs(sources, clips=clips, options=Options(scale=scale), sink=sink)
    except InputError as error:
        return pd.DataFrame(), str(error)
    return scored.outputs, scored.summary


def assert_as_one_by_one(texts, **more):
    together = outcome(texts, **more)
    with patch.object(batches, "FEWEST_FILES", 10**9):
        alone = outcome(texts, **more)
    assert together[1] == alone[1]
    pd.testing.assert_frame_equal(together[0], alone[0], rtol=1e-12)
    return alone[1]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_like_files_are_read_at_once(kind, line_end):
    texts, seen = [text.replace("\n", line_end) for text in corpus(kind)], []
    outcome(texts, sink=seen.append)
    assert [frames.clips.values for frames in seen] == [CLIPS]
    assert assert_as_one_by_one(texts, clips=[*CLIPS[1:], "absent"])["classifiers"][0]["files"] == len(CLIPS)


@pytest.mark.parametrize("kind", ["facereader", "imotions", "pyfeat"])
def test_a_clip_in_two_files_is_named(kind):
    assert "twice" in assert_as_one_by_one([*corpus(kind), corpus(kind)[0]])


def test_each_file_proves_its_own_scale():
    texts = [*corpus("unread columns"), MARKED.format(n=1).replace("0.2,0.8", "20,80").replace("0.6,0.4", "60,40")]
    assert assert_as_one_by_one(texts)["classifiers"][0]["scales"] == ["percent", "probability"]
    assert "as you chose" in assert_as_one_by_one(texts, scale="percent")["warnings"][0]


CELLS = [
    "",
    "0",
    "1",
    "0.5",
    "150",
    "x",
    "c1",
    "a.mp4",
    "nan",
    '"',
    '"a\nb"',
    "\n",
    "\n\n",
    ",",
    "\t",
    "0,5",
    "00:00.0",
]


def edited(text, random):
    """A cell, the rest of a column, or whole rows."""
    gap = "\t" if "\t" in text else ","
    rows = [row.split(gap) for row in text.splitlines()]
    line, column, cell = random.randrange(len(rows)), random.randrange(15), random.choice(CELLS)
    if random.random() < 0.2:
        rows = random.choice([rows + rows[line:], rows[: line + 1], [*rows[:line], *rows[:line:-1], rows[line]]])
    else:
        for row in rows[line:][: random.choice([None, 1])]:
            row[column % len(row)] = cell
    return "\n".join(map(gap.join, rows))


def compare_edited(kind, seed):
    random, texts = Random(seed), corpus(kind)
    for file in random.choices(range(len(texts)), k=random.randint(1, 2)):
        texts[file] = edited(texts[file], random)
    assert_as_one_by_one(texts, clips=random.choice([None, CLIPS]), scale=random.choice([None, "probability"]))


@pytest.mark.parametrize("kind", KINDS)
def test_edited_files_say_the_same(kind):
    for seed in range(12):
        compare_edited(kind, seed)


def test_a_pyfeat_file_without_frame_numbers_is_checked_among_others():
    texts = corpus("pyfeat")
    texts[2] = texts[2].replace("mp4,0,", "mp4,,").replace("mp4,1,", "mp4,,")
    assert "c2.csv, row 4" in assert_as_one_by_one(texts)


def test_one_file_does_not_prove_the_decimal_comma_of_another():
    top = "Name\tStimulusName\tFrameTime\tJoy Evidence\tAnger Evidence\n"
    texts = [f"{top}{clip}\ttest\t0\t0,5\t1\n{clip}\ttest\t40\t1,234\t1\n" for clip in CLIPS]
    texts[2] = texts[2].replace("0,5", "2")
    assert "thousands separator" in assert_as_one_by_one(texts)
