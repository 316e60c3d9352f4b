import pytest

from annotation.names import ClipIndex, clip_key
from annotation.tables import read_clips, read_judgements
from foundation.errors import InputError
from foundation.files import Source


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("C:\\clips\\S01.MP4", "s01"),
        ("out/s01.mp4.csv", "s01"),
        ("s01.take2", "s01.take2"),
        ("s01.take2.avi", "s01.take2"),
        (" Zoe\u0308.mov ", "zoë"),
        ("00123", "00123"),
        ("mp4", "mp4"),
    ],
)
def test_key(name, key):
    assert clip_key(name) == key


def test_the_closest_spelling_wins_and_an_unknown_name_is_none():
    index = ClipIndex(["a.mp4", "a.avi", "B", "b", "c"])
    names = ["a.avi", "x/a.mp4", "B.csv", "b", "x/C.flv", "d"]
    assert [index.match(name) for name in names] == ["a.avi", "a.mp4", "B", "b", "c", None]


def test_two_candidates_are_both_named():
    with pytest.raises(InputError, match="“posed/s1” or “spontaneous/s1”"):
        ClipIndex(["posed/s1", "spontaneous/s1"]).match("s1")


def test_folders_tell_namesakes_apart():
    index = ClipIndex(["posed/s1", "spontaneous/s1"])
    assert index.match("all.zip/Spontaneous/S1.mp4") == "spontaneous/s1"


def test_namesakes_in_two_folders_are_never_merged():
    clips = read_clips(Source.from_bytes("c.csv", b"clip\nposed/s1\nspontaneous/s1"))["clip"].tolist()
    judgements = Source.from_bytes("j.csv", b"clip,coder,label\nposed/s1.mp4,a,joy\nspontaneous/s1.mp4,b,joy")
    assert read_judgements(judgements, clips=clips)["clip"].tolist() == ["posed/s1", "spontaneous/s1"]
    with pytest.raises(InputError, match="one clip or two"):
        read_judgements(judgements)
