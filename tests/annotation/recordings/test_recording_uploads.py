import hashlib
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from annotation.models import Clip, Layer, RecordingUpload
from annotation.recordings import uploads
from foundation.jobs import run_pending
from foundation.models import Job
from tests.recordings import small_recording, small_video
from tests.study_content import stored_files

pytestmark = pytest.mark.django_db(transaction=True)
CHUNK = 1000


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return small_video(tmp_path_factory.mktemp("video")).video.read_bytes()


@pytest.fixture
def base(study):
    return f"/api/studies/{study.pk}/recordings/"


@pytest.fixture
def files(study):
    """Lists the files that the study gained during the test."""
    before = stored_files(study.scope)
    return lambda: stored_files(study.scope) - before


@pytest.fixture
def begin(api, base, monkeypatch):
    monkeypatch.setattr(uploads, "MIN_CHUNK_BYTES", CHUNK)

    def announce(content, **fields):
        answer = api.post(f"{base}uploads/", {"file_name": "s01.mp4", "size": len(content), **fields})
        assert answer.status_code == 201, answer.json()
        return f"{base}uploads/{answer.json()['id']}/"

    return announce


def put(api, upload, offset, content):
    return api.put(f"{upload}chunks/{offset}/", content, content_type="application/octet-stream")


def send(api, upload, content, start=0):
    for offset in range(start, len(content), CHUNK):
        answer = put(api, upload, offset, content[offset : offset + CHUNK])
        assert answer.status_code == 200, answer.json()
    run_pending()
    return Job.objects.get(pk=answer.json()["job"]["id"])


def test_chunks_become_a_recording(api, web, client, study, base, begin, video, files):
    upload = begin(video, subject="S01", task="quiz", sha256=hashlib.sha256(video).hexdigest())
    assert send(api, upload, video).state == "done"
    (found,) = api.get(base).json()["results"]
    assert [found[key] for key in ("name", "subject", "task", "duration_s")] == ["s01", "S01", "quiz", 4]
    page = f"/studies/{study.pk}/recordings/{found['id']}/"
    times = np.frombuffer(web.get(f"{page}frame-times").getvalue(), "<f8")
    assert times == pytest.approx(np.arange(100) / 25)
    assert web.get(f"{page}thumbnails/0.jpg").getvalue().startswith(b"\xff\xd8")
    assert web.get(f"{page}thumbnails/9.jpg").status_code == 404
    part = web.get(f"{page}video.mp4", headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.getvalue()) == (206, b"ftyp")
    assert {name.split("/")[-2] for name in files()} == {"recordings"}
    assert not Job.objects.filter(state__in=Job.UNFINISHED)
    assert "already a recording" in api.post(f"{base}uploads/", {"file_name": "S01.avi", "size": 9}).json()["detail"]


def test_only_a_repeat_or_the_next_chunk_is_taken(api, begin, video, files):
    upload = begin(video)
    put(api, upload, 0, video[:CHUNK])
    before = api.get(upload).json(), files()
    assert put(api, upload, 0, video[:CHUNK]).json()["received"] == CHUNK
    for offset, content, cause in [
        (0, bytes(CHUNK), "differs"),
        (1, video[:CHUNK], "begins at byte 1000"),
        (2 * CHUNK, video[:CHUNK], "begins at byte 1000"),
        (CHUNK, video, "runs past"),
        (CHUNK, b"", "at a time"),
        (CHUNK, b"short", "at a time"),
    ]:
        assert cause in put(api, upload, offset, content).json()["detail"]
    assert (api.get(upload).json(), files()) == before
    assert send(api, upload, video, CHUNK).state == "done"


def test_namesakes_under_way_both_arrive(api, study, begin, video):
    for upload in [begin(video), begin(video)]:
        send(api, upload, video)
    assert sorted(study.recordings.values_list("name", flat=True)) == ["s01", "s01 (2)"]


@pytest.mark.parametrize(
    "fields", [{"size": 0}, {"size": 10**30}, {"recording": 99}, {"screen_offset_s": "nan"}, {"sha256": "abc"}]
)
def test_a_bad_announcement_is_refused(api, base, fields):
    assert api.post(f"{base}uploads/", {"file_name": "a.mp4", "size": 9} | fields).status_code == 400
    assert not RecordingUpload.objects.exists()


def test_a_bad_file_is_named_and_can_be_removed(api, study, begin, video, files):
    for content, fields, cause in [(b"notes" * 99, {}, "not a video"), (video, {"sha256": "0" * 64}, "do not add up")]:
        upload = begin(content, **fields)
        outcome = send(api, upload, content).outcome
        assert outcome.startswith("s01.mp4: ")
        assert cause in outcome
        assert api.delete(upload).status_code == 204
    assert (study.recordings.count(), files(), Job.objects.count()) == (0, set(), 0)


