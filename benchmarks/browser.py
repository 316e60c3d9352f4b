"""The coder page in Chromium over a slow line: the wait between clips, the error of its clock, and its weight.

The clock is checked from outside the page. A trial starts with the first white picture in the compositor's own
screenshots, and the key is stamped here as it is sent. Both are on the system's monotonic clock.
"""

import base64
import gzip
import io
import json
import random
import time
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, Response, sync_playwright

from benchmarks.machine import find_chromium
from benchmarks.servers import installation, web_server

LATENCY_MS = 150
SCREENSHOTS = "disabled-by-default-devtools.screenshot"
# Stamps each submit, the moment that the next clip is decoded and waiting, and the moment that it is uncovered.
WATCH_GAPS = """() => {
  window.gaps = [];
  const trial = document.getElementById("trial");
  addEventListener("keydown", (event) => event.key === "Enter" && gaps.push({submit: event.timeStamp}), true);
  new MutationObserver(() => {
    const gap = gaps.at(-1), decoded = [...trial.querySelectorAll("video")].some((video) => video.readyState >= 2);
    if (gap && trial.dataset.phase === "fixation" && decoded) gap.ready ??= performance.now() - gap.submit;
    if (gap && trial.dataset.phase === "playing") gap.shown ??= performance.now() - gap.submit;
  }).observe(trial, {attributeFilter: ["data-phase"]});
}"""


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    trials = 10 if quick else 100
    with installation(embedded=embedded), web_server() as port:
        from benchmarks.studies import open_round, study_of_white_clips

        round_ = open_round(study_of_white_clips(trials + 1), playback_check=False)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            page = browser.new_page(viewport={"width": 800, "height": 600})
            page_bytes = _begin(page, f"http://127.0.0.1:{port}/code/{round_.code}/")
            true_ms = _judge(browser, page, trials)
            gaps = page.evaluate("gaps")
        stored_ms = list(round_.judgements.order_by("id").values_list("decision_ms", flat=True))[1:]
        flagged = round_.judgements.exclude(timing_flags="").count()
    errors = np.array(stored_ms, dtype=float) - true_ms
    gaps = [gap for gap in gaps if "shown" in gap]
    return {
        "trials": trials,
        "latency_ms": LATENCY_MS,
        "gap_ms_p95": _p95([gap["ready"] for gap in gaps]),
        "fixation_ms": round_.protocol["fixation_ms"],
        "submit_to_first_frame_ms_p95": _p95([gap["shown"] for gap in gaps]),
        "timing_error_ms_p95": _p95(np.abs(errors)),
        "timing_error_ms_mean": round(float(errors.mean()), 1),
        "timing_error_ms_sd": round(float(errors.std(ddof=1)), 1),
        "trials_flagged": flagged,
        "page_kb": round(page_bytes / 1000, 1),
    }


def _begin(page: Page, link: str) -> int:
    """Go as far as the first trial, and return the gzipped size of the page's scripts and styles."""
    responses: list[Response] = []
    page.on("response", lambda response: responses.append(response))
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": LATENCY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    page.get_by_role("button", name="Start").click()
    page.evaluate(WATCH_GAPS)
    assets = [response for response in responses if response.request.resource_type in ("script", "stylesheet")]
    return sum(len(gzip.compress(response.body())) for response in assets)


def _judge(browser: Browser, page: Page, trials: int) -> list[float]:
    """Answer by key at random moments. The first trial only starts things off."""
    pauses, true_ms = random.Random(0), []
    _choose(page, 1, pauses.uniform(0, 0.2))
    for number in range(2, trials + 2):
        browser.start_tracing(page=page, screenshots=True, categories=[SCREENSHOTS])
        page.keyboard.press("Enter")
        pressed = _choose(page, number, pauses.uniform(0, 0.2))
        true_ms.append((pressed - _first_white_frame(browser.stop_tracing())) * 1000)
    page.keyboard.press("Enter")
    page.locator("#done").wait_for()
    return true_ms


def _choose(page: Page, number: int, pause: float) -> float:
    """Wait for the clip to end, fill in the form, and return when the label's key was pressed."""
    page.locator(f'#trial[data-phase=ended][data-number="{number}"]').wait_for()
    time.sleep(pause)
    pressed = time.monotonic()
    for key in "345":
        page.keyboard.press(key)
    return pressed


def _first_white_frame(trace: bytes) -> float:
    shots = [event for event in json.loads(trace)["traceEvents"] if event["name"] == "Screenshot"]
    for shot in sorted(shots, key=lambda event: event["ts"]):
        picture = np.asarray(Image.open(io.BytesIO(base64.b64decode(shot["args"]["snapshot"]))).convert("L"))
        height, width = picture.shape
        if np.median(picture[height // 5 : height // 3, width * 4 // 9 : width * 5 // 9]) > 250:
            return float(shot["args"].get("expected_display_time", shot["ts"])) / 1e6
    raise RuntimeError("No screenshot shows the clip.")


def _p95(values: Any) -> float:
    return round(float(np.percentile(values, 95)), 1)
