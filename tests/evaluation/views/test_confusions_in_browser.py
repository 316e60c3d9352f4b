import re

from playwright.sync_api import expect

from tests.small_study import fill, finished_report


def test_a_cell_opens_its_clips_under_the_same_options(study, researcher):
    fill(study)
    finished_report(study, quorum=2)
    address = f"/studies/{study.pk}/confusions/?quorum=2&condition=spontaneous"
    researcher.goto(address)
    matrix = researcher.locator("section", has_text="Alpha: confusions")
    matrix.locator('[aria-label*="Reference: sadness"][aria-label*="Answer: fear"]').click(force=True)
    expect(researcher.get_by_role("heading", name="Alpha: sadness answered as fear")).to_be_visible()
    expect(researcher).to_have_url(re.compile("quorum=2&condition=spontaneous"))

    researcher.goto(address)
    matrix.get_by_text("Data as a table").click()
    matrix.get_by_role("row", name=re.compile("^sadness")).get_by_role("link").click()
    researcher.get_by_role("link", name="d", exact=True).click()
    expect(researcher).to_have_url(re.compile(f"/clips/{study.clips.get(name='d').pk}/$"))
