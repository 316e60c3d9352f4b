"""Drives the coder page as a coder would."""

from playwright.sync_api import expect

PATIENCE_MS = 20_000


def begin(page, link):
    """Follow a coding link, consent, and pass every step before the practice or the trials."""
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    if page.locator("#questions").count():
        carry_on(page, "questions")
    start(page)
    if page.locator("#word_list").count():
        carry_on(page, "word_list")
    if page.locator("#playback_check").count():
        pass_check(page)


def carry_on(page, screen):
    page.locator(f"#{screen} .buttons .primary").click()


def pass_check(page):
    page.locator("#check-play").click()
    for group in page.locator("#playback_check fieldset").all():
        name = group.locator("input").first.get_attribute("name")
        count = page.locator("#playback_check").get_attribute(f"data-{name}")
        group.locator(f'[value="{count}"]').click()
    carry_on(page, "playback_check")


def start(page):
    page.get_by_role("button", name="Start").click()


def await_form(page):
    """Wait until the trial takes answers, and return its number, or a name such as `practice:1`."""
    expect(page.locator("#trial[data-number] [name=label]").first).to_be_enabled(timeout=PATIENCE_MS)
    number = page.locator("#trial").get_attribute("data-number")
    return int(number) if number.isdigit() else number


def judge(page, label, *, other_text=None, mixed=None, **ratings):
    """Answer one trial with the mouse, with a rating for each scale by name. Returns the trial's number.

    `label` may be a function of that number, which `Trial.number` ties to a clip.
    """
    number = await_form(page)
    page.locator(f'[name=label][value="{label(number) if callable(label) else label}"]').click()
    if other_text is not None:
        page.locator("#other-text").fill(other_text)
    if mixed is not None:
        page.locator(f"[name=mixed][value={'yes' if mixed else 'no'}]").click()
    for scale, value in ratings.items():
        page.locator(f'[name="scale:{scale}"][value="{value}"]').click()
    page.get_by_role("button", name="Next").click()
    return number


def await_screen(page, name):
    """`done`, `wait`, `break`, `closed` and so on. At `done`, every answer is committed."""
    expect(page.locator(f"#{name}")).to_be_visible(timeout=PATIENCE_MS)
