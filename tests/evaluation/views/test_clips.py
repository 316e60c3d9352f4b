import numpy as np
import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from annotation.coding.check_clip import check_clip
from evaluation.figures.one_clip import clip_figures
from evaluation.figures.timeline import SPANS, thinned
from foundation.storage import store
from tests.small_study import FRAMES, add_outputs, fill


@pytest.fixture
def framed(study):
    fill(study)
    add_outputs(study, FRAMES, "Beta.csv")
    return study


def texts(figure):
    return [[cell.text or cell.detail for cell in row] for row in figure.table.rows]


def test_votes_and_answers(framed):
    (votes, answers), _ = clip_figures(framed, framed.clips.get(name="a"))
    assert texts(votes) == [["anger", "3", "100.00%"]]
    assert [(row[1], row[3]) for row in texts(answers)] == [("anger", ""), ("anger", "mean: fear, vote: fear")]
    (_, answers), timelines = clip_figures(framed, framed.clips.get(name="c"))
    assert (texts(answers)[1][1], timelines) == ("not reported", [])


def test_frames_without_times_are_spread_and_those_without_a_face_are_gaps(framed):
    framed.clips.update(duration_s=4)
    _, [timeline] = clip_figures(framed, framed.clips.get(name="b"))
    points = timeline.spec["layer"][0]["data"]["values"]
    assert [(point["time"], point["score"]) for point in points if point["label"] == "fear"] == [(0, 0.9), (2, None)]
    assert "spread evenly" in timeline.how_to_read


@given(st.integers(1, 5_000), st.integers(0, 99))
def test_thinning_keeps_the_peak_and_a_gap(size, seed):
    random = np.random.default_rng(seed)
    values = np.insert(random.random(size), random.integers(size), np.nan)
    kept = values[thinned(values)]
    assert (np.nanmax(kept), np.isnan(kept).sum()) == (np.nanmax(values), 1)
    assert len(kept) <= 3 * SPANS + 2


def test_a_timeline_downloads(web, framed):
    address = f"/studies/{framed.pk}/clips/{framed.clips.get(name='a').pk}/figures/"
    slug = f"frames-{framed.classifiers.get(name='Beta').pk}"
    assert web.get(f"{address}{slug}.csv").text.splitlines()[1].split(",")[1:3] == ["0.99", "0.01"]
    assert "<svg" in web.get(f"{address}{slug}.svg").text
    assert web.get(f"{address}votes.svg").status_code == 404


def test_a_click_seeks_and_the_playhead_follows(researcher, framed):
    framed.clips.update(video=store(framed.scope, ContentFile(check_clip(3, 3)), ".mp4"), duration_s=2)
    researcher.goto(f"/studies/{framed.pk}/clips/{framed.clips.get(name='a').pk}/")
    expect(researcher.locator("[data-chart=drawn]")).to_be_visible(timeout=30_000)
    plot = researcher.locator(".chart .role-frame > g > path.background").first.bounding_box()
    middle = plot["x"] + plot["width"] / 2
    researcher.mouse.click(middle, plot["y"] + 20)
    assert researcher.locator("video").evaluate("video => video.currentTime") == pytest.approx(1, abs=0.02)
    researcher.wait_for_function("() => !document.querySelector('video').seeking")
    playhead = researcher.locator(".chart .mark-rule.role-mark line").bounding_box()
    assert playhead["x"] == pytest.approx(middle, abs=4)
