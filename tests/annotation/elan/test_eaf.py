from datetime import UTC, datetime

import numpy as np
import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.elan.choices import ChoiceNeededError, Choices
from annotation.elan.eaf import Document
from annotation.elan.files import MAX_BYTES, read_spans
from annotation.elan.writing import write_eaf
from annotation.segments.spans import Span
from annotation.video import frames_in
from foundation.errors import InputError
from foundation.files import Source


def aligned(name, first, second, value="smile"):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{second}">'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
    )


def reference(name, parent, value="", previous=""):
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}" '
        f'PREVIOUS_ANNOTATION="{previous}"><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>'
    )


def eaf(media=(), units="milliseconds", face=None, **tiers):
    linked = "".join(f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/{name}" TIME_ORIGIN="{ms}"/>' for name, ms in media)
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{time}" TIME_VALUE="{time}"/>' for time in (30, 60, 99000))
    tiers = {"face": aligned("a1", "t30", "t60") if face is None else face} | tiers
    return (
        f'<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="{units}">{linked}</HEADER>'
        f'<TIME_ORDER>{slots}<TIME_SLOT TIME_SLOT_ID="loose"/></TIME_ORDER>'
        + "".join(f'<TIER TIER_ID="{name}">{inside}</TIER>' for name, inside in tiers.items())
        + "</ANNOTATION_DOCUMENT>"
    )


def read(text, **choices):
    return read_spans(Source.from_bytes("s.eaf", text.encode()), 10, Choices(**choices))


def pympi_times(document, name):
    """Its own way up fails on a reference to a reference."""
    with_slots, references = document.tiers[document.annotations[name]][:2]
    if name in references:
        return pympi_times(document, references[name][0])
    return [document.timeslots[slot] for slot in with_slots[name][:2]]


def plain(found):
    return [(span.begin_s, span.end_s, span.label) for span in found.spans]


@pytest.mark.parametrize(
    ("name", "with_slots", "references", "unaligned"),
    [("poio_gesture_v23", 183, 132, 1), ("speach_fable_v30", 47, 50, 0), ("lameta_video_v27", 3, 3, 0)],
)
def test_real_files_give_the_stated_counts_and_pympis_times(shared_data, name, with_slots, references, unaligned):
    path = shared_data / "elan" / f"{name}.eaf"
    tiers = Document(path.read_bytes(), name).tiers
    kinds = [annotation.slots is None for own in tiers.values() for annotation in own]
    assert (kinds.count(False), kinds.count(True)) == (with_slots, references)
    other = pympi.Elan.Eaf(str(path), suppress_version_warning=True)
    assert list(other.timeslots.values()).count(None) == unaligned
    for tier in filter(tiers.get, tiers):
        found = read_spans(Source.from_path(path), None, Choices(tier=tier))
        theirs = [pympi_times(other, name) for kind in other.tiers[tier][:2] for name in kind]
        timed = sorted((begin / 1000, end / 1000) for begin, end in theirs if None not in (begin, end))
        assert [each[:2] for each in plain(found)] == timed
        assert (f"({len(theirs) - len(timed)})" in "".join(found.warnings)) == (len(timed) < len(theirs))


@pytest.mark.parametrize(
    ("units", "times"), [("milliseconds", (1.03, 1.06)), ("PAL-frames", (2.2, 3.4)), ("NTSC-frames", (2.001, 3.002))]
)
def test_units_and_the_media_offset_are_honoured(units, times):
    found = read(eaf([("s.mp4", 1000), ("s.wav", 1000)], units))
    assert plain(found) == [(*times, "smile")]
    assert "offset of 1 s" in found.warnings[0]


def test_differing_offsets_are_settled_by_the_videos_name_or_the_user():
    text = eaf([("face%201.avi", 1000), ("face%201.wav", 0), ("screen.mp4", 2000)])
    with pytest.raises(ChoiceNeededError, match=r"screen.mp4 \(offset 2 s\)"):
        read(text, video="other")
    assert read(text, video="Face 1").spans[0].begin_s == 1.03
    assert read(text, video="Face 1", media="screen.mp4").spans[0].begin_s == 2.03


def test_of_several_tiers_none_is_guessed():
    assert read(eaf(empty="")).tier == "face"
    for wanted in (None, "absent", "empty"):
        with pytest.raises(ChoiceNeededError, match="Choose the tier: “face”, “words”"):
            read(eaf(words=reference("r", "a1"), empty=""), tier=wanted)


def test_references_are_followed_and_subdivisions_joined_in_order():
    words = reference("w2", "r", "two", "w1") + reference("w1", "r", "one")
    assert plain(read(eaf(middle=reference("r", "a1"), words=words), tier="Words")) == [(0.03, 0.06, "one two")]


def test_unaligned_annotations_are_reported():
    found = read(eaf(face=aligned("a1", "t30", "t60") + aligned("a2", "t60", "loose", "frown")))
    assert (len(found.spans), found.warnings) == (1, ["Left out, as not aligned to a time (1): “a2: frown”."])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (eaf(face=aligned("a1", "t60", "t30")), "“a1” of the tier “face” .* is reversed"),
        (eaf(face=aligned("a1", "t30", "t30")), "“a1” .* is empty"),
        (eaf(face=aligned("a1", "t30", "t99000")), "“a1” .* past the end"),
        (eaf(face=aligned("a1", "t30", "gone")), "time slot that is missing"),
        (eaf(face=aligned("a1", "t30", "loose")), "No annotation .* is aligned"),
        (eaf(face=reference("r", "s") + reference("s", "r")), "cycle"),
        (eaf(face=reference("r", "gone")), "“gone”, which is missing"),
        (eaf(units="beats"), "time units “beats”"),
        (eaf([("s.mp4", "soon")]), "no whole number"),
        (eaf()[:-9], "not well-formed XML: .*line 1"),
        ('<?xml version="1.0" encoding="unheard"?><a/>', "not well-formed"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + eaf(), "entities"),
        ("<html/>", "no ELAN document"),
        (" " * (MAX_BYTES + 1), "larger than"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_are_refused_by_name(text, cause):
    with pytest.raises(InputError, match=f"^s.eaf: .*{cause}"):
        read(text)


@given(
    st.sampled_from([25, 30000 / 1001, 240]),
    st.lists(st.tuples(st.integers(0, 100), st.integers(1, 50), st.floats(0, 0.002)), min_size=1, max_size=8),
)
def test_an_export_imports_back_with_the_same_frames_and_no_tier_overlaps(rate, parts):
    times = np.arange(200) / rate
    spans = [
        Span(times[first] + shift, times[first + length], str(at)) for at, (first, length, shift) in enumerate(parts)
    ]
    data = write_eaf([("cut", spans)], times, video="s.mp4", author="", date=datetime.now(UTC))
    back = {}
    for tier in Document(data, "s.eaf").tiers:
        own = read(data.decode(), tier=tier).spans
        assert all(own[at].end_s <= own[at + 1].begin_s for at in range(len(own) - 1))
        back |= {span.label: frames_in(times, span.begin_s, span.end_s) for span in own}
    assert back == {span.label: frames_in(times, span.begin_s, span.end_s) for span in spans}
