import pytest
from playwright.sync_api import expect

from foundation.jobs import run_pending
from foundation.models import Job
from tests.small_study import fill


def test_the_api_and_downloads_filter(api, web, study):
    fill(study)
    query = f"?where.emotion=fear&where.emotion=anger&where.subject=&round={study.rounds.get().name}"
    assert api.get(f"/api/studies/{study.pk}/labels/{query}").status_code == 202
    run_pending()
    assert [row["clip"] for row in api.get(f"/api/studies/{study.pk}/labels/{query}").json()["rows"]] == ["a", "b"]
    assert len(web.get(f"/studies/{study.pk}/labels.csv{query}").getvalue().splitlines()) == 3


@pytest.mark.parametrize("query", ["where=a=b", "where.a=%00", "where.%00=a", "round=%00", "other_answers=x"])
def test_a_malformed_filter_is_refused(web, study, query):
    assert web.get(f"/studies/{study.pk}/leaderboard/?{query}").status_code == 400


def test_a_filter_that_fits_nothing_says_so_and_can_be_removed(web, study):
    fill(study)
    address = f"/studies/{study.pk}/leaderboard/?where.emotion=envy"
    web.get(address)
    run_pending()
    page = web.get(address).text
    assert "No clip has the emotion “envy”" in page
    assert "Remove intended label: envy" in page
    assert "No clip fits this filter" in page
    assert "could not be computed" not in page
    assert not Job.objects.filter(state=Job.State.FAILED, dismissed=False).exists()


def test_filters_and_options_stay_from_page_to_page(researcher, study, request):
    fill(study)
    request.getfixturevalue("worker")
    researcher.set_default_timeout(30_000)
    researcher.goto(f"/studies/{study.pk}/leaderboard/?seed=3")
    researcher.locator(".about").wait_for()
    researcher.locator("summary", has_text="Filter").click()
    researcher.locator("summary", has_text="Intended label").click()
    researcher.get_by_label("anger 1 clip").check()
    researcher.get_by_role("button", name="Apply").click()
    researcher.get_by_role("link", name="Labels", exact=True).click()
    expect(researcher.locator(".about")).to_contain_text("1 clip where emotion is anger", timeout=30_000)
    researcher.get_by_role("link", name="Remove intended label: anger").click()
    expect(researcher.locator(".chips strong")).to_have_text(["3"])
