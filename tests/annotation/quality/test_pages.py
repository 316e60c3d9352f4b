from playwright.sync_api import expect

from annotation.models import Coder
from tests.coder_client import CoderClient


def test_a_researcher_finds_excludes_and_erases_a_coder(researcher, worker, study, open_round):
    round_ = open_round(8, quota=3)
    for _ in range(2):
        (coder := CoderClient(round_)).judge_all()
    Coder.objects.filter(pk=coder.row.pk).update(participant_id="P17")
    page = researcher
    page.on("dialog", lambda dialog: dialog.accept())

    def then(text):
        expect(page.get_by_text(text).first).to_be_visible(timeout=20_000)

    page.goto(f"/studies/{study.pk}/rounds/{round_.pk}/")
    then("of 24 wanted")
    page.get_by_role("link", name="Check the coders").click()
    then("The figures are up to date")
    page.get_by_role("link", name="Find a participant").click()
    page.get_by_label("participant id").fill("p17")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=coder.row.name).click()
    page.get_by_label("Reason", exact=True).fill("One label throughout")
    page.get_by_role("button", name="Exclude this coder").click()
    then("Excluded by owner")
    page.get_by_role("button", name="Erase this coder").click()
    then("The coder is erased")
    page.get_by_role("link", name="Log").click()
    then("A coder of “Main”, with 8 judgements")
    assert study.coders.count() == 1
