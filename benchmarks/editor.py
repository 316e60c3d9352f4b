"""The segment editor in Chromium, on a one-hour recording with 500 segments."""

import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from annotation.segments.spans import Span
from annotation.video import Converted
from benchmarks.cutting import HOUR_S, hour_of_video
from benchmarks.machine import find_chromium
from benchmarks.servers import installation, web_server

SEGMENTS = 500
# Reading a pixel back makes the canvas paint, and asking for a height makes the page lay itself out.
MEASURE = """async (repeats) => {
  const { editor } = await import(document.querySelector("script[src*='segments/editor']").src);
  const { timeline, layer, frames } = editor, times = {};
  const measure = async (name, change) => {
    times[name] = [];
    for (let turn = 0; turn < repeats; turn++) {
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      change(turn);
      timeline.draw();
      timeline.pen.getImageData(0, 0, 1, 1), document.body.offsetHeight;
      times[name].push(performance.now() - started);
    }
  };
  await measure("redraw_whole_hour", () => timeline.view(0, frames.duration));
  await measure("redraw_panning", (turn) => timeline.view(turn * 10, 300));
  await measure("edit", (turn) => layer.replace([layer.segments[turn]], [{ ...layer.segments[turn], label: "new" }]));
  layer.undo();
  const started = performance.now();
  await editor.saver.flush();
  return { ...times, save: [performance.now() - started] };
}"""


def run(*, quick: bool, embedded: bool) -> dict[str, Any]:
    with installation(embedded=embedded), web_server() as port:
        sign_in, editor = _prepared()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1440, "height": 900})
            page.goto(sign_in)
            started = perf_counter()
            page.goto(editor)
            page.locator("#editor:not([inert])").wait_for()
            figures = {
                "segments": page.locator("[role=option]").count(),
                "open_seconds": round(perf_counter() - started, 2),
            }
            times = page.evaluate(MEASURE, 50 if quick else 300)
    figures["save_ms"] = round(times.pop("save")[0])
    for name, each in times.items():
        figures |= {f"{name}_ms_p{rank}": round(float(np.percentile(each, rank)), 1) for rank in (50, 95)}
    return figures


def _prepared() -> tuple[str, str]:
    """The paths that sign the segmenter in, and open their layer."""
    from django.urls import reverse

    from annotation.recordings.services import recording_store
    from annotation.segments.services import own_layer_save
    from annotation.services.studies import study_create
    from foundation.accounts.services import sign_in_link_create, user_first

    user = user_first()
    study = study_create(user, name="Benchmark of the editor", simulated=True)
    with tempfile.TemporaryDirectory() as scratch:
        video, poster = hour_of_video(Path(scratch), "mp4", "160x90"), Path(scratch) / "poster.jpg"
        poster.touch()
        converted = Converted(video, None, poster, duration_s=HOUR_S, width=160, height=90, frame_rate=25)
        recording = recording_store(study, converted, name="hour")
    own_layer_save(recording, 0, [Span(n * 7, n * 7 + 2 + n % 4, f"segment {n}") for n in range(SEGMENTS)], by=user)
    return sign_in_link_create(user), reverse("segment-editor", args=[study.pk, recording.pk])
