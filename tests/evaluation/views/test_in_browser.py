import pytest
from playwright.sync_api import expect

from evaluation.models import Run
from tests.small_study import (
    HALF_RIGHT,
    UNPROVED_SCALE,
    add_clips,
    add_judgements,
    add_outputs,
    fill,
    finished_report,
)

SLOW = {"timeout": 30_000}


def choose(page, files):
    payloads = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in files.items()]
    page.locator("[type=file]").set_input_files(payloads)


def charts_are_drawn(page):
    expect(page.locator('[data-chart="drawn"]').first).to_be_visible(**SLOW)
    expect(page.locator('[data-chart]:not([data-chart="drawn"])')).to_have_count(0, **SLOW)


@pytest.fixture
def paper(study, shared_data):
    folder = shared_data / "dupre2020"
    add_clips(study, (folder / "clips.csv").read_text())
    add_judgements(study, (folder / "judgements.csv").read_text())
    return folder


@pytest.fixture
def clips(study):
    add_clips(study)


def test_the_2020_papers_outputs_give_its_leaderboard(study, researcher, paper, worker):
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    choose(researcher, {"outputs.csv": (paper / "outputs.csv").read_text()})
    researcher.get_by_role("button", name="Confirm").click(**SLOW)
    researcher.get_by_role("link", name="See the leaderboard").click(**SLOW)
    figures = researcher.locator(".tiles dd:not(.hint)")
    expect(figures).to_have_text(["61.90%", "72.49%", "84.95%", "0.58", "0.47"], **SLOW)
    expect(researcher.locator("#accuracy tbody tr").nth(2)).to_contain_text("Emotient 1 clear 61.90%")
    charts_are_drawn(researcher)
    researcher.locator("#accuracy .mark-symbol path").nth(2).hover()
    expect(researcher.locator(".chart-tooltip")).to_contain_text("Emotient")


def test_the_page_asks_for_the_scale_and_goes_on(study, researcher, clips, worker):
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    researcher.get_by_label("Classifier name").fill("Alpha")
    choose(researcher, {"x.csv": UNPROVED_SCALE})
    researcher.get_by_label("Scale").select_option("percent", **SLOW)
    researcher.get_by_role("button", name="Read again").click()
    researcher.get_by_role("button", name="Confirm").click(**SLOW)
    researcher.get_by_role("link", name="Alpha").click(**SLOW)
    expect(researcher.locator(".facts")).to_contain_text("Percent, as stated")
    expect(researcher.locator(".tiles dd:not(.hint)")).to_have_text(["2", "2", "0", "3"])


def test_files_in_several_batches_make_one_run(study, researcher, clips, worker):
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    names = ["a", *(f"n{number}" for number in range(255)), "b"]
    choose(researcher, {f"{name}.csv": "frame,anger,fear\n1,0.9,0.1\n" for name in names})
    researcher.get_by_role("button", name="Confirm").click(**SLOW)
    expect(researcher.get_by_role("link", name="See the leaderboard")).to_be_visible(**SLOW)
    assert [Run.objects.get().summary[key] for key in ("files", "clips_matched")] == [257, 2]


def test_charts_keep_names_as_text(study, researcher):
    name = "<b>\"Be'ta\\</script>"
    fill(study)
    add_outputs(study, HALF_RIGHT.replace("0.9", "0.2"), classifier=name)
    finished_report(study)
    for page in ("leaderboard", "roc"):
        researcher.goto(f"/studies/{study.pk}/{page}/")
        charts_are_drawn(researcher)
        expect(researcher.locator(".chart svg").first).to_contain_text(name[:10])
