"""The 2009 paper's path in a real browser: recording, segments, experts, a finer split, a crowd, and the report."""

import pytest
from playwright.sync_api import expect
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.models import Clip, Judgement, Trial
from tests import coder_page
from tests.affectbench.test_end_to_end import drop, go
from tests.recordings import small_video

FRAME_RATE = 25
SEGMENTS = [(5, 14), (25, 34)]  # first and last frames
SPLITS = [10, 30]
# Made-up answers, by each clip's first frame.
EXPERTS = [{5: "happy", 25: "bored"}, {5: "happy", 25: "confused"}]
CROWD = [
    {5: "happy", 10: "happy", 25: "bored", 30: "confused"},
    {5: "happy", 10: "surprised", 25: "bored", 30: "confused"},
]


@pytest.fixture
def page(researcher, study, worker):
    researcher.on("dialog", lambda dialog: dialog.accept())
    researcher.goto(f"/studies/{study.pk}/")
    return researcher


def open_recording(page):
    go(page, "Recordings")
    page.get_by_role("link", name="sitting", exact=True).click()


def press_at(page, keys_by_frame):
    """In the editor, step to each frame and press its key."""
    expect(page.locator("#editor")).not_to_have_attribute("inert", "")
    for frame in range(max(keys_by_frame) + 1):
        if frame in keys_by_frame:
            expect(page.locator("#frame")).to_have_text(str(frame))
            page.keyboard.press(keys_by_frame[frame])
        page.keyboard.press("ArrowRight")
    expect(page.locator("#saved")).to_have_text("Saved")
    page.get_by_role("link", name="Done").click()


def cut(page, name, clips_after):
    page.get_by_label("Name of this cut").fill(name)
    page.locator("#cutting button.primary").click()
    expect(page.locator("#cutting")).to_contain_text(f"{clips_after} clips keep 40% of the recording")


def open_round(page, preset, cut_name):
    go(page, "Rounds")
    page.get_by_role("link", name="New round").click()
    page.get_by_role("link", name=preset, exact=True).click()
    page.get_by_label("Name", exact=True).first.fill(preset)
    page.get_by_label("Clips", exact=True).select_option("cut")
    page.get_by_label(f"{cut_name} (").check()
    page.get_by_role("button", name="Make the round").click()
    page.get_by_role("button", name="Open the round").click()


def code(coder, link, labels, **answers):
    def label(number):
        clip = Trial.objects.filter(number=number).order_by("coder").last().clip
        return labels[round(clip.begin_s * FRAME_RATE)]

    coder_page.begin(coder, link)
    for _ in labels:
        coder_page.judge(coder, label, **answers)
    coder_page.await_screen(coder, "done")
    coder.close()


def kappa(coders):
    return fleiss_kappa(aggregate_raters([[coder[frame] for coder in coders] for frame in coders[0]])[0])


def test_from_a_recording_through_two_rounds_to_the_report(page, new_page, tmp_path):
    go(page, "Recordings")
    page.get_by_label("Subject").fill("S01")
    page.get_by_label("Name", exact=True).fill("sitting")
    drop(page, small_video(tmp_path, seconds=2, frame_rate=FRAME_RATE).video, "[data-recording-upload]")
    page.get_by_role("link", name="sitting", exact=True).click()

    page.get_by_role("link", name="Mark segments").click()
    press_at(page, {frame: key for segment in SEGMENTS for frame, key in zip(segment, "io", strict=True)})
    page.get_by_role("button", name="Make final").click()
    open_recording(page)
    cut(page, "whole", 2)

    open_round(page, "Experts", "whole")
    page.get_by_role("link", name="Invit").click()
    page.get_by_label("Invite by name").fill("Expert 1\nExpert 2")
    page.get_by_role("button", name="Make the links").click()
    for number, labels in enumerate(EXPERTS, 1):
        code(new_page(), page.get_by_label(f"Link for Expert {number}").input_value(), labels)
    earlier_clips, earlier_judgements = (list(model.objects.order_by("id").values()) for model in (Clip, Judgement))
    assert len(earlier_judgements) == 4

    open_recording(page)
    page.get_by_role("link", name="Edit the final set").click()
    press_at(page, dict.fromkeys(SPLITS, "s"))
    cut(page, "finer", 6)
    parts = Clip.objects.filter(parent__isnull=False).order_by("begin_s")
    assert [(part.begin_s, part.duration_s, part.parent.begin_s, part.subject) for part in parts] == [
        (0.2, 0.2, 0.2, "S01"),
        (0.4, 0.2, 0.2, "S01"),
        (1.0, 0.2, 1.0, "S01"),
        (1.2, 0.2, 1.0, "S01"),
    ]

    open_round(page, "Crowd", "finer")
    for labels in CROWD:
        code(new_page(), page.get_by_label("Coding link").input_value(), labels, mixed=False, confidence=7)

    go(page, "Agreement")
    expect(page.locator("main")).to_contain_text("12 judgements")
    for round_name, coders in [("Experts", EXPERTS), ("Crowd", CROWD)]:
        page.goto(f"{page.url.partition('?')[0]}?round={round_name}")
        expect(page.locator(".tiles > div", has_text="Fleiss")).to_contain_text(f"{kappa(coders):.2f}")
    assert list(Clip.objects.order_by("id").values()[:2]) == earlier_clips
    assert list(Judgement.objects.filter(round__name="Experts").order_by("id").values()) == earlier_judgements
