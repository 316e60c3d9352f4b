import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.recordings.services import recording_store, screen_store
from annotation.segments.services import own_layer_save
from annotation.segments.spans import Span
from annotation.video import convert
from tests.numbered_video import BITS, numbered_video
from tests.segment_editor import SegmentEditor

SHOWS_NUMBER = f"""([id, wanted]) => {{
  const video = document.getElementById(id), pen = new OffscreenCanvas({BITS} * 8, 8).getContext("2d");
  pen.drawImage(video, 0, 0, {BITS} * 8, 8);
  const bit = (n) => (pen.getImageData(n * 8 + 4, 4, 1, 1).data[0] > 128) << n;
  return !video.seeking && [...Array({BITS}).keys()].reduce((sum, n) => sum + bit(n), 0) === wanted;
}}"""


def held(recording, kind="own"):
    """The stored segments of a recording at 25 frames a second: first frame, last frame and label."""
    segments = recording.layers.get(kind=kind).segments.all()
    return [(round(each.begin_s * 25), round(each.end_s * 25) - 1, each.label) for each in segments]


def shows(page, number, video="video"):
    page.wait_for_function(SHOWS_NUMBER, arg=[video, number], timeout=10_000)


def check_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()


def numbered_recording(study, folder, rate, screen_offset_s):
    starts = numbered_video(folder / "numbered.mp4", rate=rate)
    converted = convert(folder / "numbered.mp4", folder, name="numbered.mp4")
    recording = recording_store(study, converted, name="numbered")
    screen_store(recording, converted, offset_s=screen_offset_s)
    return recording, starts


@pytest.mark.parametrize(("rate", "offset_s", "frames_ahead"), [("29.97", 1.001, 30), ("variable", 1, 30)])
def test_a_segment_holds_the_frames_that_were_seen(researcher, study, tmp_path, rate, offset_s, frames_ahead):
    recording, starts = numbered_recording(study, tmp_path, rate, offset_s)
    editor = SegmentEditor.open(researcher, recording)
    for frame in (1, 2, 3, 4, 5, 4, 3, 2):
        editor.go_to(frame)
        shows(researcher, frame)
        shows(researcher, frame + frames_ahead, "screen")
    editor.press("i", "Space")
    researcher.wait_for_function("() => document.querySelector('#frame').textContent > 15")
    editor.press("Space", "o")
    last = editor.frame
    shows(researcher, last)
    editor.press("End")
    shows(researcher, 149)
    editor.saved()
    segment = recording.layers.get().segments.get()
    assert [segment.begin_s, segment.end_s] == pytest.approx([starts[2], starts[last + 1]], abs=1e-6)


def test_editing_by_keys_and_mouse_up_to_the_final_set(researcher, recording):
    editor = SegmentEditor.open(researcher, recording)
    editor.mark(5, 30, "<b>smile</b>")
    editor.split(20)
    editor.label("frown")
    editor.saved()
    assert held(recording) == [(5, 19, "<b>smile</b>"), (20, 30, "frown")]
    expect(editor.rows.first).to_contain_text("<b>smile</b>")
    check_accessible(researcher)

    editor.press("ArrowUp", "m", "Delete")
    expect(editor.rows).to_have_count(0)
    editor.press("Control+z", "Control+z", "Control+Shift+z")
    box = researcher.locator("#timeline").bounding_box()
    for start, end in [(31, 50), (100, 120)]:  # an edge, then an empty stretch
        researcher.mouse.move(box["x"] + box["width"] * start / 200 + 1, box["y"] + 90)
        researcher.mouse.down()
        researcher.mouse.move(box["x"] + box["width"] * end / 200, box["y"] + 90, steps=3)
        researcher.mouse.up()
    editor.press("ArrowLeft", "]", ".", "l")
    for beyond in ("> 110", "< 110"):
        researcher.wait_for_function(f"() => document.querySelector('#frame').textContent {beyond}")
    assert 100 <= editor.frame <= 118
    editor.make_final()
    assert held(recording, "final") == [(5, 49, "<b>smile</b> / frown"), (100, 118, "")]


