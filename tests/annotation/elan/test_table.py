import pytest

from annotation.elan.choices import Choices
from annotation.elan.files import read_spans
from foundation.errors import InputError
from foundation.files import Source

EXPECTED = [(1.5, 3.0, "smile"), (62.25, 64.0, "frown")]
TWO_TIERS = "face\t\t1.5\t3.0\t1.5\tsmile\nhand\t\t2.0\t3.0\t1.0\twave\nface\t\t62.25\t64.0\t1.75\tfrown\n"


def read(text, **choices):
    found = read_spans(Source.from_bytes("s.csv", text.encode()), 100, Choices(**choices))
    return [(span.begin_s, span.end_s, span.label) for span in found.spans]


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("begin,end,label\n62.25,64,frown\n1.5,3,smile\n", {}),
        ("My cuts\n\nStart (s);Stop (s);Emotion\n1,5;3;smile\n;;\n62,250;64;frown\n", {}),
        ("onset_ms,offset_ms,label\n1500,3000,smile\n62250,64000,frown\n", {}),
        ("begin,end,label\n1500,3000,smile\n62250,64000,frown\n", {"unit": "milliseconds"}),
        ("start time,end time,label\n00:00:01.500,0:03,smile\n1:02.25,00:01:04,frown\n", {}),
        ("start;duration;label\n00:00:01,5;1,5;smile\n00:01:02,250;1,75;frown\n", {}),
        ("video,begin,end,label\ns.mp4,1.5,3,smile\nt.mp4,1,2,x\ns.mp4,62.25,64,frown\n", {"video": "S"}),
        ("1.5\t3\tsmile\n62.25\t64\tfrown\n", {}),
        ("smile,1.5,3\nfrown,62.25,64\n", {}),
        (TWO_TIERS, {"tier": "face"}),
        ("face\t7\t1500\t3000\t1500\tsmile\nface\t7\t62250\t64000\t1750\tfrown\n", {"unit": "milliseconds"}),
        (
            '"#file:///s.mp4 -- offset: 0, duration: 00:01:40.000 / 100.000 / 100000, ms per sample: 40.0"\n\n'
            "face\t\t00:00:01.500\t1.5\t00:00:03.000\t3.0\t00:00:01.500\t1.5\tsmile\n"
            "face\t\t00:01:02.250\t62.25\t00:01:04.000\t64.0\t00:00:01.750\t1.75\tfrown\n",
            {},
        ),
        (
            "Begin Time - msec\tEnd Time - msec\tface\thand\n"
            "1500\t3000\tsmile\t\n5\t9\t\twave\n62250\t64000\tfrown\t\n",
            {"tier": "face"},
        ),
    ],
)
def test_tables_as_people_save_them(text, choices):
    assert read(text, **choices) == EXPECTED


def test_a_first_row_without_a_label_is_not_taken_for_a_title():
    assert read("1.5\t3\n4\t5\tsmile\n") == [(1.5, 3, ""), (4, 5, "smile")]


def test_a_first_row_that_repeats_a_value_is_read_as_written():
    assert read("f\t\t1.5\t3.0\t1.5\tf\n") == [(1.5, 3, "f")]


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("begin,end\n1500,3000\n", {}, "row 2: .* past the end .* read as seconds"),
        ("begin,end,label\n1,2,\n5,4,smile\n", {}, "row 3: The segment .“smile”, 5 s to 4 s. is reversed"),
        ("begin,end\n1,1\n", {}, "row 2: .* is empty"),
        ("begin,end\n-1,1\n", {}, "row 2: .* begins before"),
        ("begin,end\n1,\n", {}, "row 2, column “end”: The time is missing"),
        ("begin,end\n1,soon\n", {}, "“soon” is not a number"),
        ("begin,end\n00:00:01:12,00:00:02:00\n", {}, "is not a time"),
        ("begin_ms;end_ms\n1.500;3.000\n", {}, "thousands separator"),
        ("begin_ms,end_ms\n1,2\n", {"unit": "seconds"}, "Its name says milliseconds"),
        ("begin,label\n1,a\n", {}, "no end column"),
        ("begin,end\n", {}, "no rows"),
        ("begin,end\n1,2\n", {"tier": "face"}, "has no tiers"),
        ("video,begin,end\na,1,2\nb,1,2\n", {}, "several recordings"),
        ("1,5,9\n2,12,14\n", {}, "not clear which columns"),
        (TWO_TIERS, {}, "Choose the tier: “face”, “hand”"),
        ('"#file:///s.mp4 -- offset: 1000, duration: 5"\n' + TWO_TIERS, {"tier": "face"}, "media offset"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(text, choices, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **choices)
