import pytest

from annotation.names import ClipIndex, clip_key
from foundation.errors import InputError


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
