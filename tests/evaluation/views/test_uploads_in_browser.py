import shutil

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from evaluation.models import Score
from tests.small_study import add_clips, add_outputs

SLOW = {"timeout": 30_000}
EMOTIONS = ["anger", "disgust", "fear", "happiness", "sadness", "surprise"]
RENAMED = {"joy": "happiness", "happy": "happiness", "angry": "anger", "sad": "sadness"}


def press(page, name):
    page.get_by_role("button", name=name).click(**SLOW)


def confirm(page):
    press(page, "Confirm")
    expect(page.get_by_role("link", name="See the leaderboard")).to_be_visible(**SLOW)


def fits_a_phone_and_passes_axe(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


@pytest.fixture
def home_made(shared_data):
    return shared_data / "vendors" / "home_made"


@pytest.mark.parametrize(
    ("name", "separator", "top"), [("affdex_webcam_log_semicolon", ";", 100), ("azure_flattened_frames", ",", 1)]
)
def test_a_home_made_log_of_frames_is_mapped(study, researcher, home_made, request, name, separator, top):
    add_clips(study, f"clip,emotion\n{name},sadness\n")
    request.getfixturevalue("worker")
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    researcher.locator("[type=file]").set_input_files(home_made / f"{name}.csv")
    researcher.get_by_label("Classifier name").and_(researcher.locator("#choices *")).fill("Own", **SLOW)
    if top == 100:
        researcher.get_by_label("Scale").select_option("percent")
    else:
        researcher.get_by_label("Time", exact=True).select_option("id")
    press(researcher, "Read again")
    expect(researcher.get_by_role("heading", name="Own")).to_be_visible(**SLOW)
    confirm(researcher)
    scores = pd.read_csv(home_made / f"{name}.csv", sep=separator).rename(columns=RENAMED)[EMOTIONS] / top
    odds = (scores / (1 - scores)).sum()
    assert Score.objects.get(pooling="mean").shares == pytest.approx((scores.sum() / scores.sum().sum()).to_dict())
    assert Score.objects.get(pooling="odds").label == odds.idxmax()


def test_home_made_scores_of_images_are_mapped(study, researcher, home_made, request):
    file = home_made / "deepface_per_image_flattened.csv"
    table = pd.read_csv(file).rename(columns=RENAMED)
    table["clip"] = table["img_id"] + "_" + table["version"]
    table["emotion"] = table["img_id"].str.split("_").str[1].replace(RENAMED)
    table = table[table["emotion"].isin(EMOTIONS)]
    add_clips(study, table[["clip", "emotion"]].to_csv(index=False))
    request.getfixturevalue("worker")
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    researcher.locator("[type=file]").set_input_files(file)
    researcher.get_by_label("Clip", exact=True).select_option("img_id", **SLOW)
    researcher.get_by_text("More roles").click()
    researcher.get_by_label("Rest of the clip's name").select_option("version")
    press(researcher, "Read again")
    expect(researcher.locator(".tiles dd").first).to_have_text(str(len(table)), **SLOW)
    fits_a_phone_and_passes_axe(researcher)
    confirm(researcher)
    researcher.get_by_role("link", name="See the leaderboard").click()
    right = table[EMOTIONS].idxmax(axis=1) == table["emotion"]
    expect(researcher.locator(".tiles dd").first).to_have_text(f"{right.mean():.2%}", **SLOW)


def test_a_chosen_folder_of_imotions_exports_gives_facet_all_twelve(study, researcher, shared_data, request):
    add_clips(study, (shared_data / "vendors" / "adfes_clips.csv").read_text())
    request.getfixturevalue("worker")
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    with researcher.expect_file_chooser() as chooser:
        press(researcher, "Choose a folder")
    chooser.value.set_files(shared_data / "vendors" / "imotions_adfes")
    expect(researcher.locator(".tiles dd").first).to_have_text("12", **SLOW)
    confirm(researcher)
    researcher.get_by_role("link", name="See the leaderboard").click()
    expect(researcher.locator(".tiles dd").first).to_have_text("100.00%", **SLOW)


@pytest.fixture
def first_run(study):
    add_clips(study)
    add_outputs(study, "clip,label\na,cross\nb,fear\n")


def test_a_runs_labels_are_changed_and_the_two_runs_compared(study, researcher, first_run, worker):
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    researcher.get_by_role("link", name="Alpha").click()
    researcher.get_by_role("link", name="Change labels or columns").click()
    researcher.get_by_label("cross").select_option("fear")
    press(researcher, "Read again")
    expect(researcher.locator(".facts")).to_contain_text("cross → fear", **SLOW)
    researcher.get_by_label("cross").select_option("anger")
    press(researcher, "Confirm")  # a change is shown before it counts
    expect(researcher.locator(".facts")).to_contain_text("cross → anger", **SLOW)
    confirm(researcher)
    researcher.get_by_role("link", name="Alpha").first.click()
    researcher.get_by_role("link", name="Compare").click()
    expect(researcher.locator(".accuracy")).to_have_text(["25.00%", "50.00%"], **SLOW)
    expect(researcher.locator("tbody tr")).to_have_text(["a anger cross anger right"], use_inner_text=True)
    press(researcher, "Make this run count")
    expect(researcher.locator(".heading .badge")).to_have_text("Counts")


@pytest.mark.parametrize("zipped", [False, True])
def test_a_dropped_folder_or_zip_keeps_its_folders(study, researcher, tmp_path, request, zipped):
    add_clips(study)
    request.getfixturevalue("worker")
    dropped = tmp_path / "exports"
    for clip, scores in {"a": "0.9,0.1", "b": "0.2,0.8"}.items():
        (dropped / clip / "output").mkdir(parents=True)
        (dropped / clip / "output" / "data.csv").write_text(f"angry0,happy0\n{scores}\n")
    (dropped / ".DS_Store").write_bytes(b"\0")
    if zipped:
        dropped = shutil.make_archive(dropped, "zip", dropped)
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    zone = researcher.locator(".drop").bounding_box()
    browser = researcher.context.new_cdp_session(researcher)  # a script's own drop event cannot carry a folder
    for step in ("dragEnter", "dragOver", "drop"):
        data = {"items": [], "files": [str(dropped)], "dragOperationsMask": 1}
        browser.send("Input.dispatchDragEvent", {"type": step, "x": zone["x"] + 20, "y": zone["y"] + 20, "data": data})
    confirm(researcher)
    assert dict(Score.objects.filter(pooling="odds").values_list("clip__name", "label")) == {
        "a": "anger",
        "b": "happiness",
    }


def test_a_file_chosen_before_the_script_arrives_is_sent_and_only_once(study, researcher, tmp_path):
    add_clips(study)
    (tmp_path / "Early.csv").write_text("clip,label\na,fear\n")
    held, sent = [], []
    researcher.route("**/js/upload.js", lambda route: held.append(route), times=1)
    researcher.on("request", lambda request: request.method == "POST" and sent.append(request))
    with researcher.expect_request("**/js/upload.js"):
        researcher.goto(f"/studies/{study.pk}/classifiers/", wait_until="commit")
    researcher.locator("[type=file]").set_input_files(tmp_path / "Early.csv")
    with researcher.expect_navigation():
        held[0].continue_()
    researcher.go_back(wait_until="networkidle")
    assert len(sent) == 1


def test_a_job_that_ends_does_not_cancel_a_link_just_followed(study, researcher):
    researcher.goto(f"/studies/{study.pk}/classifiers/")
    researcher.evaluate("""() => {
        document.querySelector("main a[href$='/clips/']").click();
        document.dispatchEvent(new Event("jobs-ended"));
    }""")
    expect(researcher.get_by_role("heading", name="Clips", exact=True)).to_be_visible()
