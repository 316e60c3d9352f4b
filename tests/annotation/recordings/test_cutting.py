import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from annotation.models import Upload
from annotation.recordings.cutting import clip_split, cutting_summary, orders_cut, recording_cut
from annotation.recordings.services import recording_store
from annotation.rounds.selection import selected
from annotation.segments.cuts import kept_s
from annotation.segments.services import final_save
from annotation.segments.spans import Span
from annotation.video import convert
from foundation.errors import InputError
from foundation.jobs import run_pending
from foundation.storage import local_path
from tests.numbered_video import frame_numbers, numbered_video
from tests.small_study import import_table


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numbered")
    numbered_video(folder / "a.avi", "-c:v mpeg4 -q:v 2 -bf 2", frames=250)
    return convert(folder / "a.avi", folder, name="a.avi")


@pytest.fixture
def recording(study, converted):
    return recording_store(study, converted, name="s01", subject="S01", task="quiz")


def finalise(recording, *spans):
    final = recording.layers.first()
    final_save(recording, final.version if final else 0, [Span(*span) for span in spans])


def cut_into(recording, *spans, **options):
    finalise(recording, *spans)
    recording_cut(recording, **options)
    run_pending()
    return list(recording.clips.order_by("id"))


def frames_of(clip):
    with local_path(clip.video) as path:
        return frame_numbers(path)


def test_clips_hold_their_frames_and_remember_where_they_came_from(recording, study, web):
    first, second = cut_into(recording, (1, 2, "anger"), (1.5, 4))
    assert (frames_of(first), frames_of(second)) == (list(range(25, 50)), list(range(38, 100)))
    assert (first.emotion, first.duration_s, second.parent) == ("", 1, None)
    row = pd.read_csv(io.BytesIO(web.get(f"/studies/{study.pk}/clips.csv").getvalue())).iloc[0]
    columns = ["clip", "recording", "subject", "task", "begin_s", "end_s", "segment_label", "cut"]
    assert row[columns].tolist() == ["s01_00001000-00002000", "s01", "S01", "quiz", 1, 2, "anger", 1]
    assert cutting_summary(recording).kept_share == pytest.approx(0.3)


def test_labels_become_intended_only_when_asked_and_known(recording):
    clips = cut_into(recording, (1, 2, "Anger"), (2, 3, "yawn"), intended_labels=True)
    assert [clip.emotion for clip in clips] == ["anger", ""]


def test_cutting_again_adds_parts_and_leaves_judged_clips_alone(recording, study):
    whole, other = cut_into(recording, (1, 3), (5, 6))
    import_table(study, Upload.Kind.JUDGEMENTS, f"clip,coder,label\n{whole.name},p,anger\n")
    before = list(recording.clips.order_by("id").values())
    _, _, *parts = cut_into(recording, (1, 2), (2, 3), (4.99, 6))  # the last has the frames that it had
    assert list(recording.clips.order_by("id").values())[:2] == before
    assert whole.judgements.count() == 1
    assert [part.parent for part in parts] == [whole, whole]
    assert set(selected(study.clips.all(), [{"column": "cut", "values": ["2"]}])) == set(parts)
    with pytest.raises(InputError, match="nothing new"):
        recording_cut(recording)
    assert not other.parts.exists()


def test_a_new_round_takes_the_parts_and_the_clips_that_were_not_split(recording, study, researcher):
    cut_into(recording, (1, 3), (5, 6))
    _, unsplit, *parts = cut_into(recording, (1, 2), (2, 3), (5, 6))
    researcher.goto(f"/studies/{study.pk}/rounds/new/")
    expect(researcher.locator("#id_column :checked")).to_contain_text("The finest")
    researcher.get_by_role("button", name="Make the round").click()
    researcher.get_by_role("button", name="Open the round").click()
    expect(researcher.get_by_label("Coding link")).to_be_visible()
    expect(researcher.get_by_text("Those that were not split, parts included")).to_be_visible()
    assert {row.clip for row in study.rounds.get().coverage.all()} == {unsplit, *parts}


def test_a_job_that_crashed_carries_on_without_repeats(recording):
    finalise(recording, (0, 1), (1, 2), (2, 3))
    job = recording_cut(recording)
    recording_cut(recording)  # a second click

    def crash(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        orders_cut(recording, job.arguments["orders"], "1", crash)
    [survivor] = recording.clips.all()
    run_pending()
    assert [(clip.begin_s, clip.columns["cut"]) for clip in recording.clips.order_by("id")] == [
        (begin_s, "1") for begin_s in range(3)
    ]
    assert recording.clips.get(begin_s=0).video == survivor.video


def test_a_segment_without_a_frame_is_refused_by_name(recording):
    finalise(recording, (0, 1), (1.01, 1.03, "blink"))
    with pytest.raises(InputError, match=r"Segment 2 .*blink.* holds no frame"):
        recording_cut(recording)


def test_the_api_cuts_and_splits_from_the_clips_first_frame(recording, study, api):
    finalise(recording, (0.97, 3))
    address = f"/api/studies/{study.pk}/recordings/{recording.pk}/cut/"
    assert api.post(address).status_code == 202
    run_pending()
    whole = recording.clips.get()
    split = f"/api/studies/{study.pk}/clips/{whole.pk}/split/"
    for bad in ([], [0], [2], [0.41, 0.42]):
        assert api.post(split, {"times_s": bad}, format="json").status_code == 400
    assert api.post(split, {"times_s": [1.2, 0.4], "name": "fine"}, format="json").status_code == 202
    run_pending()
    parts = [frames_of(part) for part in whole.parts.order_by("name")]
    assert parts == [list(range(25, 35)), list(range(35, 55)), list(range(55, 75))]
    assert [(cut["name"], cut["clips"]) for cut in api.get(address).json()["cuts"]] == [("1", 1), ("fine", 3)]


def test_a_clip_without_a_recording_cannot_be_split(study):
    with pytest.raises(InputError, match="no recording"):
        clip_split(study.clips.create(name="uploaded"), [1])


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 10))))
def test_time_kept_counts_overlaps_once(spans):
    covered = {second for begin, length in spans for second in range(begin, min(begin + length, 35))}
    assert kept_s([(begin, begin + length) for begin, length in spans], 35) == len(covered)


def test_a_researcher_cuts_and_splits_in_the_browser(researcher, recording, study, worker):
    finalise(recording, (1, 3), (2, 5))
    researcher.goto(f"/studies/{study.pk}/recordings/{recording.pk}/")
    researcher.get_by_label("Name of this cut").fill("coarse")
    researcher.get_by_role("button", name="Cut 2 segments").click()
    expect(researcher.locator("#cutting")).to_contain_text("2 clips keep 40%", timeout=30_000)
    researcher.goto(f"/studies/{study.pk}/clips/{recording.clips.get(begin_s=1).pk}/")
    for typed, answer in [("0,5", "could be one time or two"), ("0.5, 1.5 s", "Split into")]:
        researcher.get_by_label("Split at").fill(typed)
        researcher.get_by_role("button", name="Split clip").click()
        expect(researcher.get_by_text(answer)).to_be_visible(timeout=30_000)
    assert recording.clips.exclude(parent=None).count() == 3
