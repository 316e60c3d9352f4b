import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.models import SelfReport
from annotation.self_report import subject_views
from annotation.self_report.services import self_round_create
from annotation.services.rounds import round_open
from tests.coder_page import PATIENCE_MS, await_screen, begin, start
from tests.recordings import small_recording

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def await_pause(page, number):
    expect(page.locator("#count")).to_contain_text(f"Part {number} ", timeout=PATIENCE_MS)
    expect(page.locator("#note")).to_be_enabled(timeout=PATIENCE_MS)


def is_sound(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_from_the_preset_to_the_timeline(researcher, new_page, study):
    small_recording(study, "cards", seconds=2.4, subject="s1", screen_offset_s=-0.5)
    researcher.goto(f"/studies/{study.pk}/rounds/new/")
    researcher.get_by_role("link", name="Self-annotation by interval").click()
    expect(researcher.get_by_text("unreliable and discarded them")).to_be_visible()
    researcher.get_by_label("Interval, in seconds").fill("1")
    is_sound(researcher)
    researcher.get_by_role("button", name="Make the round").click()
    researcher.get_by_role("button", name="Open the round").click()
    link = researcher.get_by_label("Link for s1").input_value()

    page = new_page()
    begin(page, link)
    await_pause(page, 1)
    assert page.evaluate("face.paused && face.currentTime") == pytest.approx(1, abs=0.3)
    lead = "() => document.getElementById('screen').currentTime - face.currentTime"
    page.wait_for_function(f"() => Math.abs(({lead})() + 0.5) < 0.05")
    is_sound(page)
    page.keyboard.type("51")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_have_text("Still to answer: fear")
    page.keyboard.press("Backspace")
    page.keyboard.type("23111")
    page.locator("#note").fill("Lost <b>here</b>")
    page.route("**/sync", lambda route: route.abort())
    page.keyboard.press("Enter")
    expect(page.locator("#unsaved")).to_contain_text("1 answer not saved")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    await_screen(page, "connecting")
    assert not SelfReport.objects.exists()
    page.unroute("**/sync")
    start(page)
    await_pause(page, 2)
    page.close()

    phone = new_page(**PHONE)
    phone.goto(link)
    start(phone)
    for number in (2, 3):
        await_pause(phone, number)
        for option in phone.locator(f'.emotion [value="{number}"]').all():
            option.tap()
        if number == 3:
            is_sound(phone)
            phone.route("**/sync", lambda route: route.abort())
        phone.get_by_role("button", name="Next").tap()
    await_screen(phone, "connecting")
    phone.unroute("**/sync")
    await_screen(phone, "done")
    stored = [(r.ratings["anger"], r.ratings["disgust"], r.text) for r in SelfReport.objects.order_by("interval")]
    assert stored == [(5, 2, "Lost <b>here</b>"), (2, 2, ""), (3, 3, "")]

    researcher.reload()
    expect(researcher.get_by_text("3 of 3 rated")).to_be_visible()
    is_sound(researcher)
    researcher.get_by_role("link", name="cards").click()
    expect(researcher.get_by_role("row", name="0:00 to 0:01")).to_contain_text("Lost <b>here</b>")
    is_sound(researcher)

    researcher.get_by_role("link", name="The recording").click()
    expect(researcher.get_by_role("link", name="Self-annotation 1")).to_be_visible()

    phone.get_by_role("button", name="Withdraw").tap()
    phone.get_by_role("button", name="Erase my answers").tap()
    await_screen(phone, "withdrawn")
    assert not SelfReport.objects.exists()
    phone.goto(link)
    await_screen(phone, "refused")


def test_a_lapsed_address_is_renewed_and_each_recording_plays(new_page, study, monkeypatch):
    monkeypatch.setattr(subject_views, "VIDEO_PIECE_BYTES", 500)
    for name in ("cards", "maps"):
        small_recording(study, name, seconds=0.6, subject="s1")
    round_ = self_round_create(study, name="Own view", emotions=["fear"], low=0, high=10)
    round_open(round_)
    page = new_page()
    page.route("**/videos/*", lambda route: route.fulfill(status=404), times=1)
    begin(page, f"/code/{round_.code}/?invitation={round_.invitations.get().secret}")
    for number, keys in ((1, "10"), (2, "00")):
        await_pause(page, number)
        page.keyboard.type(keys)
        page.keyboard.press("Enter")
    await_screen(page, "done")
    assert dict(SelfReport.objects.values_list("recording__name", "ratings__fear")) == {"cards": 10, "maps": 0}