def test_only_an_abandoned_upload_expires(api, begin, video, files):
    abandoned, active = begin(video, name="old"), begin(video)
    for upload in (abandoned, active):
        put(api, upload, 0, video[:CHUNK])
    RecordingUpload.objects.filter(name="old").update(touched_at=timezone.now() - timedelta(days=8))
    Job.objects.update(due_at=timezone.now())
    run_pending()
    assert (api.get(abandoned).status_code, api.get(active).status_code, len(files())) == (404, 200, 1)
    assert Job.objects.get(state="queued").due_at > timezone.now() + timedelta(days=6)


def test_a_second_video_is_added_shifted_replaced_and_deleted(api, study, base, begin, video, files):
    recording = small_recording(study)
    address, alone = f"{base}{recording.pk}/", files()
    for _ in range(2):
        send(api, begin(video, recording=recording.pk, screen_offset_s=-1.5), video)
    assert (api.get(address).json()["screen_offset_s"], len(files() - alone)) == (-1.5, 1)
    assert api.patch(address, {"screen_offset_s": -3}).json()["screen_offset_s"] == -3
    assert api.get(f"{address}screen.mp4").status_code == 200
    api.delete(f"{address}screen.mp4")
    assert (api.get(address).json()["has_screen_video"], files()) == (False, alone)


def test_clips_follow_the_subject_and_outlive_the_recording(api, study, base, begin, video, files):
    recording = small_recording(study, subject="S1", screen_offset_s=0)
    address = f"{base}{recording.pk}/"
    for name, subject in [("a", "S1"), ("b", "visitor")]:
        Clip.objects.create(study=study, name=name, subject=subject, recording=recording)
    api.patch(address, {"subject": "S2", "task": "quiz"})
    assert study.clips.first().columns == {"task": "quiz"}
    put(api, begin(video, recording=recording.pk), 0, video[:CHUNK])
    recording.layers.create(kind=Layer.Kind.FINAL, name="Final").segments.create(begin_s=0, end_s=1)
    assert "segments would be lost" in api.delete(address).json()["detail"]
    assert api.delete(f"{address}?confirmed_name=session").status_code == 204
    assert sorted(study.clips.values_list("name", "subject")) == [("a", "S2"), ("b", "visitor")]
    assert not files()


def test_the_page_resumes_the_same_file_and_no_other(researcher, study, video, tmp_path):
    size, sent = 4 << 20, []
    whole = video + (2 * size).to_bytes(4) + b"free" + bytes(2 * size - 8)  # padded to three chunks
    other = whole[: size + 9] + b"x" + whole[size + 10 :]

    def choose(content, is_down, subject="S07"):
        def line(route):
            sent.append(int(route.request.url.split("/")[-2]))
            route.abort() if is_down() else route.continue_()

        researcher.goto("about:blank")
        researcher.route("**/chunks/*/", line)
        sent.clear()
        (tmp_path / "long.mp4").write_bytes(content)
        researcher.goto(f"/studies/{study.pk}/recordings/")
        researcher.get_by_label("Subject").fill(subject)
        researcher.locator("[type=file]").set_input_files(tmp_path / "long.mp4")

    researcher.on("dialog", lambda dialog: dialog.accept())
    for content in (whole, other):
        choose(content, is_down=lambda: sent[-1] == 2 * size)
        expect(researcher.get_by_text("The connection is lost")).to_be_visible(timeout=20_000)
        assert sent[:3] == [0, size, 2 * size]

    choose(whole, is_down=lambda: False, subject="S08")
    expect(researcher.get_by_text("began with the subject “S07”")).to_be_visible(timeout=20_000)
    assert not sent

    choose(whole, is_down=lambda: len(sent) == 1)
    expect(researcher.get_by_text("You can leave this page")).to_be_visible(timeout=20_000)
    assert sent == [2 * size, 2 * size]
    assert [upload.received for upload in RecordingUpload.objects.order_by("id")] == [len(whole), 2 * size]
    run_pending()
    expect(researcher.get_by_role("row", name="long S07 0:04")).to_be_visible(timeout=20_000)


def test_the_recordings_page_edits_and_deletes(web, study):
    recording = small_recording(study, screen_offset_s=1)
    page = f"/studies/{study.pk}/recordings/{recording.pk}/"
    assert "at most 12 hours" in web.post(page, {"screen_offset_s": "1e9"}).text
    assert "S03 · 0:04" in web.post(page, {"subject": "S03", "screen_offset_s": "-2.5"}, follow=True).text
    assert study.recordings.get().screen_offset_s == -2.5
    recording.layers.create(kind=Layer.Kind.FINAL, name="Final").segments.create(begin_s=0, end_s=1)
    assert "type its name" in web.post(f"{page}delete/", {"confirmed_name": "other"}, follow=True).text
    assert "is deleted" in web.post(f"{page}delete/", {"confirmed_name": "session"}, follow=True).text
    assert not study.recordings.exists()
