"""Works the segment editor in a Playwright page, by its keys, as a segmenter does."""

from playwright.sync_api import expect


class SegmentEditor:
    def __init__(self, page):
        """`page` shows the editor, or is on its way there."""
        self.page = page
        self.rows = page.locator("#segments [role=option]")
        expect(page.locator("#editor:not([inert])")).to_be_visible(timeout=20_000)

    @classmethod
    def open(cls, page, recording, layer="own"):
        page.goto(f"/studies/{recording.study_id}/recordings/{recording.pk}/layers/{layer}/")
        return cls(page)

    @property
    def frame(self):
        return int(self.page.inner_text("#frame"))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def go_to(self, frame):
        while (left := frame - self.frame) != 0:
            arrow = "ArrowRight" if left > 0 else "ArrowLeft"
            self.press(*([f"Shift+{arrow}"] if abs(left) > 30 else [arrow] * abs(left)))

    def mark(self, first, last, label=""):
        """Add the segment that holds these frames, both included."""
        self.go_to(first)
        self.press("i")
        self.go_to(last)
        self.press("o")
        if label:
            self.label(label)

    def label(self, text):
        self.press("Enter")
        self.page.locator("#label").fill(text)
        self.press("Enter")

    def split(self, frame):
        """`frame` becomes the first of the second part."""
        self.go_to(frame)
        self.press("s")

    def saved(self):
        expect(self.page.locator("#saved")).to_have_text("Saved", timeout=15_000)

    def done(self):
        """Save, and go back to the recording's page."""
        self.page.get_by_role("link", name="Done").click()
        expect(self.page.locator("#layers-title")).to_be_visible(timeout=15_000)

    def make_final(self):
        """Leave the editor, and make this layer the final set."""
        self.done()
        self.page.once("dialog", lambda question: question.accept())
        self.page.get_by_role("row").filter(has_text="Yours").get_by_role("button", name="Make final").click()
        expect(self.page.get_by_text("The final set has")).to_be_visible()