def test_work_survives_a_lost_connection_a_lost_answer_and_a_reload(researcher, recording):
    editor = SegmentEditor.open(researcher, recording)
    saves = "**/api/**/own/"
    researcher.route(saves, lambda route: route.abort() if route.request.method == "PUT" else route.continue_())
    editor.mark(1, 3)
    expect(researcher.locator("#saved")).to_contain_text("Offline")
    researcher.reload()
    expect(editor.rows).to_have_count(1)
    expect(researcher.locator("#saved")).to_contain_text("Offline")
    researcher.unroute(saves)
    editor.saved()

    researcher.route(saves, lambda route: (route.fetch(), route.abort()), times=1)
    editor.press("ArrowDown")
    editor.label("arrived")
    expect(researcher.locator("#saved")).to_contain_text("Offline")
    editor.label("later")
    editor.saved()
    assert held(recording) == [(1, 3, "later")]
    assert researcher.evaluate("localStorage.length") == 0


def test_two_tabs_merge_and_ask_only_about_the_same_segment(researcher, recording, owner):
    own_layer_save(recording, 0, [Span(0, 0.2), Span(1, 1.2)], by=owner)
    one = SegmentEditor.open(researcher, recording)
    two = SegmentEditor.open(researcher.context.new_page(), recording)
    one.mark(10, 12)
    one.saved()
    two.mark(15, 17)
    two.saved()
    expect(two.rows).to_have_count(4)
    two.press("z")
    two.saved()
    assert held(recording) == [(0, 4, ""), (10, 12, ""), (25, 29, "")]

    one.rows.first.click()
    one.press("m")
    one.label("one")
    one.saved()
    two.rows.first.click()
    two.label("two")
    expect(two.page.get_by_role("dialog")).to_contain_text("· one")
    check_accessible(two.page)
    two.page.get_by_label("Keep mine").check()
    two.page.get_by_role("button", name="Keep these").click()
    two.saved()
    assert held(recording) == [(0, 4, "two"), (10, 12, ""), (25, 29, "")]


def test_suggestions_are_accepted_or_dropped_by_key(researcher, recording):
    segments = [{"begin_s": n + 0.01, "end_s": n + 0.5, "label": f"s{n}"} for n in (1, 2, 3)]
    answer = {"classifiers": [{"name": "Simulated", "segments": segments}]}
    researcher.route("**/suggestions/", lambda route: route.fulfill(json=answer))
    editor = SegmentEditor.open(researcher, recording)
    expect(researcher.locator("#suggestions")).to_be_visible()
    editor.press("n", "a", "d", "a")
    editor.saved()
    assert held(recording) == [(26, 37, "s1"), (76, 87, "s3")]
    researcher.reload()
    expect(researcher.locator("#suggestions")).to_be_visible()
    editor.press("n")
    expect(researcher.locator("#message")).to_have_text("No suggestion is left.")


def test_comparing_layers_and_picking_segment_by_segment(researcher, recording, owner, colleague):
    own_layer_save(recording, 0, [Span(0, 2, "mine"), Span(3, 4)], by=owner)
    own_layer_save(recording, 0, [Span(0.4, 2, "theirs"), Span(6, 7)], by=colleague)
    researcher.goto(f"/studies/{recording.study_id}/recordings/{recording.pk}/")
    researcher.get_by_role("link", name="Compare layers").click()
    expect(researcher.locator("#agreement td")).to_have_text(["1 (50%)", "1", "1", "40%", "0.40 s", "0.00 s"])
    expect(researcher.locator("#picked")).to_have_text("0 picked")
    researcher.get_by_role("button", name="start from these").first.click()
    researcher.get_by_label("mine").uncheck()
    researcher.get_by_label("theirs").check()
    check_accessible(researcher)
    researcher.get_by_role("button", name="Make the picked segments final").click()
    researcher.get_by_role("link", name="Edit the final set").click()
    editor = SegmentEditor(researcher)
    editor.split(20)
    editor.done()
    assert held(recording, "final") == [(10, 19, "theirs"), (20, 49, "theirs"), (75, 99, "")]
    assert [layer.version for layer in recording.layers.filter(kind="own")] == [1, 1]
