import pytest
from click.testing import CliRunner

from affectbench.cli import main
from annotation.tables.clips import read_clips
from foundation.files import Source
from tests.numbered_video import frame_numbers, numbered_video

EAF = """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">
<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="file:///s01.avi" MIME_TYPE="video/*" {}/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="400"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="1000"/></TIME_ORDER>
<TIER TIER_ID="faces"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>smile</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


@pytest.fixture
def cut(tmp_path):
    numbered_video(tmp_path / "s01.avi", "-c:v mpeg4 -q:v 2 -bf 2", frames=300)

    def run(text, *options, name="segments.csv"):
        (tmp_path / name).write_text(text)
        files = [tmp_path / "s01.avi", "--segments", tmp_path / name, "--out", tmp_path / "out"]
        return CliRunner().invoke(main, ["cut", *map(str, files), *options])

    return run


def clips_in(tmp_path):
    return sorted((tmp_path / "out").glob("*.mp4"))


def test_clips_sort_in_time_order_and_their_table_imports(cut, tmp_path):
    result = cut("begin,end,label\n10,12,=late\n2,3,early\n2.5,4,../overlapping\n2,3,again\n")
    assert result.exit_code == 0, result.output
    expected = [range(50, 75), range(50, 75), range(63, 100), range(250, 300)]
    assert [frame_numbers(clip) for clip in clips_in(tmp_path)] == [list(frames) for frames in expected]
    assert "Kept 4.0 s of 12.0 s (33%)" in result.stdout
    assert "Cutting 4 segments" in result.stderr
    table = read_clips(Source.from_path(tmp_path / "out/clips.csv"), labels=["anger"])
    assert table["clip"].tolist() == [clip.stem for clip in clips_in(tmp_path)]
    assert table["segment_label"].tolist() == ["early", "again", "../overlapping", "=late"]
    assert "emotion" not in table


@pytest.mark.parametrize(("origin", "first"), [("", 10), ('TIME_ORIGIN="1000"', 35)])
def test_a_media_offset_moves_the_cut(cut, tmp_path, origin, first):
    assert cut(EAF.format(origin), "--tier", "faces", name="s01.eaf").exit_code == 0
    assert [frame_numbers(clip) for clip in clips_in(tmp_path)] == [list(range(first, first + 15))]


@pytest.mark.parametrize(
    ("times", "fault"), [("3,2", "reversed"), ("2,2", "empty"), ("11,13", "past the end"), ("1.01,1.03", "no frame")]
)
def test_a_bad_segment_is_named_and_nothing_is_written(cut, tmp_path, times, fault):
    result = cut(f"begin,end,label\n0,1,good\n{times},bad\n")
    assert result.exit_code == 1
    assert all(words in result.stderr for words in ("row 3", "“bad”", fault))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["clips.csv", "s01_00000000-00001000.mp4"])
def test_no_file_is_overwritten(cut, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("mine")
    assert f"{name} exists already" in cut("begin,end\n0,1\n").stderr
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["mine"]
