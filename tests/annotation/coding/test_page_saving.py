"""Saving, waiting and coming back, in a real browser."""

from playwright.sync_api import expect

from annotation.coding.places import coder_exclude
from annotation.models import Coder, Judgement
from tests.coder_client import CoderClient, event
from tests.coder_page import await_form, await_screen, begin, judge, start

RATINGS = {"genuineness": 4, "confidence": 7}
# What Chrome does when cookies are blocked.
NO_SITE_DATA = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("denied", "SecurityError"); },
});"""


def test_ten_seconds_offline_lose_nothing_and_play_nothing(open_round, new_page):
    page = new_page()
    page.clock.install()
    begin(page, open_round(2).link)
    await_form(page)
    page.context.set_offline(True)
    judge(page, "fear", **RATINGS)
    for _ in range(10):
        page.clock.fast_forward(1000)
    expect(page.locator("#unsaved")).to_contain_text("1 answer not saved yet")
    expect(page.locator("video.shown")).to_have_count(0)
    page.context.set_offline(False)
    await_form(page)
    expect(page.locator("#unsaved")).to_be_empty()
    assert Judgement.objects.count() == 1


def test_a_lost_reply_stores_the_answer_once(open_round, new_page):
    page = new_page()
    begin(page, open_round(1).link)
    await_form(page)
    page.route("**/sync", lambda route: (route.fetch(), route.abort()), times=2)
    judge(page, "fear", **RATINGS)
    await_screen(page, "done")
    assert Judgement.objects.count() == Coder.objects.get().answered == 1


def test_there_is_no_completion_until_the_last_answer_is_committed(open_round, new_page):
    page, held = new_page(), []
    begin(page, open_round(1).link)
    await_form(page)
    page.route("**/sync", lambda route: held.append(route), times=1)
    judge(page, "fear", **RATINGS)
    expect(page.locator("#unsaved")).to_contain_text("not saved yet")
    expect(page.locator("#done")).to_be_hidden()
    held[0].continue_()
    await_screen(page, "done")
    assert Judgement.objects.count() == 1


def test_an_unsent_answer_outlives_its_tab_and_the_coder_resumes(open_round, new_page):
    link, page = open_round(2).link, new_page()
    begin(page, link)
    await_form(page)
    page.route("**/sync", lambda route: route.abort())
    judge(page, "fear", **RATINGS)
    expect(page.locator("#unsaved")).to_contain_text("not saved yet")
    page.close()
    page = page.context.new_page()
    page.goto(link)
    start(page)
    expect(page.locator("#count")).to_have_text("Clip 2 of 2")
    judge(page, "anger", **RATINGS)
    await_screen(page, "done")
    assert list(Coder.objects.get().judgements.order_by("pk").values_list("label", flat=True)) == ["fear", "anger"]


def test_a_cross_site_link_works_with_site_data_blocked(open_round, new_page, live_server):
    link, page = live_server.url + open_round(2).link, new_page()
    page.add_init_script(NO_SITE_DATA)
    page.on("dialog", lambda dialog: dialog.accept())
    elsewhere = live_server.url.replace("localhost", "127.0.0.1") + "/recruiting"
    page.route(elsewhere, lambda route: route.fulfill(content_type="text/html", body=f'<a href="{link}">Study</a>'))
    page.goto(elsewhere)
    page.get_by_role("link").click()
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_text("Bookmark it")).to_be_visible()
    start(page)
    await_form(page)
    page.route("**/sync", lambda route: route.abort())
    judge(page, "fear", **RATINGS)
    page.reload()
    page.unroute("**/sync")
    await_screen(page, "instructions")
    assert Judgement.objects.count() == 1
    bookmarked = new_page()
    bookmarked.goto(page.url)
    expect(bookmarked.locator("#count")).to_have_text("1 answered")
    assert not page.context.cookies()


def test_a_waiting_coder_gets_the_clip_that_comes_free(open_round, new_page):
    round_, page = open_round(2, quota=1, clips_per_coder=2), new_page()
    other = CoderClient(round_)
    for attempt in range(2):
        other.sync()
        other.sync(event("failure", 1, reason="load", attempt=attempt))
    begin(page, round_.link)
    judge(page, "fear", **RATINGS)
    await_screen(page, "wait")
    coder_exclude(other.row)
    page.get_by_role("button", name="Carry on").click()
    assert await_form(page) == 2


def test_the_page_renews_holds_only_while_the_coder_is_there(open_round, new_page):
    page, requests = new_page(), []
    page.clock.install()
    begin(page, open_round(1).link)
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    before = Coder.objects.get().seen_at
    with page.expect_response("**/sync"):
        page.clock.fast_forward("01:01")
    assert Coder.objects.get().seen_at > before
    page.wait_for_timeout(100)
    page.on("request", lambda request: requests.append(request))
    page.clock.fast_forward("10:00")
    page.wait_for_timeout(200)
    assert not requests


def test_declining_stores_nothing_and_an_erased_coder_starts_afresh(open_round, new_page):
    link, page = open_round().link, new_page()
    page.goto(link)
    page.get_by_role("button", name="I do not agree").click()
    await_screen(page, "declined")
    assert not Coder.objects.exists()
    begin(page, link)
    await_form(page)
    Coder.objects.all().delete()
    page.reload()
    await_screen(page, "consent")
