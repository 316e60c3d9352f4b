"""The product's main job, in a real browser, on real data."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.models import Trial
from tests import coder_page
from tests.installation import serving

pytestmark = pytest.mark.end_to_end
LABELS = ["anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral"]
# Made-up answers: the intended label, but for these slips.
CODERS_SLIPS = [{}, {"fear": "surprise"}, {"fear": "surprise", "disgust": "other", "sadness": "neutral"}]
CLASSIFIER_SLIPS = {"anger": "disgust", "neutral": "sadness"}
CLASSIFIER_PEAKS = {"anger": 0.5, "disgust": 0.9, "fear": 0.4, "happiness": 0.8, "neutral": 0.7, "sadness": 0.6}


def go(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name, exact=True).click()


def new_study(page, name, labels=None):
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name", exact=True).fill(name)
    if labels:
        page.get_by_label("Labels", exact=True).fill("\n".join(labels))
    page.get_by_role("button", name="Create study").click()


def drop(page, files, form="[data-upload]"):
    page.locator(f"{form} input[type=file]").set_input_files(files)


def leaderboard_rows(page):
    return page.locator("table").first.locator("tbody tr")


def expect_row(page, source, *figures):
    for figure in figures:
        expect(leaderboard_rows(page).filter(has_text=re.compile(source, re.I))).to_contain_text(figure)


def frame_scores(intended):
    """Three frames a clip, the first without a face. Every row sums to 1."""
    rows = []
    for clip, emotion in intended.items():
        peak, winner = CLASSIFIER_PEAKS[emotion], CLASSIFIER_SLIPS.get(emotion, emotion)
        scores = {label: peak if label == winner else (1 - peak) / 6 for label in LABELS}
        rows += [{"clip": clip, "frame": frame} | (scores if frame else {}) for frame in range(3)]
    return pd.DataFrame(rows)


def test_from_flv_files_to_the_leaderboard(researcher, new_page, worker, shared_data, tmp_path):
    folder = shared_data / "videos" / "crema_d"
    intended = pd.read_csv(folder / "clips.csv").set_index("clip")["emotion"]
    new_study(researcher, "CREMA-D", LABELS)
    go(researcher, "Clips")
    drop(researcher, [*folder.glob("*.flv"), folder / "clips.csv"])
    expect(researcher.locator("img.thumb")).to_have_count(6, timeout=90_000)

    go(researcher, "Rounds")
    researcher.get_by_role("link", name="New round").click()
    researcher.get_by_role("button", name="Make the round").click()
    researcher.get_by_role("button", name="Open the round").click()
    link = researcher.get_by_label("Coding link").input_value()

    for slips in CODERS_SLIPS:
        coder, received = new_page(), []
        coder.on("response", lambda response, received=received: received.append(response))
        coder_page.begin(coder, link)

        def label(number, slips=slips):
            emotion = Trial.objects.filter(number=number).order_by("coder").last().clip.emotion
            return slips.get(emotion, emotion)

        for _ in intended:
            coder_page.judge(coder, label, genuineness=2, confidence=8)
        coder_page.await_screen(coder, "done")
        seen = "".join(response.url + str(response.headers) for response in received) + coder.content()
        assert not re.search("_DFA_|\\.flv", seen)

    frame_scores(intended).to_csv(tmp_path / "Made-up.csv", index=False)
    go(researcher, "Classifiers")
    drop(researcher, tmp_path / "Made-up.csv")
    researcher.get_by_role("button", name="Confirm").click()
    expect(researcher.get_by_role("link", name="Made-up")).to_be_visible()

    go(researcher, "Leaderboard")
    auc = roc_auc_score([e not in CLASSIFIER_SLIPS for e in CLASSIFIER_PEAKS], list(CLASSIFIER_PEAKS.values()))
    answers = [[slips.get(emotion, emotion) for slips in CODERS_SLIPS] for emotion in intended]
    expect_row(researcher, "Made-up", "66.67%", f"{auc:.3f}")
    expect_row(researcher, "average coder", "77.78%")
    expect_row(researcher, "panel", "83.33%")
    expect(researcher.locator(".tiles")).to_contain_text(f"{fleiss_kappa(aggregate_raters(answers)[0]):.2f}")

    go(researcher, "Judgements")
    with researcher.expect_download() as download:
        researcher.get_by_role("link", name="Download judgements").click()
    judgements = pd.read_csv(download.value.path())
    assert sorted(judgements["label"]) == sorted(label for clip in answers for label in clip)
    assert (judgements["decision_ms"] > 0).all()
    assert set(zip(judgements["genuineness"], judgements["confidence"], strict=True)) == {(2, 8)}


def test_the_2020_papers_data_through_the_pages(researcher, worker, shared_data):
    folder = shared_data / "dupre2020"
    new_study(researcher, "Dupré et al. 2020")
    go(researcher, "Clips")
    drop(researcher, folder / "clips.csv")
    expect(researcher.get_by_role("search")).to_contain_text("937 clips")
    go(researcher, "Judgements")
    drop(researcher, folder / "judgements.csv", "#judgement-upload")
    expect(researcher.get_by_text("13,116 judgements stored")).to_be_visible()
    go(researcher, "Classifiers")
    drop(researcher, folder / "outputs.csv")
    researcher.get_by_role("button", name="Confirm").click()
    expect(researcher.get_by_role("link", name="Emotient")).to_be_visible()

    go(researcher, "Leaderboard")
    expect_row(researcher, "Emotient", "61.90%")
    expect_row(researcher, "average coder", "72.49%")
    expect_row(researcher, "panel", "84.95%")
    expect(researcher.get_by_role("row", name="Emotient 1 clear 61.90%")).to_be_visible()
    for kappa in ("0.58", "0.47"):
        expect(researcher.locator(".tiles")).to_contain_text(kappa)


def test_a_newcomer_codes_a_demo_clip_and_sees_the_dashboard(browser, tmp_path):
    with serving(tmp_path, "--demo") as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(server.sign_in_link)
        page.get_by_role("link", name="Demo").click()
        go(page, "Leaderboard")
        expect(leaderboard_rows(page).filter(has_text="(simulated)")).to_have_count(4)
        results = page.url

        coder_page.begin(page, server.coding_link)
        with page.expect_response(lambda response: "happiness" in (response.request.post_data or "")):
            coder_page.judge(page, "happiness", genuineness=4, confidence=7)
        page.goto(results)
        expect(page.locator("main")).to_contain_text("433 judgements")
