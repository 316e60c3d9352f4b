"""Saving, waiting and coming back, in a real browser."""

import errno

from playwright.sync_api import expect

from annotation.coding.joining import resume_secret_issue
from annotation.coding.places import coder_exclude
from annotation.models import Coder, Judgement
from annotation.services.rounds import round_update
from tests.coder_client import CoderClient, event
from tests.coder_page import await_form, await_screen, begin, carry_on, judge, start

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


def answer_unsent(page, link):
    begin(page, link)
    await_form(page)
    page.route("**/sync", lambda route: route.abort())
    judge(page, "fear", **RATINGS)
    page.on("dialog", lambda dialog: dialog.accept())


def test_an_answer_left_in_the_old_browser_is_stored_after_a_resume_link(open_round, new_page):
    link, old, new = open_round(2, play_once=True).link, new_page(), new_page()
    answer_unsent(old, link)
    new.goto(f"{link}?resume={resume_secret_issue(Coder.objects.get())}")
    carry_on(new, "resume")
    start(new)
    new.get_by_role("button", name="I did not see it").click()
    judge(new, "anger", **RATINGS)
    await_screen(new, "done")
    old.unroute("**/sync")
    await_screen(old, "moved")
    assert sorted(Judgement.objects.filter(surplus=False).values_list("label", flat=True)) == ["anger", "fear"]


def test_an_unsent_answer_never_passes_to_the_next_coder_at_that_computer(open_round, new_page):
    round_, page = open_round(2), new_page()
    answer_unsent(page, round_.link)
    first, other = Coder.objects.get(), CoderClient(round_)
    other.view()
    page.goto(f"{round_.link}?resume={resume_secret_issue(other.row)}")
    page.unroute("**/sync")
    carry_on(page, "resume")
    await_screen(page, "instructions")
    assert Judgement.objects.get().coder == first


def test_an_answer_is_kept_while_the_server_does_not_know_its_coder(open_round, new_page):
    page = new_page()
    answer_unsent(page, open_round(2).link)
    known = Coder.objects.get().token_digest
    Coder.objects.update(token_digest=None)
    page.unroute("**/sync")
    await_screen(page, "unknown")
    Coder.objects.update(token_digest=known)
    page.reload()
    await_screen(page, "instructions")
    assert Judgement.objects.get().label == "fear"


def test_an_unknown_coder_can_discard_their_answers(open_round, new_page):
    page = new_page()
    answer_unsent(page, open_round(2).link)
    Coder.objects.all().delete()
    page.unroute("**/sync")
    page.locator("#discard").click()
    await_screen(page, "consent")
    assert page.evaluate("localStorage.length") == 0


def test_a_revoked_coder_is_not_told_that_their_answers_are_erased(open_round, new_page):
    page = new_page()
    begin(page, open_round().link)
    await_form(page)
    Coder.objects.update(token_digest=None)
    page.locator("#withdraw").click()
    page.locator("#erase").click()
    await_screen(page, "consent")


def test_a_page_from_before_an_edit_neither_joins_nor_signs_out_a_newer_tab(open_round, new_page):
    round_, joined = open_round(), new_page()
    unjoined = new_page()
    unjoined.goto(round_.link)
    begin(joined, round_.link)
    await_form(joined)
    round_update(round_, restart_coders=True, ask_mixed=True)
    carry_on(unjoined, "consent")
    expect(unjoined.locator("#join-problem")).to_contain_text("has changed")
    newer = joined.context.new_page()
    begin(newer, round_.link)
    await_form(newer)
    judge(joined, "fear", **RATINGS)
    joined.locator("#discard").click()
    await_screen(joined, "instructions")
    assert (Coder.objects.count(), Judgement.objects.count()) == (1, 0)


def test_a_full_disk_is_named_and_the_answer_is_stored_once_there_is_room(open_round, new_page, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    page = new_page()
    begin(page, open_round(1).link)
    await_form(page)
    with monkeypatch.context() as full:
        full.setattr("annotation.coding.sql.save_coder", no_room)
        judge(page, "fear", **RATINGS)
        expect(page.locator("#unsaved")).to_contain_text("1 answer not saved yet · The server has no room")
        assert not Judgement.objects.exists()
    await_screen(page, "done")
    assert Judgement.objects.count() == 1
