"""The steps around the trials, and recruitment, in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.coding.joining import resume_secret_issue
from annotation.coding.page import NOTICES, PAUSES, preview_response
from annotation.models import Coder, Judgement, Round
from annotation.presets import WORD_LIST
from annotation.rounds.protocol import Protocol
from annotation.services.studies import scheme_of
from tests.coder_page import await_form, await_screen, begin, carry_on, judge, start

RATINGS = {"genuineness": 4, "confidence": 7}
PHONE = {"viewport": {"width": 360, "height": 640}}
EVERY_STEP = {
    "questions": [
        {"name": "age", "text": "How old are you?", "kind": "number"},
        {"name": "hand", "text": "Which hand do you write with?", "kind": "choice", "choices": ["Left", "Right"]},
    ],
    "word_list": WORD_LIST,
    "playback_check": True,
    "practice": [{"clip": "secret-name-0", "label": "anger", "feedback": "Look at the brows."}],
}


def inspect(page, screen):
    await_screen(page, screen)
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    assert page.evaluate("[...document.querySelectorAll('html, main')].every((e) => e.scrollWidth <= e.clientWidth)")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_every_step_works_by_keyboard_passes_axe_and_fits_a_phone(open_round, new_page):
    round_, page = (
        open_round(3, known_answers=[{"clip": "secret-name-1", "label": "fear"}], **EVERY_STEP),
        new_page(**PHONE),
    )
    Round.objects.update(recruitment={"completion_code": "C0DE42"})
    page.goto(round_.link)
    await_screen(page, "consent")
    press(page, "Tab", "Enter")
    inspect(page, "questions")
    press(page, "Tab", "3", "1", "Tab", "Tab", "Enter")
    for screen in ("instructions", "word_list"):
        inspect(page, screen)
        press(page, "Enter")
    await_screen(page, "playback_check")
    press(page, "Tab", "Enter")
    for offset in (1, 0):
        expect(page.locator("[name=squares]").first).to_be_enabled()
        squares = int(page.locator("#playback_check").get_attribute("data-squares"))
        press(page, str((squares - 1 + offset) % 4 + 1), "Enter")
        if offset:
            expect(page.locator("#check-problem")).to_contain_text("does not match")
            inspect(page, "playback_check")
            press(page, "Enter")
    await_screen(page, "practice")
    press(page, "Enter")
    assert await_form(page) == "practice:1"
    page.keyboard.type("347\n")
    inspect(page, "feedback")
    expect(page.locator("#feedback dd")).to_have_text(["fear", "anger"])
    press(page, "Enter")
    await_screen(page, "practised")
    press(page, "Enter")
    for number in (1, 2):
        await_form(page)
        expect(page.locator("#count")).to_have_text(f"Clip {number} of 2")
        page.keyboard.type("347\n")
    inspect(page, "done")
    expect(page.locator("#code")).to_have_text("C0DE42")
    assert (Coder.objects.get().attributes, Judgement.objects.get().clip.name) == ({"age": "31"}, "secret-name-2")


def test_a_reload_repeats_no_step_but_the_instructions(open_round, new_page):
    practice = [{"clip": f"secret-name-{index}", "label": "anger"} for index in range(2)]
    page = new_page()
    begin(page, open_round(3, **EVERY_STEP | {"practice": practice}).link)
    for step in ("practice:1", "practice:2"):
        carry_on(page, "practice")
        assert judge(page, "anger", **RATINGS) == step
        await_screen(page, "feedback")
        page.reload()
        start(page)
    assert await_form(page) == 1


def test_a_check_with_sound_asks_for_beeps_and_giving_up_leads_to_the_other_code(open_round, new_page):
    link, hearing, deaf = open_round(playback_check=True, sound=True).link, new_page(), new_page(**PHONE)
    Round.objects.update(recruitment={"completion_code": "WHOLE", "incomplete_code": "PART"})
    begin(hearing, link)
    await_screen(hearing, "trial")
    deaf.goto(link)
    carry_on(deaf, "consent")
    start(deaf)
    deaf.locator("#give-up").click()
    deaf.locator("#give-up").click()
    inspect(deaf, "stopped")
    expect(deaf.locator("#code")).to_have_text("PART")


def test_participants_share_a_lab_computer_and_are_sent_back(open_round, new_page, live_server):
    link, page = open_round(1, completion="Bye").link, new_page()
    Round.objects.update(recruitment={"service": "sona", "completion_url": f"{live_server.url}/healthz?id={{id}}"})
    page.goto(f"{link}?id=11")
    page.route("**/join", lambda route: (route.fetch(), route.abort()), times=1)
    carry_on(page, "consent")
    expect(page.locator("#join-problem")).to_contain_text("cannot be reached")
    begin(page, f"{link}?id=11")
    begin(page, f"{link}?id=22")
    page.goto(f"{link}?id=11")
    start(page)
    judge(page, "fear", **RATINGS)
    page.wait_for_url("**/healthz?id=11")
    assert dict(Coder.objects.values_list("participant_id", "answered")) == {"11": 1, "22": 0}


def test_another_browser_needs_a_resume_link(open_round, new_page):
    link, first, second = open_round(2).link, new_page(), new_page(**PHONE)
    Round.objects.update(recruitment={"service": "sona"})
    second.goto(f"{link}?id=%SURVEY_CODE%")
    inspect(second, "refused")
    expect(second.locator("#refusal")).to_contain_text("placeholder")
    begin(first, f"{link}?id=11")
    judge(first, "fear", **RATINGS)
    await_form(first)
    second.goto(f"{link}?id=11")
    carry_on(second, "consent")
    expect(second.locator("#join-problem")).to_contain_text("resume link")
    second.goto(f"{link}?resume={resume_secret_issue(Coder.objects.get())}")
    inspect(second, "resume")
    carry_on(second, "resume")
    await_screen(second, "instructions")
    second.reload()
    expect(second.locator("#count")).to_have_text("1 answered")


def test_an_invitation_resumes_on_another_device(open_round, new_page):
    round_, first, second = open_round(2), new_page(), new_page()
    Round.objects.update(invitation_only=True)
    link = f"{round_.link}?invitation={round_.invitations.create(name='An expert').secret}"
    begin(first, link)
    judge(first, "fear", **RATINGS)
    await_form(first)
    for faulty in (round_.link, link[:-1]):
        second.goto(faulty)
        expect(second.locator("#refusal")).to_contain_text("by invitation")
    second.goto(link)
    expect(second.locator("#count")).to_have_text("1 answered")


def test_withdrawing_in_a_trial_erases_everything_even_the_outbox(open_round, new_page):
    page = new_page(**PHONE)
    begin(page, open_round(3).link)
    await_form(page)
    page.locator("#withdraw").press("Enter")
    page.keyboard.type("1\n")  # Enter is on “Stay”
    expect(page.locator("#withdrawal")).to_be_hidden()
    assert page.locator("#answers :checked").count() == 0
    judge(page, "fear", **RATINGS)
    await_form(page)
    assert "hidden" in Judgement.objects.get().timing_flags
    page.route("**/sync", lambda route: route.abort())
    judge(page, "fear", **RATINGS)
    page.locator("#withdraw").press("Enter")
    inspect(page, "withdrawal")
    press(page, "Tab", "Enter")
    await_screen(page, "withdrawn")
    assert (Coder.objects.count(), Judgement.objects.count(), page.evaluate("localStorage.length")) == (0, 0, 0)


def test_a_round_can_be_in_another_language(open_round, new_page):
    words = {"agree": "أوافق", "start": "ابدأ", "count": "<b>{number}/{total}"}
    page = new_page(**PHONE)
    page.goto(open_round(language="ar", direction="rtl", words=words).link)
    for name in ("أوافق", "ابدأ"):
        page.get_by_role("button", name=name).click()
    await_form(page)
    inspect(page, "trial")
    expect(page.locator("html[lang=ar][dir=rtl] #count")).to_have_text("<b>1/3")


def test_the_preview_shows_each_screen_in_a_frame_and_sends_nothing(study, new_page, rf):
    response, page, requests = (
        preview_response(rf.get("/"), Protocol.for_scheme(scheme_of(study), EVERY_STEP)),
        new_page(),
        [],
    )
    page.route(
        "**/editor", lambda route: route.fulfill(content_type="text/html", body='<iframe src="/frame"></iframe>')
    )
    page.route("**/frame", lambda route: route.fulfill(headers=dict(response.headers), body=response.content))
    page.on("request", lambda request: "/api/" in request.url and requests.append(request))
    page.goto("/editor")
    frame = page.frame_locator("iframe")
    expect(frame.locator("#trial")).to_be_visible()
    frame.locator("#screen-menu").select_option("consent")
    carry_on(frame, "consent")
    expect(frame.locator("#questions")).to_be_visible()
    assert not requests


def test_every_pause_and_notice_passes_axe_and_fits_a_phone(open_round, new_page):
    page = new_page(**PHONE)
    page.goto(open_round().link)
    await_screen(page, "consent")
    for screen in (*PAUSES, *NOTICES, "unknown"):
        page.evaluate(
            "id => import(new URL('screens.js', document.querySelector('[type=module]').src)).then((m) => m.show(id))",
            screen,
        )
        page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
        inspect(page, screen)
    page.goto("/code/no-such-round/")
    assert not Axe().run(page).violations_count
