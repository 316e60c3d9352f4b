"""The answer form, by keyboard, mouse and touch, in a real browser."""

import gzip

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from annotation.models import Coder, Judgement
from annotation.scheme import CONFIDENCE, GENUINENESS, Scale, Scheme
from annotation.services.studies import study_update
from tests.coder_page import await_form, await_screen, begin, judge

LAPTOP = {"viewport": {"width": 1366, "height": 650}}  # what a browser leaves of 768
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
TWENTY_LABELS = ["שמחה", "غضب", "悲しみ", "<b>awe</b>", *(f"feeling {number}" for number in range(5, 21))]
SCROLLS = """side => [document.documentElement, ...document.querySelectorAll("main, .steps")]
  .some((box) => box[`scroll${side}`] > box[`client${side}`])"""


def use_scheme(study, labels, scales):
    study_update(study, name=study.name, description="", scheme=Scheme(labels, "other", scales))


def assert_accessible(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_the_whole_path_works_by_keyboard_alone_and_passes_axe(open_round, new_page):
    page = new_page(**LAPTOP)
    page.goto(open_round(2, other_text="required", ask_mixed=True, secondary_label=True, break_every=1).link)
    await_screen(page, "consent")
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    await_screen(page, "instructions")
    assert_accessible(page)
    page.keyboard.press("Enter")
    await_form(page)
    page.keyboard.type("7\n")
    expect(page.locator("#problem")).to_contain_text("in your own words")
    assert_accessible(page)
    page.keyboard.type("rather 50% awe\n2701\n")
    await_screen(page, "break")
    page.keyboard.press("Enter")
    await_form(page)
    assert page.locator("#answers :checked").count() == 0
    expect(page.locator("#other-text")).to_have_value("")
    page.keyboard.press("1")
    page.keyboard.press("Backspace")
    page.keyboard.type("41")
    for key in ("Tab", "ArrowRight", "ArrowRight", "Tab", "Space", "Enter"):
        page.keyboard.press(key)
    await_screen(page, "done")
    assert_accessible(page)
    stored = Judgement.objects.order_by("pk")
    assert list(stored.values_list("label", "other_text", "mixed", "ratings", "secondary_label")) == [
        ("other", "rather 50% awe", True, {"genuineness": 7, "confidence": 10}, "anger"),
        ("happiness", "", False, {"genuineness": 3, "confidence": 1}, ""),
    ]
    assert stored[1].first_choice_ms < stored[1].decision_ms


def test_keys_work_on_a_french_layout_and_ten_can_be_typed_in_full(open_round, new_page):
    page = new_page()
    begin(page, open_round(1, shuffle_labels=True).link)
    await_form(page)
    keyboard = page.context.new_cdp_session(page)
    for key, code in [("é", "Digit2"), ("(", "Digit5"), ("&", "Digit1"), ("à", "Digit0")]:
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
    page.keyboard.press("Enter")
    await_screen(page, "done")
    second_label = Coder.objects.get().label_order[1]
    assert Judgement.objects.values_list("label", "ratings").get() == (
        second_label,
        {"genuineness": 5, "confidence": 10},
    )


def test_twenty_labels_in_any_script_have_keys_and_fit_a_laptop(open_round, new_page, study):
    use_scheme(study, TWENTY_LABELS, [GENUINENESS, CONFIDENCE])
    page = new_page(**LAPTOP)
    begin(page, open_round(2).link)
    for keys in ("0255\n", "2055\n"):
        await_form(page)
        expect(page.get_by_text("<b>awe</b>")).to_be_visible()
        assert not page.evaluate(SCROLLS, "Height")
        page.keyboard.type(keys)
    await_screen(page, "done")
    assert list(Judgement.objects.order_by("pk").values_list("label", flat=True)) == ["غضب", "feeling 20"]


def test_signed_and_long_scales_take_keys(open_round, new_page, study):
    use_scheme(study, ["calm", "tense"], [Scale("valence", "Valence?", -3, 3), Scale("arousal", "Arousal?", 0, 100)])
    page = new_page()
    begin(page, open_round(1).link)
    await_form(page)
    page.keyboard.type("12105\n")
    expect(page.locator("#problem")).to_contain_text("Arousal?")
    page.keyboard.press("Backspace")
    page.keyboard.type("\n\n")
    await_screen(page, "done")
    assert Judgement.objects.get().ratings == {"valence": -2, "arousal": 10}


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_trial_fits_the_screen_and_needs_one_request(open_round, new_page, device):
    page, requests = new_page(**device), []
    begin(page, open_round(6).link)
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    assert not any(page.evaluate(SCROLLS, side) for side in ("Width", "Height"))
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#problem")).to_contain_text("What does the face express?")
    page.on("request", lambda request: request.method == "POST" and requests.append(request))
    judge(page, "fear", genuineness=1, confidence=10)
    assert await_form(page) == 2
    assert len(requests) == 1


def test_the_script_and_style_are_light():
    files = list((settings.ASSETS / "static" / "coding").iterdir())
    assert 0 < sum(len(gzip.compress(file.read_bytes())) for file in files) < 60_000
