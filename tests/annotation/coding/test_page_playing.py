"""Playing and timing, in a real browser."""

import pytest
from playwright.sync_api import expect

from annotation.models import Clip, Judgement, Trial
from tests.coder_page import await_form, await_screen, begin, judge, start

RATINGS = {"genuineness": 4, "confidence": 7}
# Refuses as an iPhone does: once `strict` is set, until play() is called inside a click on the play button.
REFUSING_BROWSER = """
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () {
  if (window.event?.target?.id === "play") window.strict = false;
  return window.strict ? Promise.reject(new DOMException("refused", "NotAllowedError")) : play.call(this);
};"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Brackets the first frame's onset, so that a busy machine widens the bracket and does not fail the test.
WITNESS = """
const request = HTMLVideoElement.prototype.requestVideoFrameCallback, REFRESH = 17;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
  return request.call(this, (now, frame) => {
    const before = performance.now();
    callback(now, frame);
    const after = performance.now();
    const onset = (refresh, moment) => Math.max(frame.expectedDisplayTime, moment, Math.min(refresh, moment + REFRESH));
    window.shownAt ??= after;
    requestAnimationFrame(() => requestAnimationFrame((refresh) => {
      window.onsets ??= [onset(refresh, before), onset(refresh, after)];
    }));
  });
};
new PerformanceObserver((list) => (window.presentedAt ??= list.getEntries()[0].renderTime)).observe({type: "element"});
addEventListener("keydown", (event) => (window.pressedAt ??= event.timeStamp), true);"""
# One stall of a given length, in place of any real ones.
STALLING = """ms => {
  addEventListener("waiting", (event) => event.isTrusted && event.stopPropagation(), true);
  addEventListener("ended", ({ target }) => {
    for (const [type, value] of [["waiting", 0], ["playing", ms]]) {
      target.dispatchEvent(Object.defineProperty(new Event(type), "timeStamp", { value }));
    }
  }, true);
}"""
LATE_FRAMES = """
const request = HTMLVideoElement.prototype.requestVideoFrameCallback;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
  const whenLate = (now, frame) => (this.currentTime > 0.15 ? callback(now, frame) : request.call(this, whenLate));
  return request.call(this, whenLate);
};"""
DROPPING = """dropped => {
  HTMLVideoElement.prototype.getVideoPlaybackQuality = () => ({ droppedVideoFrames: dropped, totalVideoFrames: 20 });
}"""


def await_phase(page, phase):
    expect(page.locator("#trial")).to_have_attribute("data-phase", phase, timeout=20_000)


@pytest.mark.parametrize("reload", [False, True])
def test_a_refused_start_shows_a_button_and_keeps_the_viewing(open_round, new_page, reload):
    page = new_page()
    page.add_init_script(REFUSING_BROWSER)
    begin(page, open_round(2, play_once=True).link)
    await_form(page)
    page.evaluate("window.strict = true")
    judge(page, "fear", **RATINGS)
    await_phase(page, "play")
    expect(page.locator("[name=label]").first).to_be_disabled()
    if reload:
        page.reload()
        start(page)
    else:
        page.keyboard.press("Enter")
    judge(page, "anger", **RATINGS)
    await_screen(page, "done")
    second = Judgement.objects.get(label="anger")
    assert second.decision_ms is not None
    assert "reloaded" not in second.timing_flags
    assert list(Trial.objects.values_list("viewings", "failures")) == [(1, 0), (1, 0)]


def test_playback_that_breaks_midway_takes_no_judgement(open_round, new_page):
    page = new_page()
    begin(page, open_round(1, quota=1, play_once=True).link)
    await_form(page)
    with page.expect_response("**/sync"):
        page.evaluate("document.querySelector('video[src]').src = URL.createObjectURL(new Blob(['broken']))")
    await_phase(page, "failed")
    assert not Judgement.objects.exists()
    assert Trial.objects.values_list("state", "failure").get() == ("unseen", "decode")
    page.keyboard.press("Enter")
    judge(page, "fear", **RATINGS)
    await_screen(page, "done")
    assert Judgement.objects.count() == 1


def test_a_clip_whose_file_is_missing_is_passed_over(open_round, new_page):
    round_, page = open_round(1), new_page()
    Clip.objects.update(silent_video="missing.mp4")
    begin(page, round_.link)
    for _ in range(2):
        page.get_by_role("button", name="Go on").click()
    await_screen(page, "full")
    assert Trial.objects.values_list("state", "failure", "viewings").get() == ("passed", "load", 0)


def test_look_ahead_is_bounded_and_nothing_starts_before_it_is_loaded(open_round, new_page):
    page, waiting = new_page(), []
    page.route("**/video", lambda route: waiting.append(route))
    begin(page, open_round(937).link)
    expect(page.get_by_text("Loading the clip")).to_be_visible()
    page.wait_for_timeout(200)
    assert (len(waiting), Trial.objects.exclude(state="unseen").count()) == (1, 0)
    for index in range(3):
        while len(waiting) == index:
            page.wait_for_timeout(20)
        waiting[index].continue_()
    await_phase(page, "ended")
    assert len(waiting) == 3
    assert sorted(Trial.objects.values_list("state", flat=True)) == ["unseen", "unseen", "viewed"]
    assert page.evaluate("[...document.querySelectorAll('video')].every((video) => video.readyState >= 2)")


def test_play_once_survives_a_second_tab_and_a_reload(open_round, new_page):
    link, page = open_round(2, play_once=True).link, new_page()
    begin(page, link)
    await_phase(page, "ended")
    expect(page.locator("#replay")).to_have_count(0)
    tab = page.context.new_page()
    tab.goto(link)
    start(tab)
    await_phase(tab, "spent")
    tab.close()
    page.reload()
    start(page)
    await_phase(page, "spent")
    judge(page, "fear", **RATINGS)
    await_phase(page, "ended")
    assert Judgement.objects.values_list("decision_ms", "timing_flags").get() == (None, "reloaded untimed")
    page.reload()
    start(page)
    page.get_by_role("button", name="I did not see it").click()
    await_screen(page, "done")
    assert Trial.objects.get(number=2).failure == "missed"


def test_a_reload_before_the_first_frame_keeps_the_viewing(open_round, new_page):
    page = new_page()
    begin(page, open_round(1, play_once=True, fixation_ms=1500).link)
    while not Trial.objects.filter(state="viewed").exists():
        page.wait_for_timeout(20)
    page.reload()
    start(page)
    await_phase(page, "ended")
    assert Trial.objects.get().viewings == 1


def test_an_answer_at_two_seconds_is_timed_right_though_its_request_is_retried(open_round, new_page):
    page = new_page()
    page.add_init_script(WITNESS)
    begin(page, open_round(1).link)
    await_form(page)
    page.wait_for_timeout(2000 - page.evaluate("performance.now() - shownAt"))
    page.keyboard.press("3")
    page.route("**/sync", lambda route: route.abort(), times=1)
    page.keyboard.press("r")
    await_phase(page, "playing")
    page.keyboard.type("47\n")
    await_screen(page, "done")
    judgement = Judgement.objects.get()
    longest, shortest = page.evaluate("onsets.map((onset) => pressedAt - Math.max(onset, presentedAt))")
    assert shortest - 0.5 <= judgement.decision_ms <= longest + 0.5
    assert judgement.clip_end_ms < judgement.first_choice_ms == judgement.decision_ms < judgement.submit_ms
    assert judgement.replays == 1


def test_a_hidden_tab_and_a_reload_are_flagged(open_round, new_page):
    page = new_page()
    begin(page, open_round(2).link)
    await_form(page)
    page.evaluate(SET_HIDDEN, True)
    page.wait_for_timeout(200)
    page.evaluate(SET_HIDDEN, False)
    judge(page, "fear", **RATINGS)
    await_phase(page, "ended")
    page.reload()
    start(page)
    judge(page, "anger", **RATINGS)
    await_screen(page, "done")
    hidden, reloaded = Judgement.objects.order_by("pk")
    assert "hidden" in hidden.timing_flags
    assert hidden.hidden_ms >= 200
    assert "reloaded" in reloaded.timing_flags


def test_answers_can_be_held_back_until_the_clip_ends(open_round, new_page):
    page = new_page()
    begin(page, open_round(1, early_answers=False).link)
    judge(page, "fear", **RATINGS)
    await_screen(page, "done")
    judgement = Judgement.objects.get()
    assert judgement.clip_end_ms < judgement.first_choice_ms
    assert judgement.clip_end_ms > 650 or "late_start" in judgement.timing_flags


@pytest.mark.parametrize(("dropped", "flagged"), [(4, False), (8, True)])
def test_dropped_frames_are_flagged_once_a_quarter_second_is_missing(open_round, new_page, dropped, flagged):
    page = new_page()
    page.add_init_script(f"({DROPPING})({dropped})")
    begin(page, open_round(1, early_answers=False).link)
    judge(page, "fear", **RATINGS)
    await_screen(page, "done")
    judgement = Judgement.objects.get()
    assert (judgement.dropped_frames, "dropped_frames" in judgement.timing_flags) == (dropped, flagged)


@pytest.mark.parametrize(("ms", "flagged"), [(20, False), (2000, True)])
def test_a_stall_is_flagged_only_if_it_lasts(open_round, new_page, ms, flagged):
    page = new_page()
    page.add_init_script(f"({STALLING})({ms})")
    begin(page, open_round(1, early_answers=False).link)
    judge(page, "fear", **RATINGS)
    await_screen(page, "done")
    judgement = Judgement.objects.get()
    assert (judgement.stalls, "stalled" in judgement.timing_flags) == (1, flagged)


def test_a_clip_whose_opening_was_not_shown_is_flagged(open_round, new_page):
    page = new_page()
    page.add_init_script(LATE_FRAMES)
    begin(page, open_round(1).link)
    judge(page, "fear", **RATINGS)
    await_screen(page, "done")
    assert "late_start" in Judgement.objects.get().timing_flags
